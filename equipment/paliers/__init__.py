"""The Paliers catalogue."""

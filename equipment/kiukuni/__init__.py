"""The Kiùkuni catalogue."""

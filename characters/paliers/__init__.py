"""Paliers sheets and monsters."""

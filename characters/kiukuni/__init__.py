"""Kiùkuni sheets and monsters."""

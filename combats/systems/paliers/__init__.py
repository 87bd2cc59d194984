"""Paliers in words and forms."""

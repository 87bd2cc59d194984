"""Kiùkuni in words and forms."""

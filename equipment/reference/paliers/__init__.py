"""Paliers on the public pages."""

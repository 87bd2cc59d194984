"""Sheets under a forum's own rules."""

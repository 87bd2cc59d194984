"""Tests of looks alone. No database changes them, so they run on SQLite only."""

"""Challenges to a duel."""

"""Tells players and GMs what they must know, on Discord and by Web Push: see docs/notices.md."""

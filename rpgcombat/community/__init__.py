"""The forum itself: its members, their roles, and its settings."""

"""The words and forms of a forum's own rules."""

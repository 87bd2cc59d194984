"""The catalogue of a forum's own rules, and their public pages."""

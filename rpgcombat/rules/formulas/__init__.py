"""The language of formulas (X1 to X5), for a forum's own rules and for free rolls in every system."""

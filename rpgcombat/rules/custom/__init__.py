"""A forum's own system (X1 to X20): it plays whatever ruleset staff have written."""

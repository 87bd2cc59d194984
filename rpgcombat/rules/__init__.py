"""The rule systems, in plain Python: state + command + dice → new state + events."""

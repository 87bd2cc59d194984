"""The chances of an action, and the simulator."""

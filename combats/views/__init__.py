"""Each view checks access, calls one service and answers."""

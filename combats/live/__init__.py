"""Live updates: one task for each process and combat renders once and writes to its own sockets."""

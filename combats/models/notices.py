"""The outbox, and where its notices go."""

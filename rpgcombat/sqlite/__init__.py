"""Django's SQLite backend, which keeps its connections open while serving, and can read a full disk."""

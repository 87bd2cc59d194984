"""Django's SQLite backend, which keeps its connections open while the site is served."""

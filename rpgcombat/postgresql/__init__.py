"""Django's PostgreSQL backend, mended where it would serve a site worse than SQLite."""

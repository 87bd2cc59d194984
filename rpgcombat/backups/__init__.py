"""Backups: one file that holds a whole site, whichever its database. See docs/backups.md."""

"""Writes posts in BBCode or Markdown."""

"""Reads actions from pasted posts."""

"""Memtis sheets and monsters."""

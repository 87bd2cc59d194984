"""Memtis in words and forms."""

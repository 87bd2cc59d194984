"""The Memtis catalogue."""

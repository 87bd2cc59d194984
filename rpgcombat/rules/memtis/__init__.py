"""Memtis S5: d100 precision, action points and defences out of turn. See docs/rules/memtis.md."""

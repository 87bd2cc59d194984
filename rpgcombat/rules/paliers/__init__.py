"""Paliers: 2d6, equipment tiers, +X enchantments and 25 effects. See docs/rules/paliers.md."""

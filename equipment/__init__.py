"""The catalogue: tier tables, items, enchantments and spells."""

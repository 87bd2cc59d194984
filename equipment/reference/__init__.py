"""Public pages: the catalogue, and the rules with their tables drawn from it."""

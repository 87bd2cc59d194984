"""Character sheets and the bestiary, and how a sheet becomes a fighter."""

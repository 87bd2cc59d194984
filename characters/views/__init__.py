"""The pages of sheets. Each view opens with one of `access`."""

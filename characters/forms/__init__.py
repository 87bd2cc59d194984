"""The forms of sheets. Only `services` calls their `store`."""

"""Text for the forum, in each of the formats that forums read: our posts, and a sheet's copy."""

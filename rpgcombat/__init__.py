"""Role-playing combats for play-by-post forums."""

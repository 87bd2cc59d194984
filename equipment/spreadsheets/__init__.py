"""Reading and writing spreadsheets, and the kinds that hold the catalogue."""

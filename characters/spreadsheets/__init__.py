"""Import and export of sheets, and the pages for every kind of spreadsheet."""

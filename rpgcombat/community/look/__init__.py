"""The logo, banner, colours and scheme that staff give the site."""

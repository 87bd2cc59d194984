"""The page on which staff choose the style of posts."""

"""Narration with style: the few BBCode tags that a GM may type, from the box to the page."""

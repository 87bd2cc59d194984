"""Turns events into sentences, once, for pages, posts and the terminal alike."""

"""Stage 4: from all that a page says to one proposal or question for each fighter."""

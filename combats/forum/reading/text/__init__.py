"""Stage 2: from a post to sentences, whose words are looked up in the roster."""

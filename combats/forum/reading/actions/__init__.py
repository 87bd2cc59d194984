"""Stage 3: from sentences to the actions that one fighter may mean by them."""

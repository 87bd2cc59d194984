"""Stage 5: the findings as the GM checks and accepts them."""

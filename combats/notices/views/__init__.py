"""The pages on which notices are set up."""

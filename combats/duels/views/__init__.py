"""The pages of challengers, of players in a fight, of GMs who are called on, and of training."""

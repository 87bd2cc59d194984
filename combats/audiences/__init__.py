"""What the GM and the public may each see, built by allow-list. Templates get nothing else."""

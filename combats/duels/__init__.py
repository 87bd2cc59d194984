"""The pages of the fights that players start themselves: challenges, duels and trainings."""

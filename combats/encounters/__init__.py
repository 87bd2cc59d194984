"""The pages of a combat's private notes and of saved encounters: see docs/encounters.md."""

from characters.rewards import Reward
from characters.services.rewards import settle


def write_back(character, before, after):
    """End a combat that gives no reward."""
    settle(character, before, after, Reward(), author=None, detail="")

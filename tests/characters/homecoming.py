from characters.rewards import Reward, settle


def write_back(character, before, after):
    """End a combat that gives no reward."""
    settle(character, before, after, Reward(), author=None, detail="")

from characters.rewards import Reward
from characters.services.rewards import settle
from rpgcombat.community.models import Member


def any_gm():
    return Member.objects.get_or_create(username="MJ de la fin", is_gm=True)[0]


def write_back(character, before, after):
    """End a combat that gives no reward."""
    settle(character, before, after, Reward(), author=any_gm(), detail="")

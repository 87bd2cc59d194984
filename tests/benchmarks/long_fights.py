"""Combats that last as long as a benchmark needs. Run by `rpgcombat shell`, on the benchmark's own site."""

import json

from django.db import transaction
from msgspec.structs import replace

from characters.services.samples import sample_sheets
from combats.services import creating, playing, roster
from combats.services.authors import GM
from rpgcombat.community.models import Member

ENDLESS = 999_999


@transaction.atomic
def fight(gm, fighters, round_number):
    """The Paliers sample's sheets, all played by the GM, with HP to spare."""
    party, foes = sample_sheets("paliers", None)
    recruits = []
    for index in range(fighters):
        sheets = [foe for foe, _ in foes] if index % 2 else party
        sheet, visibility = sheets[index // 2 % len(sheets)], ("open", "veiled")[index % 2]
        profile = roster.profile_now(sheet)
        start = replace(profile.start, gauges={"hp": ENDLESS, "mp": 0})
        profile = replace(profile, max_hp=ENDLESS, start=start)
        name, side = f"{sheet.name} {index}", f"Camp {index % 2}"
        recruits.append(roster.Recruit(name, side, profile, visibility=visibility))
    combat = creating.create(gm, "Sans fin", "paliers")
    roster.add(combat, GM(gm), recruits)
    for _ in range(round_number - 1):
        playing.resolve(combat, GM(gm))
    return {"gm": combat.get_absolute_url(), "log": combat.log_url, "revision": combat.revision}


def make(wanted):
    """Prints the addresses of a combat for each (fighters, round)."""
    gm = Member.objects.get()
    print(json.dumps([fight(gm, *one) for one in wanted]))

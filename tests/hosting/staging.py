"""The members and combats of `test_whole_site`. It runs inside that site, in `rpgcombat shell`."""

import json

from django.contrib.auth.hashers import make_password
from msgspec.structs import replace

from characters.models import Character
from combats.services import declaring, roster
from rpgcombat.community.models import Member
from rpgcombat.rules import commands
from tests.combats.table import Table

PASSWORD = "un très bon secret"


def stage():
    """Prints the addresses of the accounts and of each combat's pages."""
    hashed = make_password(PASSWORD)
    _staff, gm, leaver = (
        Member.objects.create(username=name, role=role, password=hashed)
        for name, role in (("Staff", "staff"), ("Maëlle", "gm"), ("Zoé", "gm"))
    )
    tables = {
        "defence": _blow_to_come(gm),
        "skirmish": _skirmish(gm),
        "siege": _siege(gm),
        "left": _skirmish(leaver),
    }
    Character.objects.filter(name="Brann").update(owner=leaver)
    pages = {
        key: {"id": one.pk, "gm": one.url("dashboard"), "player": one.link(one.state.fighters[0].name)}
        for key, one in tables.items()
    }
    print(json.dumps({"gm": gm.pk, "leaver": leaver.pk, **pages}))


def _skirmish(gm):
    table = Table(gm)
    table.add("Brann")
    table.add("Loup")
    return table


def _siege(gm):
    """Its simulation would run to the time limit."""
    table = Table(gm)
    for side in ("Héros", "Meute"):
        table.improvise("Golem", side, hp=999_999, count=10, for_player=True)
    return table


def _blow_to_come(gm):
    """A wolf that cannot miss attacks Aude, whose player chooses each defence."""
    table = Table(gm, "memtis")
    table.improvise("Aude", side="Héros", for_player=True)
    profile = replace(table["Aude"].profile, overrides={"physical_precision": 100})
    roster.add(table.combat, table.by_gm, [roster.Recruit("Loup", "Meute", profile)])
    table.decide(commands.Open())
    table.declare("Aude", "wait")
    table.declare("Loup", target="Aude")
    declaring.set_stance(table.combat, table.by_gm, 1, "ask")
    return table

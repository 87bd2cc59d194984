"""Making inventions from a monster's sheet, as a GM's browser does."""

from django.urls import reverse

from characters.services.samples import sample_sheets
from equipment.paliers.tables import PaliersKind
from equipment.registry import CATALOGUES
from tests.combats.table import rulebook_key
from tests.equipment.page_forms import submit

SYSTEMS = ["paliers", "memtis", "kiukuni", "custom"]
STRIKE = {"strikes-0-name": "Zzcoup", "strikes-0-type": "blunt", "strikes-0-dice": "7d13"}
FIGURES = {
    "paliersgear": {"kind": lambda: _pk_of_kind("one_handed")},
    "paliersconsumable": {"heal": "7d13"},
    "paliersspell": {"cost": 0, "damage": "7d13"},
    "memtisweapon": {"dice": "7d13"},
    "memtisconsumable": {"heal": "7d13"},
    "memtisspell": {"magic": "7d13"},
    "memtisstate": {"damage": "7d13"},
    "kiukuniweapon": {"skill": "epees", **STRIKE},
    "kiukuniarmour": {"weight": "1,5"},
    "kiukuniconsumable": {"heal": "7d13"},
    "kiukunispell": {"cost": 0, "damage": "7d13"},
}


def _pk_of_kind(key):
    return PaliersKind.objects.get(key=key).pk


def cast(system):
    """A sample character, and a monster."""
    party, foes = sample_sheets(rulebook_key(system), None)
    return party[0], foes[0][0]


def kinds_of(monster):
    return {kind.key: kind for kind in CATALOGUES[monster.system].inventables_of(monster.rulebook)}


def attempt(browser, monster, key, name, **typed):
    figures = {field: value() if callable(value) else value for field, value in FIGURES.get(key, {}).items()}
    return submit(browser, reverse("characters:invent", args=[monster.pk, key]), name=name, **figures | typed)


def invent(browser, monster, key, name, **typed):
    answer = attempt(browser, monster, key, name, **typed)
    assert answer.status_code == 302, errors(answer)
    return kinds_of(monster)[key].rows().get(name=name)


def invent_one_of_each(browser, monster):
    """Each has "Zz" in its name, its key and its description."""
    return {
        key: invent(browser, monster, key, f"Zzyx {chr(65 + rank)}", description="Zzlégende.")
        for rank, key in enumerate(kinds_of(monster))
    }


def errors(answer):
    form = answer.context["form"]
    return {name: " ".join(texts) for name, texts in form.main.errors.items()}


def address(monster, key, row, route="invention"):
    return reverse(f"characters:{route}", args=[monster.pk, key, row.pk])

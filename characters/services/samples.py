"""Shipped sheets: the starter bestiary, and a party for the sample combats."""

from collections.abc import Mapping

from django.db import transaction

from equipment.installing import give_way
from equipment.registry import install_catalogues
from equipment.rulebooks import rulebook_named
from rpgcombat.community.models import Member

from ..models import Character, DeletedSample
from ..registry import SYSTEMS
from ..system import Cast, SheetSystem, Starter


def install_bestiary() -> None:
    install_catalogues()  # monsters carry its rows, and Django may signal this app first
    for system in SYSTEMS.values():
        _monsters(system)


def prepare_demo() -> None:
    for system in SYSTEMS.values():
        system.prepare_demo()


@transaction.atomic
def sample_sheets(rulebook_key: str, owner: Member | None) -> Cast:
    """A shipped party is made for `owner` on the first call. A ruleset's came with its template, if any."""
    rulebook = rulebook_named(rulebook_key)
    if not rulebook:
        return [], []
    system = SYSTEMS[rulebook.system]
    if rulebook.ruleset:
        return system.cast_of(rulebook.ruleset)
    party = _find_or_make(system, f"{system.key}-sample", system.party, owner=owner)
    monsters = _monsters(system)
    foes = [(monsters[key], count) for key, count in system.foes.items() if key in monsters]
    return list(party.values()), foes


@transaction.atomic
def sample_boss(system_key: str) -> Character | None:
    """Made on the first call, if the system has one."""
    system = SYSTEMS[system_key]
    sheets = _find_or_make(system, system.key, system.boss, is_monster=True)
    return sheets.get(next(reversed(list(system.boss)), ""))


def _monsters(system: SheetSystem) -> dict[str, Character]:
    return _find_or_make(system, system.key, system.bestiary, is_monster=True)


def _find_or_make(
    system: SheetSystem, prefix: str, starters: Mapping[str, Starter], **columns: Member | bool | None
) -> dict[str, Character]:
    """Without those that were deleted."""
    found = Character.objects.in_bulk([f"{prefix}-{key}" for key in starters], field_name="key")
    deleted = set(DeletedSample.objects.values_list("key", flat=True))
    sheets = {}
    for key, starter in starters.items():
        if sheet := found.get(f"{prefix}-{key}"):
            sheets[key] = sheet
            continue
        if f"{prefix}-{key}" in deleted:
            continue
        ours = Character(name=starter.name, system=system.key, **columns)
        peers = Character.objects.filter(system=system.key, is_monster=ours.is_monster)
        give_way(ours, peers.values_list("name", flat=True))
        # A sample character is made on demand, for a combat, so it only takes the suffix.
        naming = {"name": ours.name, "retired": ours.retired and ours.is_monster}
        sheets[key], new = Character.objects.get_or_create(
            key=f"{prefix}-{key}", defaults={"system": system.key, **naming, **columns}
        )
        if new:
            starter.fill(sheets[key])
    return sheets

"""Bosses to drive from a test."""

from characters.forms.phases import PhaseForm
from characters.models import Character
from characters.services.copies import duplicate
from combats.audiences.agenda import agenda
from combats.services import phases, roster
from rpgcombat.rules.commands import Open, SetGauge
from tests.combats.table import Table


def monster(table, name, **columns):
    """A copy of the sample's first foe."""
    sheet = duplicate(table.cast()[1][0][0], table.gm)
    Character.objects.filter(pk=sheet.pk).update(name=name, **columns)
    return Character.objects.get(pk=sheet.pk)


def lair(gm, system="paliers", heroes=("Aude", "Brann", "Cyr")):
    """The heroes are too tough to fall, and do nothing unless told."""
    table = Table(gm, system)
    for name in heroes:
        table.improvise(name, "Héros", hp=9000, for_player=True)
    return table


def enter(table, sheet, **how):
    [seats] = roster.add(table.combat, table.by_gm, [roster.recruit(sheet, "Crypte", **how)])
    return seats


def phase(table, name, when, number=0, calls=(), **fields):
    seat = table.seat(name) if name else None
    return phases.save(table.combat, table.by_gm, {"when": when, "number": number, **fields}, seat, calls)


def set_hp(table, name, value):
    health = table.scene().system.gauges(table[name])[0]
    table.decide(SetGauge(table[name].id, health.key, value))


def open_round(table):
    if table.scene().system.announces_order_in(table.state) and not table.state.opened:
        table.decide(Open())


def turns_of(table, name, gm=True):
    return [row for row in agenda(table.scene(gm)).rows if row.name == name]


def names(table):
    return [one.name for one in table.state.present()]


def phase_effects(combat):
    """The ids of those that a phase's form offers."""
    form = PhaseForm(None, combat.rulebook, None, combat.version)
    return [str(key) for key, _name in form.fields["put_on"].choices]

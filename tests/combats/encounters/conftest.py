import pytest

from combats.services import notes
from tests.combats.bosses.lair import enter, lair, monster, phase

NOTES = "Le phylactère est <b>sous</b> l'autel"


def write_notes(table, text):
    notes.write(table.combat, table.by_gm, text, notes.fingerprint(table.combat.notes))


def crypt_in(gm, system):
    """A lich that wakes and calls two ghouls, two rats made on the spot, and a wave in round 3."""
    table = lair(gm, system, heroes=("Aude",))
    table.lich, table.awake, table.ghoul = (monster(table, one) for one in ("Liche", "Éveillée", "Goule"))
    enter(table, table.lich, visibility="veiled")
    table.improvise("Rat", "Crypte", hp=40, count=2)
    table.improvise("Spectre", "Crypte", hp=30, visibility="reserve")
    ghouls = enter(table, table.ghoul, count=2, visibility="reserve")
    phase(table, "Liche", "hp", 50, ghouls, becomes=table.awake, refill=True, text="Elle s'éveille")
    phase(table, None, "round", 3, table.combat.seats.filter(name="Spectre"), text="Un froid")
    write_notes(table, NOTES)
    return table


@pytest.fixture
def crypt(gm):
    return crypt_in(gm, "paliers")


@pytest.fixture(params=["paliers", "memtis", "kiukuni", "custom"])
def any_crypt(request, gm):
    return crypt_in(gm, request.param)

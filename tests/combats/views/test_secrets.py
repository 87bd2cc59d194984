"""Each test plants a secret, finds it on the GM's pages, then looks for it on everyone else's."""

import re

import pytest

from combats.models import Seat
from rpgcombat.rules import commands
from rpgcombat.rules.paliers.commands import SetEffect

MARKUP = "<img src=x onerror=alert(1)>{actor}%(x)s"


@pytest.fixture
def public(table, visit):
    def everything():
        pages = [table.combat.log_url, table.link("Brann")]
        text = "".join(visit().get(page + tail).text for page in pages for tail in ("", "now/"))
        return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", text)

    return everything


@pytest.fixture
def backstage(table, visit, gm):
    return lambda: visit(gm).get(table.url("dashboard")).text


def figure(number, text):
    return bool(re.search(rf"(?<![\w.]){number}(?![\w])", text))


def test_a_fighter_in_reserve_changes_not_one_byte_that_players_get(table, public, backstage):
    before = public()
    table.improvise("Assassin", side="Guilde", visibility="reserve")
    assert "Assassin" in backstage()
    assert public() == before


def test_what_the_gms_fighters_will_do_changes_not_one_byte_either(table, public, backstage):
    before = public()
    table.declare("Loup A", "free", text="Appelle la meute")
    assert "Appelle la meute" in backstage()
    assert public() == before


def test_a_veil_hides_gauges_level_and_shares_of_the_maximum(table, public, backstage):
    table.improvise("Hydre", hp=77_700, level=871, visibility="veiled")
    hydra = table["Hydre"].id
    table.decide(
        commands.Several(
            (commands.SetGauge(hydra, "hp", 66_601), SetEffect(hydra, "poison"), SetEffect(hydra, "doom"))
        )
    )
    table.resolve()
    secrets = [
        77_700,
        66_601,
        871,
        table["Hydre"].hp,
        66_601 - table["Hydre"].hp,
        table["Hydre"].effects["doom"],
    ]
    assert [number for number in secrets if figure(number, backstage())] == secrets
    assert [number for number in secrets if figure(number, public())] == []
    assert "Poison weakens Hydre." in table.log(gm=False)
    table.decide(commands.SetVeil(hydra, veiled=False))
    assert figure(77_700, public())


def test_the_last_blow_on_a_veiled_fighter_does_not_tell_the_hp_that_it_had(table):
    table.improvise("Ogre", side="Aventuriers", dice="5000")
    table.declare("Ogre", target="Loup A")
    table.resolve()
    assert "Ogre hits Loup A: −5000 HP. Loup A is KO." in table.log(gm=False)


def test_no_players_link_is_on_another_players_page_or_in_the_log(table, public):
    others = Seat.objects.exclude(name="Brann").values_list("token", flat=True)
    assert len(others) == 5
    assert [token for token in others if token in public()] == []


def test_users_text_stays_text_on_every_page(table, public, backstage, visit, gm):
    table.configure(title=MARKUP)
    table.improvise(MARKUP, side=MARKUP, for_player=True)
    table.declare(MARKUP, "free", text=MARKUP)
    table.decide(commands.Narrate(MARKUP))
    table.resolve()
    dialogs = [table.url(name) for name in ("links", "undo", "answer", "settings", "reorder", "end")]
    dialogs += [table.url("fighter", 7), table.url("declare", 1), table.link(MARKUP), "/"]
    for text in [public(), backstage(), *(visit(gm).get(url).text for url in dialogs)]:
        assert "<img src=x" not in text
        assert "&lt;img src=x onerror=alert(1)&gt;{actor}%(x)s" in text

"""Preparing a boss on its sheet and on the dashboard."""

import pytest
from django.urls import reverse

from characters.services.copies import duplicate
from tests.combats.bosses.lair import enter, lair, monster
from tests.combats.table import text_of
from tests.equipment.page_forms import values_on


@pytest.fixture
def crypt(gm):
    table = lair(gm)
    table.boss, table.ghoul = monster(table, "Liche"), monster(table, "Goule")
    return table


def url(name, *args):
    return reverse(f"characters:{name}", args=args)


def test_a_sheet_keeps_its_tactics_and_phases_and_so_does_its_duplicate(crypt, visit, gm):
    client, witch = visit(gm), crypt.sheet("Sorcière des marais")
    client.post(url("tactics", witch.pk), {"turns": 2, "tactics": "revenge", "favours": ["eboulis"]})
    phase = {"when": "hp", "percent": "30", "round": "x", "text": "<b>Ha !</b>", "becomes": crypt.boss.pk}
    client.post(
        url("new_phase", witch.pk), phase | {"put_on": ["haste"], "calls_1": crypt.ghoul.pk, "count_1": 3}
    )
    witch.refresh_from_db()
    for sheet in (witch, duplicate(witch, gm)):
        page = text_of(client.get(sheet.get_absolute_url()))
        assert "2 turns a round Target: Whoever has hurt it most" in page
        assert "At 30% health or lessBecomes Liche · Gains: Haste · Brings in: Goule × 3<b>Ha !</b>" in page
        assert sheet.favours == ["eboulis"]
    client.post(url("delete_phase", witch.pk, witch.phases.get().pk))
    assert not witch.phases.exists()


@pytest.mark.parametrize(
    ("sent", "field", "message"),
    [
        ({"when": "hp", "text": "x"}, "percent", "required"),
        ({"when": "hp", "percent": 100, "text": "x"}, "percent", "99"),
        ({"when": "round", "round": 0, "text": "x"}, "round", "1"),
        ({"when": "hand"}, "text", "would do nothing"),
        ({"when": "fall", "becomes": "ghoul"}, "refill", "on the ground"),
        ({"when": "hand", "becomes": "boss"}, "becomes", "into itself"),
        ({"when": "hand", "put_on": ["haste"], "take_off": ["haste"]}, "take_off", "both"),
        ({"when": "hand", "calls_0": "ghoul", "count_0": 21}, "count_0", "20"),
    ],
)
def test_a_bad_phase_gets_its_message_beside_its_cause(crypt, visit, gm, sent, field, message):
    sent = {key: getattr(crypt, one).pk if one in ("boss", "ghoul") else one for key, one in sent.items()}
    response = visit(gm).post(url("new_phase", crypt.boss.pk), sent)
    [(name, [error])] = response.context["form"].errors.items()
    assert (response.status_code, name, message in error) == (422, field, True)
    assert error in text_of(response)
    assert not crypt.boss.phases.exists()


def test_a_player_reaches_no_monsters_phases_and_a_character_has_none(crypt, visit, gm, player):
    phase, hero = crypt.boss.phases.create(when="hand", text="x"), crypt.sheet("Brann")
    for path in (
        url("tactics", crypt.boss.pk),
        url("phase", crypt.boss.pk, phase.pk),
        url("delete_phase", crypt.boss.pk, phase.pk),
    ):
        assert visit(player).post(path).status_code == 404
    assert visit(gm).get(url("new_phase", hero.pk)).status_code == 404


def test_the_dashboard_adds_changes_begins_and_deletes_phases(crypt, visit, gm):
    client, [boss] = visit(gm), enter(crypt, crypt.boss)
    ghouls = [seat.pk for seat in enter(crypt, crypt.ghoul, count=2, visibility="reserve")]
    sent = {"fighter": boss.pk, "when": "round", "round": 4, "calls": ghouls}
    assert crypt.post(client, "new_phase", **sent).status_code == 204
    row = crypt.combat.phases.get()
    assert crypt.post(client, "phase", row.pk, **sent | {"round": 5}).status_code == 204
    assert "Liche · At the start of round 5Brings in: Goule × 2" in text_of(
        client.get(crypt.url("dashboard"))
    )

    refused = crypt.post(client, "new_phase", fighter="", when="fall", refill="on")
    assert set(refused.context["form"].errors) == {"when", "refill"}
    hero = crypt.post(client, "new_phase", fighter=crypt.seat("Aude").pk, when="hand", becomes=crypt.ghoul.pk)
    assert "cannot turn into a monster" in text_of(hero)

    assert crypt.post(client, "begin_phase", row.pk).status_code == 204
    assert crypt["Goule B"].stands
    assert "already begun" in text_of(crypt.post(client, "delete_phase", row.pk))
    crypt.undo()
    assert crypt.post(client, "delete_phase", row.pk).status_code == 204
    assert "has been deleted" in text_of(crypt.post(client, "phase", row.pk, **sent))
    assert len(crypt.scene().history.reserves(crypt.state)) == 2


def test_two_gms_who_edit_one_phase_lose_nothing(crypt, visit, gm):
    client, [boss] = visit(gm), enter(crypt, crypt.boss)
    [ghoul] = enter(crypt, crypt.ghoul, visibility="reserve")
    crypt.post(client, "new_phase", fighter=boss.pk, when="hp", percent=50, text="Avant.", calls=ghoul.pk)
    path = crypt.url("phase", crypt.combat.phases.get().pk)
    opened = values_on(client.get(path))
    client.post(path, opened | {"text": "Après."})
    client.post(path, opened | {"percent": 30})
    assert list(crypt.combat.phases.values_list("text", "number")) == [("Après.", 30)]
    crypt.post(client, "begin_phase", crypt.combat.phases.get().pk)
    assert client.post(path, opened).context["form"].errors == {"__all__": ["That phase has already begun."]}


def test_like_reserves_share_a_row_which_spares_those_that_a_phase_calls(crypt, visit, gm):
    *called, spare = enter(crypt, crypt.ghoul, count=3, visibility="reserve")
    crypt.post(visit(gm), "new_phase", when="hand", calls=[seat.pk for seat in called])
    page = visit(gm).get(crypt.url("dashboard"))
    assert "Goule × 3 Crypte Bring one in" in text_of(page)
    assert crypt.url("bring_in", spare.pk) in page.text

"""Forfeiting, and copying a fight for the forum."""

import json

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Character
from combats.models import Combat
from combats.services import creating, playing, referees
from combats.services.authors import GM, Referee
from rpgcombat.community.models import Forum
from rpgcombat.rules.commands import Narrate, SetGauge
from tests.combats.fights import duel, play_sensibly, table_of
from tests.combats.table import text_of
from tests.equipment.page_forms import values_on

pytestmark = pytest.mark.django_db


def copied(browser, table, **asked):
    response = browser.get(table.link("Nightmare") + "post/", asked)
    return "\n".join(part.text for part in response.context["parts"]).replace("\u00a0", " ")


def play_rounds(table, count):
    for _ in range(2 * count):
        play_sensibly(table, table.scene().awaited.holding_up[0])


def bring_in(table, gm):
    referees.call(table.combat, table.by_player("Nightmare"))
    referees.answer_call(table.combat, Referee(gm))


def test_a_forfeit_is_confirmed_then_gives_the_duel_to_the_other_side(visit):
    table, browser = duel(), visit()
    forfeit = table.link("Nightmare") + "forfeit/"
    assert f'href="{forfeit}"' in browser.get(table.link("Nightmare")).text
    assert "Your side loses" in text_of(browser.get(forfeit))
    assert not table.combat.ended_at
    assert forfeit not in browser.post(forfeit, follow=True).text
    assert table.log()[-2:] == ["Nightmare gives up.", "The combat is over. Winner: Éléonore."]
    late = text_of(browser.post(table.link("Éléonore") + "forfeit/", follow=True))
    assert ("nothing can change any more" in late, "Éléonore gives up" in late) == (True, False)


def test_who_leaves_a_team_counts_as_fallen_so_that_leaving_never_helps_it(aude, basile, chloe, denis, gm):
    challenge = aude.challenges(basile, allies=[chloe.sheet.pk], foes=[denis.sheet.pk], ends_at=25)
    for person in (basile, chloe, denis):
        person.answers(challenge)
    table = table_of(challenge.combat)
    assert "The rest of your side fights on" in chloe.reads(table.link("Brann") + "forfeit/")
    chloe.browser.post(table.link("Brann") + "forfeit/")
    assert (table["Brann"].removed, table.combat.ended_at) == (True, None)
    bring_in(table, gm)
    # Half of Nightmare's own health, but under a quarter of the team's.
    playing.decide(table.combat, GM(gm), SetGauge(table["Nightmare"].id, "hp", 60))
    assert table.log()[-1].endswith("Winner: Éléonore et Ysée.")


def test_a_gms_combat_has_none_of_these_pages(table, visit):
    for page in ("forfeit/", "call/", "again/"):
        assert visit().post(table.link("Brann") + page).status_code == 404
    assert visit().get(table.link("Brann") + "post/").status_code == 404
    assert "duel-buttons" not in visit().get(table.link("Brann")).text


def test_a_player_copies_the_rounds_then_the_result_in_the_forums_language_and_format(visit):
    table, browser = duel(), visit()
    assert table.combat.seal in copied(browser, table)
    play_rounds(table, 2)
    so_far, second = copied(browser, table), copied(browser, table, tells="2")
    assert ("Tours 1 à 2" in so_far, "[b]" in so_far, table.combat.secret in so_far) == (True, True, False)
    assert ("Tour 2" in second, "Tour 1" in second) == (True, False)

    browser.post(table.link("Nightmare") + "forfeit/")
    Forum(language="en", post_format="markdown").save()
    with CaptureQueriesContext(connection) as made:
        result = copied(visit(language="fr"), table)
    assert all(query["sql"].startswith("SELECT") for query in made)
    assert all(words in result for words in ("Round 2", "Winner: **Éléonore**", table.combat.secret))
    assert ("Round 1" in result, "Round 1" in copied(browser, table, tells="all")) == (False, True)
    for wrong in ({"tells": "3"}, {"tells": "\0"}, {"format": "wiki"}):
        assert browser.get(table.link("Nightmare") + "post/", wrong).status_code == 422


def test_a_long_duels_menu_lists_its_last_rounds_and_takes_the_number_of_another(visit, monkeypatch):
    monkeypatch.setattr("combats.audiences.log.ROUNDS_A_PAGE", 1)
    table, browser = duel(), visit()
    play_rounds(table, 2)
    address = table.link("Nightmare") + "post/"
    assert list(dict(browser.get(address).context["form"].fields["tells"].choices)) == ["all", "earlier", "2"]
    for asked in ({"tells": "earlier", "round": "1"}, {"tells": "1"}):
        first = copied(browser, table, **asked)
        assert ("Tour 1" in first, "Tour 2" in first) == (True, False)
    assert "Tour 2" in copied(browser, table, tells="2", round="x")
    for wrong in ("", "0", "3", "x"):
        refused = browser.get(address, {"tells": "earlier", "round": wrong})
        assert refused.status_code == 422
        assert "from 1 to 2" in refused.text.partition('id="parts"')[2]


def test_a_players_post_has_nothing_that_a_gm_holds_back(visit, gm):
    bring_in(table := duel(), gm)
    creating.configure(table.combat, GM(gm), hold_back=True)
    playing.decide(table.combat, GM(gm), Narrate("Le pont cède."))
    playing.resolve(table.combat, GM(gm))
    held = copied(visit(), table)
    playing.publish(table.combat, GM(gm))
    assert ("Le pont" in held, "tour 2" in held) == (False, False)
    assert all(words in copied(visit(), table) for words in ("Le pont", "tour 2"))


def demo(capsys, *flags):
    call_command("demo", *flags)
    return capsys.readouterr().out


@pytest.mark.django_db(transaction=True)
def test_the_demo_has_a_duel_that_resolves_once_both_have_declared(visit, capsys):
    paths = json.loads(demo(capsys, "--json"))["duel"]
    combat = Combat.objects.get(kind="duel")
    assert (combat.system, combat.gm, paths["log"]) == ("paliers", None, combat.log_url)
    for path in paths["players"]:
        assert Combat.objects.get(kind="duel").head.round_after == 1
        target = values_on(visit().get(path))["target:attack"]
        visit().post(path, {"round": 1, "queued": 0, "action": "attack", "target:attack": target})
    assert Combat.objects.get(kind="duel").head.round_after == 2
    opened = Character.objects.filter(open_for_training=True)
    assert set(opened.values_list("system", flat=True)) == {"paliers", "memtis", "kiukuni", "custom"}

    Forum(systems=["kiukuni"]).save()
    printed, other = demo(capsys), Combat.objects.filter(kind="duel").first()
    assert other.system == "kiukuni"
    assert all(seat.get_absolute_url() in printed for seat in other.seats.all())
    Character.objects.filter(is_monster=False).update(retired=True)
    assert json.loads(demo(capsys, "--json"))["duel"] is None

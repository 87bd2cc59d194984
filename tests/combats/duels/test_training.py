import re

import pytest
from django.urls import reverse

from characters.models import Character
from characters.services import copies, sheets
from characters.services.samples import sample_sheets
from combats.models import Combat
from combats.records.checking import check
from combats.services import training
from combats.services.entrants import Visitor
from combats.services.links import link_of
from combats.services.locked import DeclinedError
from tests.combats.exports import export
from tests.combats.fights import SYSTEMS, play_sensibly, table_of
from tests.combats.table import rulebook_key, text_of
from tests.equipment.page_forms import submit

NEW = reverse("combats:new_training")


def monster(name):
    return Character.objects.get(name=name, system="paliers")


@pytest.fixture
def wolf(people, gm):
    sheets.set_open_for_training(found := monster("Loup"), gm, True)
    return found


def train(browser, wolf, count=1):
    return submit(browser, NEW, **{f"monster-{wolf.pk}": count})


def test_a_gm_opens_a_monster_from_its_sheet_and_its_copy_stays_closed(aude, gm, visit):
    wolf, browser = monster("Loup"), visit(gm)
    switch = reverse("characters:training", args=[wolf.pk])
    assert "No monster of this system is open" in aude.reads(NEW)
    assert aude.browser.post(switch, {"open": "on"}).status_code == 403
    assert (
        browser.post(reverse("characters:training", args=[aude.sheet.pk]), {"open": "on"}).status_code == 404
    )
    assert switch in browser.get(wolf.get_absolute_url()).text

    assert "Open for training: no → yes" in text_of(browser.post(switch, {"open": "on"}, follow=True))
    assert not copies.duplicate(monster("Loup"), gm).open_for_training
    assert text_of(browser.get(reverse("characters:bestiary"))).count("Open for training") == 1
    assert [field.label for field in aude.browser.get(NEW).context["form"]] == ["Loup"]
    browser.post(switch, {"open": ""})
    assert "Loup" not in aude.reads(NEW)


def test_a_player_trains_at_once_whole_then_stops_and_goes_again(aude, wolf):
    type(aude.sheet.figures).objects.filter(character=aude.sheet).update(hp=7)
    assert all(NEW in aude.browser.get(url).text for url in ("/", aude.sheet.get_absolute_url()))
    own, table = train(aude.browser, wolf, 2).url, table_of(Combat.objects.get())
    assert [(one.name, one.veiled) for one in table.state.fighters] == [
        ("Nightmare", False),
        ("Loup A", True),
        ("Loup B", True),
    ]
    assert table["Nightmare"].hp == 121
    table.declare("Nightmare", target="Loup A")
    assert (table.state.round, table.combat.on_the_clock) == (2, False)
    assert "Deadline" not in aude.reads(own) + aude.reads(own + "post/?format=markdown")

    assert own + "again/" in aude.browser.post(own + "forfeit/", follow=True).text
    assert not table.combat.awaits_approval
    assert (monster("Nightmare").figures.hp, aude.sheet.changes.count()) == (7, 0)
    again = aude.browser.post(own + "again/").url
    assert again != own
    assert "Loup B" in aude.reads(again)


def test_the_same_training_is_not_started_twice(aude, wolf):
    own = train(aude.browser, wolf).url
    assert train(aude.browser, wolf).url == own
    assert "already under way" in aude.reads(own)
    aude.browser.post(own + "forfeit/")
    first, second = (aude.browser.post(own + "again/").url for _ in range(2))
    assert own != first == second != train(aude.browser, wolf, 2).url
    assert Combat.objects.count() == 3


def test_a_private_link_trains_with_no_account_and_a_stranger_signs_in_first(aude, wolf, visit):
    browser = visit()
    assert browser.get(NEW).url.startswith(reverse("community:sign_in"))
    assert NEW in browser.get(link_of(aude.sheet).get_absolute_url()).text
    assert "Loup" in text_of(browser.get(train(browser, wolf).url))


def test_a_player_learns_nothing_of_a_closed_monster_nor_the_figures_of_an_open_one(aude, wolf):
    type(wolf.figures).objects.filter(character=wolf).update(hp=7919, max_hp=7919, level=873)
    dragon = monster("Dragon rouge")
    refusals = [text_of(submit(aude.browser, NEW, **{f"monster-{pk}": 1})) for pk in (dragon.pk, 10**30)]
    assert refusals[0] == refusals[1]
    assert "no longer open for training" in refusals[0]
    with pytest.raises(DeclinedError, match="no longer open"):
        training.start(aude.visitor, aude.sheet, {dragon.pk: 1})

    own, table = train(aude.browser, wolf).url, table_of(Combat.objects.get())
    table.declare("Nightmare", "wait")
    aude.browser.post(own + "forfeit/")
    log = table.combat.log_url
    pages = " ".join(map(aude.reads, (NEW, own, own + "post/", log, log + "export.json", log + "summary/")))
    assert "Loup" in pages
    assert not {"7919", "873", "Dragon"} & set(re.findall(r"\w+", pages))
    assert aude.browser.get(wolf.get_absolute_url()).status_code == 404


def test_trainings_keep_their_limits(aude, basile, wolf, gm):
    for count in ("", 0, 9, -1, "\0"):
        assert train(aude.browser, wolf, count).status_code == 422
    assert (
        submit(aude.browser, NEW, character=basile.sheet.pk, **{f"monster-{wolf.pk}": 1}).status_code == 422
    )
    with pytest.raises(DeclinedError, match="a character that you play"):
        training.start(aude.visitor, basile.sheet, {wolf.pk: 1})
    assert not Combat.objects.exists()

    first, *_others = [train(aude.browser, wolf, 2 + nth).url for nth in range(training.MAX_OPEN)]
    Character.objects.filter(pk=basile.sheet.pk).update(owner=aude.member)
    refused = train(aude.browser, wolf)
    assert ("You already have 3 trainings" in refused.text, first in refused.text) == (True, True)
    aude.browser.post(first + "forfeit/")
    sheets.set_retired(wolf, gm, True)
    assert "no longer open" in text_of(aude.browser.post(first + "again/", follow=True))
    sheets.set_retired(wolf, gm, False)
    assert train(aude.browser, wolf).status_code == 302


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_training_plays_to_its_end_and_its_dice_check(gm, system):
    party, foes = sample_sheets(rulebook_key(system), None)
    for foe, _count in foes:
        sheets.set_open_for_training(foe, gm, True)
    seat = training.start(
        Visitor(None, Character.objects.all()), party[0], {foe.pk: 2 for foe, _count in foes}
    )
    table = table_of(seat.combat)
    for _ in range(200):
        if not table.combat.ended_at:
            play_sensibly(table, 1)
    assert check(export(table.scene(gm=False))).faults == []


def test_fleeing_ends_a_training(aude, wolf):
    train(aude.browser, wolf)
    table = table_of(Combat.objects.get())
    table.declare("Nightmare", "flee")
    assert (table.state.ended, table["Nightmare"].fled, table.combat.awaits_approval) == (True, True, False)

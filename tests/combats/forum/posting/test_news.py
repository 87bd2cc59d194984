"""The main button gives what the forum has not been told."""

import re
from importlib import import_module

import pytest
from django.apps import apps

from combats.models import CopiedPost
from combats.services import playing
from rpgcombat.rules.commands import Narrate, Remove, SetGauge
from tests.combats.table import Table

from .desk import HTMX, Preview


def ends(post):
    """The subject of the first line, and the mark of the last."""
    first, *_, last = post.splitlines()
    return first.split(" · ", 1)[1], last.removeprefix("⚔ rpgcombat · ").removesuffix(" ⚔")


@pytest.fixture
def opened(table, copy):
    copy(table)
    return table


@pytest.fixture
def short_posts(forum):
    forum.post_limit = 600
    forum.save()


def test_a_posted_round_that_is_undone_is_corrected_with_what_followed(opened, copy):
    for _ in range(2):
        opened.resolve()
        copy(opened)
    opened.undo()
    opened.decide(SetGauge(opened["Brann"].id, "hp", 7))
    post = copy(opened)

    assert ends(post) == ("Correction", "correction")
    assert "The results of round 2 no longer count." in post
    assert re.search(r"Since then:\n.*Brann goes from \d+ to 7 HP", post)
    assert "Brann 7/133 HP" in post
    opened.resolve()
    post = copy(opened)
    assert ends(post) == ("Round 2", "end of round 2")
    assert not re.search("no longer|to 7 HP", post)


def test_two_rounds_make_one_post(opened, copy):
    opened.resolve()
    opened.decide(Narrate("Between"))
    opened.resolve()
    post = copy(opened)

    assert ends(post) == ("Rounds 1 to 2", "end of round 2")
    told = re.findall(r"^Round \d$|Between|Brann waits", post, re.M)
    assert told == ["Round 1", "Brann waits", "Round 2", "Between", "Brann waits"]
    assert opened.combat.log_url in post


def test_what_is_undone_before_it_is_copied_needs_no_correction(opened, look, copy):
    opened.resolve()
    result = copy(opened)
    opened.decide(Narrate("Oops"))
    look(opened)
    opened.undo()
    again = look(opened)

    assert again.text == result
    assert "There is nothing new for the forum." in again.words
    assert 'value="correction"' not in again.page


def test_a_post_between_two_rounds_does_not_end_the_first_again(opened, copy):
    opened.resolve()
    copy(opened)
    opened.decide(Narrate("Night falls."))
    post = copy(opened)

    assert ends(post) == ("Before round 2", "round 2 under way")
    assert "Night falls." in post
    assert "waits" not in post


def test_a_round_copied_half_way_is_finished_not_repeated(opened, copy):
    opened.resolve(whole_round=False)
    assert ends(copy(opened)) == ("Round 1", "round 1 under way")
    opened.resolve()
    opened.resolve(whole_round=False)
    post = copy(opened)

    assert ends(post) == ("Rounds 1 to 2", "end of round 1")
    assert re.findall(r"(\w+) waits", post) == ["Éléonore", "Brann", "Nightmare"]


def test_a_removal_that_ends_a_round_ends_it_on_the_forum(empty_table, copy):
    for name in ("Nightmare", "Brann"):
        empty_table.add(name)
    empty_table.resolve(whole_round=False)
    copy(empty_table)
    empty_table.decide(Remove(empty_table["Brann"].id))

    assert ends(copy(empty_table)) == ("Round 1", "end of round 1")


def test_the_first_post_has_the_seal_and_a_later_arrival_is_told(table, copy):
    table.resolve()
    first = copy(table)
    table.improvise("Ogre")
    second = copy(table)

    assert (table.combat.seal in first, "Entering" in first) == (True, False)
    assert (table.combat.seal in second, "Entering" in second) == (False, True)


def test_the_closing_has_the_correction_that_is_due(opened, copy):
    opened.resolve()
    copy(opened)
    opened.undo()
    opened.end()
    post = copy(opened)

    assert ends(post) == ("The end", "end of the combat")
    assert "The results of round 1 no longer count." in post


def test_a_preview_counts_for_nothing(opened, look):
    opened.resolve()
    look(opened)
    opened.resolve()

    assert ends(look(opened).text)[0] == "Rounds 1 to 2"


def test_a_co_gm_is_told_who_copied_the_post_and_gets_only_what_follows(opened, copy, visit, gm, other_gm):
    opened.configure(co_gms=[other_gm])
    opened.resolve()
    early = Preview(visit(other_gm), opened)
    result = copy(opened)
    early.copy()
    late = Preview(visit(other_gm), opened)

    assert (late.text, late.receipt) == (result, None)
    assert re.search(rf"{gm} already copied this post at [^<]+ on [^<]+ \d{{4}}\. ", late.words)
    assert CopiedPost.objects.count() == 2
    opened.resolve()
    assert ends(Preview(visit(other_gm), opened).text)[0] == "Round 2"


def test_recording_changes_no_revision_and_announces_nothing(table, look, django_capture_on_commit_callbacks):
    before = vars(table.combat) | {"_state": None}
    with django_capture_on_commit_callbacks() as announcements:
        look(table).copy()

    assert CopiedPost.objects.get().complete
    assert vars(table.combat) | {"_state": None} == before
    assert not announcements


def test_a_receipt_that_comes_twice_or_late_loses_nothing(opened, look, copy):
    opened.resolve()
    first = look(opened)
    opened.resolve()
    both = copy(opened)
    first.copy().copy()

    assert look(opened).text == both


def test_a_receipt_that_comes_after_its_round_was_replayed_brings_a_whole_correction(opened, look, copy):
    opened.resolve()
    first = look(opened)
    opened.undo()
    opened.resolve()
    copy(opened)
    first.copy()
    post = copy(opened)

    assert post.index("The results of round 1 no longer count.") < post.index("Brann waits.")
    assert ends(post) == ("Correction", "end of round 1")


def test_a_post_that_never_reached_the_forum_is_told_again_and_not_corrected(opened, look, copy):
    opened.decide(Narrate("Night falls."))
    opened.resolve()
    lost = look(opened).copy()
    opened.undo()
    opened.resolve()
    correction = look(opened).copy()
    post = copy(opened, lost=correction.previous)
    lost.copy()

    assert ends(post) == ("Round 1", "end of round 1")
    assert "Night falls." in post
    assert "no longer" not in post
    assert (look(opened).text, look(opened).receipt) == (post, None)


def test_a_lost_post_is_withdrawn_even_if_nothing_is_left_to_tell(opened, look, copy):
    opened.resolve()
    copy(opened)
    opened.resolve()
    copy(opened)
    opened.undo()
    assert ends(copy(opened, lost=look(opened).previous))[0] == "Round 1"
    assert ends(look(opened).text)[0] == "Round 1"


def test_an_older_round_with_a_correction_names_one_round_to_play(opened, copy):
    for _ in range(3):
        opened.resolve()
    copy(opened, kind="result", round=3)
    opened.undo()
    post = copy(opened, kind="result", round=1)
    assert "goes back to the start of round 3" in post
    assert "To play in round" not in post


def test_rounds_can_be_posted_one_by_one(opened, copy, look):
    for _ in range(3):
        opened.resolve()
    copy(opened, kind="result", round=1)
    assert ends(look(opened).text) == ("Rounds 2 to 3", "end of round 3")
    copy(opened, kind="result", round=3)
    assert ends(look(opened).text) == ("Round 2", "end of round 3")


def test_a_replayed_round_that_is_picked_comes_with_its_correction(opened, copy, look):
    opened.resolve()
    copy(opened)
    opened.undo()
    opened.resolve()

    assert "no longer count" in copy(opened, kind="result", round=1)
    assert not look(opened).receipt


@pytest.mark.usefixtures("short_posts")
def test_each_click_gives_the_next_part_until_all_are_copied(opened, look):
    opened.resolve()
    whole = look(opened).parts
    assert len(whole) > 2
    for nth in range(1, len(whole) + 1):
        shown = look(opened)
        assert (shown.parts, shown.next_part) == (whole, nth)
        shown.copy(nth)

    assert (look(opened).next_part, look(opened).receipt) == (1, None)


@pytest.mark.usefixtures("short_posts")
def test_parts_in_two_formats_do_not_add_up(opened, look):
    opened.resolve()
    look(opened).copy(1)
    other = look(opened, format="markdown")
    assert other.next_part == 1
    other.copy(*range(2, len(other.parts) + 1))

    assert look(opened).next_part == 2


@pytest.mark.usefixtures("short_posts")
def test_a_post_left_unfinished_is_told_again_or_corrected(opened, look):
    opened.resolve()
    look(opened).copy(1)
    opened.decide(Narrate("Later"))
    assert "Brann waits." in look(opened).text
    assert "Some parts of an earlier post were never copied" in look(opened).words

    opened.undo(2)
    assert "The results of round 1 no longer count." in look(opened).text


def test_what_was_held_back_is_corrected_only_if_it_was_copied(opened, copy, look):
    opened.configure(hold_back=True)
    opened.decide(Narrate("Posted"))
    copy(opened)
    opened.improvise("Assassin")
    opened.undo()
    opened.undo()
    post = copy(opened)

    assert "This no longer counts:\nPosted\n" in post
    assert "Assassin" not in post
    playing.publish(opened.combat, opened.by_gm)
    assert not look(opened).receipt
    assert "Publish the results" not in look(opened).words


def test_a_receipt_is_good_only_for_its_own_combat_and_parts(table, look, gm):
    shown = look(table)
    for where, receipt, part in [
        (Table(gm), shown.receipt, 1),
        (table, shown.receipt[1:], 1),
        *((table, shown.receipt, part) for part in (0, 2, "x")),
    ]:
        fields = {"receipt": receipt, "part": part}
        assert shown.browser.post(where.url("post_copied"), fields, headers=HTMX).status_code == 400
    assert not CopiedPost.objects.exists()


@pytest.mark.parametrize("lost", ["", "x", "0", "9" * 30, "²"])
def test_a_lost_post_that_does_not_exist_is_ignored(opened, look, lost):
    assert look(opened, lost=lost).text == look(opened).text


def test_without_scripts_a_button_records_the_copy(table, look):
    shown = look(table)
    fields = {"receipt": shown.receipt, "part": 1}

    assert "already copied" in shown.browser.post(table.url("post_copied"), fields, follow=True).text


def upgrade():
    import_module("combats.migrations.0004_copied_posts").assume_posted(apps, None)


def test_after_an_upgrade_the_rounds_already_published_count_as_posted(table, look):
    table.resolve()
    table.undo()
    for _ in range(3):
        table.resolve()
    upgrade()
    again = look(table)
    assert ends(again.text) == ("Round 3", "end of round 3")
    assert "already counts as posted" in again.words
    assert not again.previous

    table.resolve()
    assert ends(look(table).text)[0] == "Round 4"
    assert ends(look(table, lost=look(table).previous).text)[0] == "Rounds 3 to 4"
    table.undo()
    table.undo()
    assert re.findall(r"results of round (\d)", look(table).text) == ["3"]
    assert ends(look(table, lost=look(table).previous).text)[0] == "Round 2"


def test_after_an_upgrade_what_follows_the_last_published_turn_is_new(table, gm, look):
    unplayed = Table(gm)
    table.resolve()
    table.decide(Narrate("Later"))
    table.configure(hold_back=True)
    table.resolve()
    upgrade()

    assert ends(look(table).text) == ("Round 2", "end of round 2")
    assert "Later" in look(table).text
    assert ends(look(unplayed).text)[1] == "opening"

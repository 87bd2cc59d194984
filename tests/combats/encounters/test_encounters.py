"""Private notes, and saved encounters."""

from copy import copy

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Character
from characters.services.deleting import uses_of
from combats import scripts
from combats.live import admission
from combats.models import Combat, Encounter
from combats.services import deleting, encounters, notes, roster, sequels
from combats.services.authors import GM
from combats.services.locked import DeclinedError
from combats.views import replies
from rpgcombat.community.models import Forum
from rpgcombat.rules.commands import Narrate, Open, Remove, RollDice, SetVeil
from rpgcombat.rules.dice import Dice
from tests.combats.bosses.lair import enter, lair, monster, names, open_round, set_hp
from tests.combats.encounters.conftest import NOTES, write_notes
from tests.combats.table import text_of
from tests.combats.views.test_access import paths, statuses


def at(table, combat):
    other = copy(table)
    other.pk = combat.pk
    return other


def save(table, name="La crypte", over=None):
    return encounters.save(table.combat, table.by_gm, name, over)


def start(table, encounter, party=()):
    return at(table, encounters.start(encounter, table.gm, "Ce soir", party, "Héros"))


def reserve(table):
    return [seat.reserve_name for seat in table.scene().history.reserves(table.state)]


def url(name, *args):
    return reverse(f"combats:{name}", args=args)


def test_notes_reach_the_gm_alone_even_after_the_end_and_move_nothing(crypt, visit, gm):
    before = crypt.combat
    write_notes(crypt, NOTES + " !")
    after = crypt.combat
    assert (after.revision, after.public_revision) == (before.revision, before.public_revision)
    crypt.resolve()
    crypt.end()
    page = visit(gm).get(crypt.url("dashboard"))
    assert NOTES in text_of(page)
    public = [*paths("slug", after.slug), *paths("token", crypt.seat("Aude").token)]
    answers = [visit().get(path) for path in public]
    answers += [visit(gm).get(crypt.url(name)) for name in ("dashboard_now", "post", "scenario")]
    assert sum(one.status_code == 200 for one in answers) > 10
    assert not [one.request["PATH_INFO"] for one in answers if b"phylact" in one.getvalue()]
    sequel = sequels.carry_on(crypt.combat, crypt.by_gm)
    duplicate = sequels.duplicate(crypt.combat, crypt.by_gm, "Encore", characters=False)
    assert {one.notes for one in Combat.objects.filter(pk__in=[sequel.pk, duplicate.pk])} == {NOTES + " !"}


def test_two_gms_do_not_overwrite_each_others_notes(crypt, visit, gm, other_gm):
    crypt.configure(co_gms=[other_gm])
    seen = notes.fingerprint(NOTES)
    assert "Les siennes" in crypt.post(visit(other_gm), "notes", notes="Les siennes", seen=seen).text
    refused = crypt.post(visit(gm), "notes", notes="Les miennes\r\nici", seen=seen)
    assert (refused.status_code, crypt.combat.notes) == (422, "Les siennes")
    assert "Les siennes" in refused.text
    assert "Les miennes" in refused.text
    crypt.post(visit(gm), "notes", notes="Les miennes\r\nici", seen=refused.context["form"]["seen"].value())
    assert crypt.combat.notes == "Les miennes\nici"


def test_an_encounter_is_the_fight_as_it_was_before_the_first_turn(any_crypt):
    table = any_crypt
    open_round(table)
    table.resolve(whole_round=False)
    table.decide(Remove(table["Rat B"].id))
    table.decide(SetVeil(table["Liche"].id, veiled=False))
    set_hp(table, "Liche", 1)
    table.improvise("Retardataire", "Crypte")
    assert "Éveillée" in names(table)

    hero = table.cast()[0][0]
    again = start(table, save(table), [hero])
    assert names(again) == [hero.name, "Liche", "Rat A", "Rat B"]
    assert [one.veiled for one in again.state.fighters] == [False, True, False, False]
    assert again["Liche"].hp == again["Liche"].profile.max_hp
    assert (reserve(again), again.combat.notes) == (["Spectre", "Goule", "Goule"], NOTES)
    assert [(one.when, one.calls.count()) for one in again.combat.phases.all()] == [("hp", 2), ("round", 1)]
    set_hp(again, "Liche", 1)
    assert names(again)[1:] == ["Éveillée", "Rat A", "Rat B", "Goule A", "Goule B"]


def test_the_reserve_of_a_boss_that_came_later_is_left_out(crypt):
    crypt.resolve()
    late = monster(crypt, "Vampire")
    late.phases.create(when="hand").summons.create(monster=crypt.ghoul, count=3)
    enter(crypt, late)
    assert reserve(start(crypt, save(crypt))) == ["Spectre", "Goule", "Goule"]


def test_monsters_come_from_their_sheets_as_they_are_now(crypt, visit, gm):
    encounter = save(crypt)
    Character.objects.filter(pk=crypt.lich.pk).update(name="Archiliche", turns=3, retired=True)
    assert "The sheet of Archiliche has been retired" in text_of(visit(gm).get(encounter.get_absolute_url()))
    assert start(crypt, encounter)["Archiliche"].profile.turns == 3
    assert "A saved encounter uses it." in uses_of(crypt.awake)


def test_a_system_no_longer_offered_is_said_and_starts_nothing(crypt, visit, gm):
    encounter = save(crypt)
    forum = Forum.current()
    forum.systems = ["memtis"]
    forum.save()
    assert "no longer offers Paliers" in text_of(visit(gm).get(encounter.get_absolute_url()))
    refused = visit(gm).post(encounter.get_absolute_url(), {"title": "Ce soir", "side": "Héros"})
    assert (refused.status_code, Combat.objects.count()) == (422, 1)
    assert text_of(refused).count("no longer offers Paliers") == 1


def test_a_broken_sheet_is_named_and_starts_nothing(crypt, monkeypatch):
    encounter, profile_of = save(crypt), scripts.profile_of

    def broken(sheet, version):
        if sheet == crypt.awake:
            raise ValidationError("No weapon.")
        return profile_of(sheet, version)

    monkeypatch.setattr(scripts, "profile_of", broken)
    with pytest.raises(DeclinedError, match=r"Éveillée.*No weapon"):
        start(crypt, encounter)


@pytest.mark.parametrize("who", ["other_gm", "staff", "player"])
def test_nobody_else_sees_or_changes_an_encounter(crypt, visit, request, who):
    encounter, member = save(crypt), request.getfixturevalue(who)
    for path in paths("encounter_id", encounter.pk):
        assert statuses(visit(member), path) <= {403, 404}, path
    assert "La crypte" not in visit(member).get(url("encounters")).text
    with pytest.raises(DeclinedError):
        encounters.delete(encounter, member)


def test_the_list_is_searched_and_an_encounter_is_renamed_and_deleted(crypt, visit, gm):
    encounter, client = save(crypt), visit(gm)
    save(crypt, "Le col")
    sent = {"name": "le COL", "notes": "Autre", "seen": notes.fingerprint("La crypte", NOTES)}
    assert "already have" in client.post(url("describe_encounter", encounter.pk), sent).text
    client.post(url("describe_encounter", encounter.pk), sent | {"name": "Le tombeau"})
    assert "Saved now" in client.post(url("describe_encounter", encounter.pk), sent | {"name": "X"}).text
    page = text_of(client.get(url("encounters"), {"q": "goule autre"}))
    assert ("Le tombeau" in page, "Le col" in page, "Goule × 2 (in reserve)" in page) == (True, False, True)
    client.post(url("delete_encounter", encounter.pk))
    assert [one.name for one in Encounter.objects.all()] == ["Le col"]


def test_a_draft_prepares_or_changes_an_encounter_and_leaves_no_combat(crypt, visit, gm):
    client = visit(gm)
    client.post(url("new_encounter"), {"title": "Le pont", "system": "paliers"})
    draft = at(crypt, Combat.objects.get(draft=True))
    assert "nothing to save" in draft.post(client, "save_encounter", name="Le pont").text
    with pytest.raises(DeclinedError, match="no player"):
        draft.add("Brann")
    here, there = (client.get(url("add", one.combat.pk, "new")).text for one in (draft, crypt))
    for words in ("tab-characters", "Add to the combat", "A player controls it"):
        assert (words in here, words in there) == (False, True)
    enter(draft, crypt.ghoul)
    assert "Le pont" not in client.get("/").text
    draft.post(client, "save_encounter", name="Le pont")
    encounter = Encounter.objects.get()

    draft = at(crypt, encounters.open_draft(encounter, gm))
    assert encounters.open_draft(encounter, gm).pk == draft.pk
    draft.improvise("Troll")
    encounters.describe(encounter, gm, "Le pont", "Neuf", notes.fingerprint("Le pont", ""))
    assert "changed elsewhere" in client.get(draft.url("save_encounter")).text
    draft.post(client, "save_encounter", name="Le pont", over=encounter.pk)
    assert [seat.name for seat in Encounter.objects.get().seats.all()] == ["Goule", "Troll"]
    assert list(Combat.objects.all()) == [crypt.combat]


def test_only_a_combat_never_played_is_deleted_and_only_by_its_gm(crypt, visit, gm, other_gm):
    spare = at(crypt, sequels.duplicate(crypt.combat, crypt.by_gm, "En trop", characters=True))
    spare.configure(co_gms=[other_gm])
    crypt.resolve()
    crypt.undo()
    seen = spare.by_gm
    roster.dismiss(spare.combat, spare.by_gm, spare.combat.seats.get(name="Spectre").pk)
    for combat, author in ((crypt.combat, crypt.by_gm), (spare.combat, GM(other_gm)), (spare.combat, seen)):
        with pytest.raises(DeclinedError):
            deleting.delete(combat, author)
    spare.post(visit(gm), "delete")
    assert list(Combat.objects.all()) == [crypt.combat]


@pytest.mark.parametrize("deed", [RollDice(Dice(1, 20), ""), Narrate("La porte cède."), Open(), "declare"])
def test_a_combat_is_kept_once_players_have_seen_a_die_or_a_story_or_have_declared(gm, deed):
    table = lair(gm, "memtis" if deed == Open() else "paliers")
    table.improvise("Ogre")
    assert not deleting.why_kept(table.combat, gm)
    if deed == "declare":
        table.declare("Aude", "wait")
    else:
        table.decide(deed)
    with pytest.raises(DeclinedError, match="is kept"):
        deleting.delete(table.combat, table.by_gm)


@pytest.mark.parametrize("page", ["resolve", "delete"])
def test_a_press_that_waited_for_a_deletion_is_told_of_it(crypt, visit, gm, monkeypatch, page):
    def deleted_meanwhile(request):
        Combat.objects.all().delete()
        return GM(request.user)

    monkeypatch.setattr(replies, "author", deleted_meanwhile)
    answer = crypt.post(visit(gm), page)
    assert (answer.status_code, "This combat has been deleted" in answer.text) == (404, True)


def test_a_draft_has_no_public_address_and_no_clock(crypt, visit, gm):
    crypt.improvise("Garde", "Héros")
    crypt.configure(pace="declared")
    draft = encounters.open_draft(save(crypt), gm)
    assert (crypt.combat.on_the_clock, draft.pace, draft.on_the_clock) == (True, "declared", False)
    assert {visit().get(path).status_code for path in paths("slug", draft.slug)} <= {404, 405}
    assert [admission._combat_at(one.slug, "") for one in (crypt.combat, draft)] == [crypt.pk, None]


def test_the_list_makes_as_many_queries_for_three_encounters_as_for_one(crypt, visit, gm):
    client, counts = visit(gm), []
    for name in "ABC":
        save(crypt, name)
        client.get(url("encounters"))
        with CaptureQueriesContext(connection) as queries:
            client.get(url("encounters"))
        counts.append(len(queries))
    assert counts[0] == counts[2]

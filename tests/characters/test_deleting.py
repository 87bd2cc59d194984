from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection, transaction
from django.urls import reverse

from characters.custom.starters import start_from
from characters.forms.phases import SheetPhaseForm
from characters.models import Character
from characters.portraits import stored_picture
from characters.refusals import SheetDeniedError, SheetRefusedError
from characters.registry import SYSTEMS
from characters.services.deleting import delete_sheet, uses_of
from characters.services.samples import install_bestiary, sample_sheets
from characters.services.sheets import change_portrait, set_retired
from combats.models import Seat
from combats.rulesets import publishing
from combats.samples import make_samples
from combats.services import deleting, roster
from combats.services.authors import GM
from combats.services.locked import DeclinedError
from tests.combats.table import Table
from tests.equipment.page_forms import submit, values_on
from tests.versions import rulebook_for


def url(character):
    return reverse("characters:delete", args=[character.pk])


def exists(character):
    return Character.objects.filter(pk=character.pk).exists()


@pytest.mark.parametrize("system", SYSTEMS)
def test_deleted_samples_do_not_come_back(browser, gm, system):
    key = rulebook_for(system).key
    party, foes = sample_sheets(key, gm)
    gone = [party[0], foes[0][0]]
    for sheet in gone:
        assert submit(browser, url(sheet)).status_code == 302
    install_bestiary()
    assert sample_sheets(key, gm) == (party[1:], foes[1:])
    make_samples(gm)
    assert not Character.objects.filter(key__in=[one.key for one in gone]).exists()


def test_its_portrait_goes_too(browser, wolf, gm, settings, tmp_path, django_capture_on_commit_callbacks):
    settings.MEDIA_ROOT = tmp_path
    change_portrait(wolf, gm, b"picture")
    assert stored_picture(wolf.portrait)
    with django_capture_on_commit_callbacks(execute=True):
        submit(browser, url(wolf))
    assert stored_picture(wolf.portrait) is None


def test_a_sheet_that_has_since_joined_a_combat_says_why_it_stays(browser, wolf, gm):
    confirmation = values_on(browser.get(url(wolf)))
    Table(gm).add("Loup", visibility="reserve")
    page = browser.post(url(wolf), confirmation)
    assert (page.status_code, exists(wolf)) == (422, True)
    assert "added to a combat" in page.text
    assert "can only be retired" in page.text


@pytest.mark.django_db(transaction=True)
def test_a_deletion_waits_for_a_sheet_that_is_joining_a_combat(wolf, gm):
    def delete():
        try:
            delete_sheet(wolf, gm, wolf.revision)
        finally:
            connection.close()

    table = Table(gm)
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        table.add("Loup")
        deletion = pool.submit(delete)
        wait([deletion], timeout=0.5)  # enough for one that does not wait
    assert isinstance(deletion.exception(), SheetRefusedError)


@pytest.mark.django_db(transaction=True)
def test_a_write_that_loses_to_a_deletion_saves_nothing(browser, wolf, gm, monkeypatch):
    """Only PostgreSQL has two writers at once. On SQLite, a missing row would be a bug."""
    gone = Character(pk=wolf.pk + 1000)
    monkeypatch.setattr(SheetPhaseForm, "summons", lambda form: [(gone, 1)])
    browser.raise_request_exception = False
    page = submit(browser, reverse("characters:new_phase", args=[wolf.pk]), text="Il hurle.")
    assert page.status_code == (503 if connection.vendor == "postgresql" else 500)
    assert not wolf.phases.exists()


def test_a_sheet_that_was_deleted_as_it_was_picked_is_not_said_to_be_retired(wolf, gm):
    table, recruit = Table(gm), roster.recruit(wolf, "Monstres")
    delete_sheet(wolf, gm, wolf.revision)
    with pytest.raises(DeclinedError, match="no longer exists"):
        roster.add(table.combat, table.by_gm, [recruit])


def test_a_challenge_uses_both_sheets(visit, mine, party, player):
    submit(visit(player), reverse("combats:new_challenge"), opponent=party["Brann"].pk)
    assert uses_of(mine) == uses_of(party["Brann"]) == ["It has been named in a challenge."]


def test_any_protected_row_counts_even_with_no_words_of_its_own(wolf, gm, monkeypatch):
    Table(gm).add("Loup")
    monkeypatch.delattr(Seat, "sheet_use")
    assert uses_of(wolf) == ["Something else on the site needs it (seat)."]


def test_a_sheet_that_has_changed_is_confirmed_again(browser, nightmare, gm):
    confirmation = values_on(browser.get(url(nightmare)))
    set_retired(nightmare, gm, True)
    page = browser.post(url(nightmare), confirmation)
    assert exists(nightmare)
    browser.post(url(nightmare), values_on(page))
    assert not exists(nightmare)


def test_a_player_deletes_only_their_own_draft(visit, mine, party, player):
    for sheet in (mine, party["Brann"]):
        with pytest.raises(SheetDeniedError):
            delete_sheet(sheet, player, sheet.revision)
    Character.objects.filter(pk=mine.pk).update(approved=False)
    submit(visit(player), url(mine))
    assert not exists(mine)


def test_a_write_under_way_does_not_bring_a_deleted_sheet_back(nightmare, gm):
    delete_sheet(nightmare, gm, nightmare.revision)
    with pytest.raises(SheetDeniedError, match="no longer exists"):
        set_retired(nightmare, gm, True)


def test_a_monster_stays_while_another_ones_phase_needs_it(browser, wolf):
    rat = Character.objects.get(name="Rat géant", system="paliers")
    for becomes in (wolf, rat):
        phase = wolf.phases.create(when="fall", becomes=becomes)
        phase.summons.create(monster=becomes, count=2)
    assert uses_of(rat) == ["A phase of Loup brings it in.", "A phase of Loup turns into it."]
    for monster in (wolf, rat):
        submit(browser, url(monster))
        assert not exists(monster)


def test_an_unpublished_ruleset_is_deleted_with_its_bosses(staff):
    ruleset = start_from("d20", staff)
    boss, form = ruleset.characters.filter(is_monster=True)[:2]
    boss.phases.create(when="fall", becomes=form)
    publishing.delete(ruleset, staff)
    assert not exists(boss)


def test_a_sample_character_can_go_once_its_unplayed_sample_combat_has(gm):
    combats = make_samples(gm)
    assert [deleting.why_kept(one, gm) for one in combats] == [""] * 3
    combat = next(one for one in combats if one.system == "paliers")
    brann = Character.objects.get(key="paliers-sample-brann")
    assert "its GM can delete it" in uses_of(brann)[0]
    deleting.delete(combat, GM(gm))
    delete_sheet(brann, gm, brann.revision)
    assert "Brann" not in [one.name for one in sample_sheets("paliers", None)[0]]

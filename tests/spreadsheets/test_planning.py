"""A plan reads only, costs the same on any forum, and is applied whole or not at all."""

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import F
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from characters.models import Change, Character
from characters.refusals import SheetDeniedError
from combats.services.links import link_of
from equipment.custom import services
from equipment.paliers.items import PaliersItem
from equipment.paliers.spells import PaliersSchool
from equipment.paliers.tables import PaliersEnchantment
from equipment.spreadsheets import exporting, planning, vocabulary, writes
from equipment.spreadsheets.importing import Step
from rpgcombat.community.models import Member
from tests import rulesets

from .files import attempt, errors, kind_named, load, sheet
from .long_files import CATALOGUE, SHEETS, add_models, long_file, model_of

pytestmark = pytest.mark.django_db


def statements(action):
    with CaptureQueriesContext(connection) as made:
        action()
    return [one["sql"] for one in made]


def just_before_writing(*changes):
    """Makes one of the `changes` each time that a plan is about to be applied."""
    waiting = list(changes)
    return lambda step, done, total: step == Step.WRITING and waiting and waiting.pop(0)()


def test_every_system_previews_by_reading_and_stores_what_it_showed(monkeypatch):
    monkeypatch.setattr(planning, "AT_ONCE", 2)
    add_models()
    for key in (*SHEETS, *CATALOGUE):
        model = model_of(key)
        for content in (long_file(model, 3), long_file(model, 5, Retired="yes")):
            previewed = statements(lambda: attempt(content, key, apply=False))  # noqa: B023
            # Inside a test's transaction, Django checks a constraint in a savepoint. Elsewhere it opens none.
            assert {sql.split()[0] for sql in previewed} <= {"SELECT", "DECLARE", "SAVEPOINT", "RELEASE"}
            assert not any(" UPDATE" in sql for sql in previewed)
            report = load(content, key)
        assert (key, report.summary) == (key, "New: 2. Changed: 3. Unchanged: 0.")
        header, *rows = exporting.table_of(kind_named(key))
        copied = ["yes" if name == "Retired" else cell for name, cell in zip(header, model[1], strict=True)]
        assert [row[1:] for row in rows if row[0].startswith("Row ")] == [copied[1:]] * 5


@pytest.mark.django_db(transaction=True)
def test_a_preview_opens_no_transaction():
    with connection.execute_wrapper(lambda run, *args: seen.append(connection.in_atomic_block) or run(*args)):
        seen = []
        assert attempt("Nom;PV;Arme\nAude;3/9;Dague +1", apply=False).new
    assert set(seen) == {False}


def test_the_statements_under_the_lock_are_as_many_for_any_length():
    def under_the_lock(length, stem):
        rows = (f"{stem} {number};Épée longue +2;Soin, Brasier;Potion ×3" for number in range(length))
        with CaptureQueriesContext(connection) as made:
            seen = []
            load("\n".join(["Nom;Arme;Sorts;Sac", *rows]), progress=lambda *told: seen.append(len(made)))
        return len(made) - seen[-1]

    assert under_the_lock(2, "A") == under_the_lock(12, "B")


def test_rows_that_the_file_does_not_name_are_not_loaded():
    load("Nom\n" + "".join(f"Sheet {number}\n" for number in range(5)))
    load("Nom\n" + "".join(f"School {number}\n" for number in range(5)), "paliers-schools")
    loaded = []

    def note(instance, **signal):
        loaded.append(instance.name)

    for model, key, name in (
        (Character, SHEETS[0], "Sheet 3"),
        (PaliersSchool, "paliers-schools", "School 3"),
    ):
        post_init.connect(note, model)
        load(f"Nom;Retiré\n{name};oui", key)
        post_init.disconnect(note, model)
    assert set(loaded) == {"Sheet 3", "School 3"}


def test_only_a_mistake_that_is_shown_searches_the_catalogue(monkeypatch):
    asked = []
    monkeypatch.setattr(vocabulary, "did_you_mean", lambda text, names: asked.append(text) or "")
    load("Nom;Arme;Sac\nAude;Aube (Dague);Potion ×3, 2 antidotes, Dague")
    assert asked == []
    monkeypatch.setattr(vocabulary, "_MOST_GUESSES", 2)
    assert errors("Nom;Arme\nA;Dagu\nB;Dagu\nC;Dagus\nD;Dag\nE;Da").count("is not known here") == 5
    assert asked == ["Dagu", "Dagus"]


def test_new_rows_get_keys_that_later_rows_do_not_clash_with():
    PaliersSchool.objects.create(name="Zz!")
    load("Nom\nZz?\nZz.", "paliers-schools")
    PaliersSchool.objects.create(name="Zz,")
    schools = PaliersSchool.objects.filter(folded_name__startswith="zz").order_by("pk")
    assert [one.key for one in schools] == ["own-zz", "own-zz-2", "own-zz-3", "own-zz-4"]


MEANWHILE = {
    "its sheet": lambda: load("Nom;Niveau\nAude;5"),
    "its new name": lambda: load("Nom;Niveau\nBasile;5"),
    "its item": lambda: PaliersItem.objects.filter(name="Dague").update(name="Surin"),
    "a cap": lambda: PaliersEnchantment.objects.filter(bonus=2).update(cap=0),
    "the last rare item": lambda: load("Nom;Arme\nCôme;Dague +2"),
}


@pytest.mark.parametrize("what", MEANWHILE)
def test_a_plan_is_not_applied_if_what_it_rests_on_changes_at_the_last_moment(what):
    load("Nom;Niveau\nAude;2")
    PaliersEnchantment.objects.filter(bonus=2).update(cap=1)
    content = "Nom;Niveau;Arme\nAude;3;Dague +2\nBasile;1;\nZoé;1;"
    seen = attempt(content, apply=False).fingerprint
    report = attempt(content, previewed=seen, progress=just_before_writing(MEANWHILE[what]))
    assert not report.applied
    assert report.errors or report.fingerprint != seen
    assert not Character.objects.filter(name="Zoé").exists()


def test_a_change_that_makes_no_difference_is_kept_and_the_plan_is_made_again():
    load("Nom;Niveau\nAude;2")
    seen = attempt("Nom;Niveau\nAude;3", apply=False).fingerprint
    load("Nom;Niveau\nAude;3", previewed=seen, progress=just_before_writing(lambda: load("Nom;XP\nAude;7")))
    aude = sheet("Aude")
    assert (aude.level, aude.character.xp, aude.character.revision) == (3, 7, 3)


def test_an_import_gives_up_on_a_site_that_keeps_changing():
    load("Nom;Niveau\nAude;2")
    progress = just_before_writing(*[lambda: Character.objects.update(revision=F("revision") + 1)] * 3)
    assert "kept changing" in errors("Nom;Niveau\nAude;3", progress=progress)


def test_an_author_who_has_just_lost_their_role_imports_nothing(gm):
    progress = just_before_writing(lambda: Member.objects.update(is_gm=False))
    with pytest.raises(SheetDeniedError):
        attempt("Nom\nAude", author=gm, progress=progress)
    assert not Character.objects.filter(name="Aude").exists()


@pytest.mark.parametrize("lost", ["is_staff", "is_active"])
@pytest.mark.parametrize("key", ["paliers-schools", "custom-ninjas-technique", "custom-ninjas-monsters"])
def test_what_is_for_staff_is_not_imported_by_one_who_has_just_left_it(staff, key, lost):
    """Until a ruleset is published, so are its sheets."""
    services.start(rulesets.document(), staff)
    progress = just_before_writing(lambda: Member.objects.update(is_gm=True, **{lost: False}))
    with pytest.raises(PermissionDenied):
        attempt("Nom\nVapeur", key, author=staff, progress=progress)
    assert not kind_named(key).rows().filter(name="Vapeur").exists()


def test_a_failure_halfway_through_the_writes_leaves_nothing(monkeypatch):
    load("Nom;Niveau\nAude;2")
    monkeypatch.setattr(writes.Writes, "_real_keys", lambda *args: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        attempt("Nom;Niveau\nAude;3\nBasile;1")
    assert sheet("Aude").level == 2


def test_a_sheet_that_changes_hands_gets_a_new_link(gm, player):
    load(f"Nom;Joueur\nAude;{player}\nBasile;")
    sheets = list(Character.objects.filter(name__in=["Aude", "Basile"]))
    before = [link_of(one).token for one in sheets]
    load(f"Nom;Joueur\nAude;{gm}\nBasile;{gm}", author=gm)
    assert [link_of(one).token == token for one, token in zip(sheets, before, strict=True)] == [False, True]


def test_a_sheet_s_history_dates_an_import_from_its_writing():
    """Or the end of a combat that it joined meanwhile would not say that it has changed."""
    load("Nom;Niveau\nAude;2")
    moments = []
    load("Nom;Niveau\nAude;3\nBasile;1", progress=just_before_writing(lambda: moments.append(timezone.now())))
    dates = Change.objects.order_by("pk").values_list("made_at", flat=True)
    assert [date >= moments[0] for date in dates] == [False, True, True]

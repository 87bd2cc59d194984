"""A row that meets something which is already on the site."""

from datetime import UTC, datetime

import pytest

from characters.history import recording
from characters.models import Change, Character
from characters.models.change import Cause
from characters.registry import SYSTEMS
from characters.services.samples import sample_sheets
from equipment.spreadsheets import exporting
from rpgcombat.community.models import Forum
from tests.versions import rulebook_for

from .files import attempt, errors, kind_named, load, sheet

pytestmark = pytest.mark.django_db


def fight(hp, xp):
    figures = sheet()
    with recording(figures.character, None, Cause.COMBAT):
        figures.set_gauge(figures.gauges()[0].key, hp)
        figures.character.xp = xp
        figures.save()
        figures.character.save()


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_file_that_is_older_than_play_has_a_warning(system):
    kind = f"{rulebook_for(system).key}-characters"
    load("Nom;PV\nÉloïse;20\nAude;20", kind)
    older = exporting.file_of(kind_named(kind), "csv")
    fight(hp=15, xp=0)
    fight(hp=9, xp=30)
    (warning,) = attempt(older, kind, apply=False).warnings
    assert older.decode().splitlines()[warning.row - 1].startswith("Éloïse")
    assert "“Éloïse” has changed on the site (Combat, " in warning.text
    assert f"XP: 30 → 0; {sheet().gauges()[0].label}: 9 → 20." in warning.text


def test_a_warning_has_the_forum_s_time_outside_a_request_too():
    load("Nom;PV\nÉloïse;20")
    fight(hp=9, xp=30)
    Change.objects.update(made_at=datetime(2026, 1, 15, 12, 34, tzinfo=UTC))
    Forum(time_zone="America/Martinique").save()
    (warning,) = attempt("Nom;XP\nÉloïse;0", apply=False).warnings
    assert "8:34" in warning.text


def test_a_new_value_undoes_nothing():
    load("Nom;PV\nÉloïse;20")
    fight(hp=9, xp=30)
    report = load("Nom;PV;XP;Niveau\nÉloïse;9;45;2")
    assert (len(report.changed), report.warnings) == (1, [])


@pytest.mark.parametrize(("kind", "column"), [("memtis-characters", "Niveau"), ("memtis-items", "Soins")])
def test_a_row_that_changes_something_retired_has_a_warning(kind, column):
    load(f"Nom;{column};Retiré\nBrume;2;oui", kind)
    assert load(f"Nom;{column}\nBrume;2", kind).warnings == []
    (warning,) = load(f"Nom;{column}\nBrume;3", kind).warnings
    assert "“Brume” is a retired" in warning.text


def test_a_sheet_retired_since_the_preview_is_not_overwritten_unseen():
    load("Nom;Niveau\nAude;2")
    preview = attempt("Nom;Niveau\nAude;3", apply=False)
    Character.objects.filter(name="Aude").update(retired=True)
    assert not attempt("Nom;Niveau\nAude;3", previewed=preview.fingerprint).applied


def test_a_maximum_that_the_file_does_not_give_is_traced_to_its_sheet():
    sample_sheets("paliers", None)
    report = attempt("Nom;PV\nBrann;900")
    assert [error.text for error in report.errors] == [
        f"“Brann” is already on the site, with a maximum of {sheet('Brann').max_hp}. "
        "One number alone does not raise it: write 900/900."
    ]
    assert "“Brann” is a sample sheet." in report.warnings[0].text


def test_a_maximum_below_the_current_value_is_refused_in_its_own_cell():
    load("Nom;PV\nAude;87/121")
    assert errors("Nom;PV max\nAude;50") == (
        "Row 2, column B (PV max). “Aude” is already on the site, with 87, which is above this maximum. "
        "Give the current value too, in a column “HP”."
    )


@pytest.mark.parametrize(
    ("kind", "text", "said"),
    [
        ("paliers-gear", "Type\nPotion;Pavois", "“Potion” is already in the catalogue (consumable)."),
        ("paliers-items", "Soins\ndague;5", "“Dague” is already in the catalogue (piece of gear)."),
        ("memtis-weapons", "Dégâts\nPotion de soins;1d6", "is already in the catalogue (item)."),
        ("kiukuni-shields", "Poids\nDague;1", "“Dague” is already in the catalogue (weapon)."),
        ("memtis-characters", "Arme\nAude;Potion de soins", "Potion de soins cannot be held or worn there."),
    ],
)
def test_a_name_that_another_kind_of_item_has_is_traced_to_it(kind, text, said):
    assert said in errors(f"Nom;{text}", kind)


@pytest.mark.parametrize(
    ("kind", "file"),
    [
        ("gear", "Nom;Type\nDague;heavy"),
        ("gear-kinds", "Type;Mains\nschool_grimoire;2"),
        ("tiers", "Type;Rang;Sorts\nschool_grimoire;10;1"),
        ("spells", "Nom;École\nBrasier;Ombre"),
    ],
)
def test_an_edit_that_makes_a_loadout_impossible_names_the_sheet(kind, file):
    load(
        "Nom;École;Arme;Main secondaire;Palier de la main secondaire;Sorts du grimoire\n"
        "Aude;Feu;Dague;Grimoire de feu;10;Brasier, Furie"
    )
    warnings = attempt(file, f"paliers-{kind}", apply=False).warnings
    assert any("“Aude” cannot join a combat" in warning.text for warning in warnings)


def test_a_bonus_in_the_name_of_gear_is_refused():
    (error,) = attempt("Nom;Type\nExcalibur +5;one_handed", "paliers-gear").errors
    assert "would not be rolled" in error.text


def test_a_tier_in_the_name_of_gear_is_refused():
    (error,) = attempt("Nom;Type\nExcalibur (palier 3);one_handed\nP38;one_handed", "paliers-gear").errors
    assert "A tier in the name would not count" in error.text


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("memtis-weapons", "Nom;Dégâts\nExcalibur +5;{dice}"),
        ("kiukuni-weapons", "Nom;Compétence;Dégâts\nExcalibur +5;Épées;Taille {dice} tranchant"),
    ],
)
def test_a_bonus_in_a_weapons_name_must_be_in_its_figures_too(kind, text):
    (error,) = attempt(text.format(dice="1d8"), kind).errors
    assert "would not be rolled" in error.text
    assert len(load(text.format(dice="1d8+5"), kind).new) == 1
    assert len(load(text.format(dice="2d8"), kind).changed) == 1

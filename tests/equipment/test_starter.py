import pytest
from django.apps import apps
from django.core.management import call_command
from django.utils import translation

from characters.models import Character, PaliersSheet
from equipment.custom.rows import CustomRow
from equipment.paliers.items import PaliersItem
from equipment.paliers.labels import EFFECT_HELP, EFFECT_NAMES
from equipment.paliers.spells import PaliersSpell
from equipment.paliers.starter_spells import DEADLY, SPELLS
from equipment.paliers.tables import PaliersEnchantment, PaliersKind, PaliersTier
from equipment.rows import OWN_PREFIX, CatalogueRow
from rpgcombat.rules.paliers.effects import EFFECTS
from rpgcombat.rules.paliers.figures import KINDS, TABLES

pytestmark = pytest.mark.django_db


def test_the_tables_are_the_figures_of_the_rules():
    kinds = PaliersKind.objects.all()
    assert {kind.key: kind.as_rule() for kind in kinds} == KINDS
    assert {kind.key: {tier.number: tier.as_rule() for tier in kind.tiers.all()} for kind in kinds} == TABLES


def test_spells_come_out_of_the_database_as_they_went_in():
    assert {spell.key: spell.as_rule() for spell in PaliersSpell.objects.all()} == SPELLS


def test_every_kind_has_gear_and_every_named_weapon_is_there():
    counts = {kind.key: kind.paliersitem_set.count() for kind in PaliersKind.objects.all()}
    assert all(counts.values())
    assert [counts[key] for key in ("one_handed", "two_handed", "fast_ranged", "slow_ranged")] == [
        17,
        8,
        3,
        3,
    ]


def test_enchantments_run_from_one_to_seven():
    rarities = dict(PaliersEnchantment.objects.values_list("bonus", "rarity"))
    assert list(rarities) == [1, 2, 3, 4, 5, 6, 7]
    assert (rarities[1], rarities[7]) == ("assez commune", "quasi-divine")


def test_the_spell_book_reaches_every_effect_and_its_cure():
    spells = PaliersSpell.objects.all()
    assert {key for spell in spells for key in spell.inflicts} == set(EFFECTS)
    assert {key for spell in spells for key in spell.cures} == set(EFFECTS) - {"ko"}
    assert any(spell.revive for spell in spells)


def test_deadly_spells_cost_more_than_any_other_and_bosses_are_immune():
    deadly = [spell for spell in SPELLS.values() if set(spell.inflicts) & set(DEADLY)]
    others = [spell for spell in SPELLS.values() if spell not in deadly]
    assert min(spell.cost for spell in deadly) > max(spell.cost for spell in others)
    assert {"ko", "stone", "doom"} <= set(PaliersSheet.objects.get(character__name="Louve alpha").immune)


@pytest.mark.parametrize(
    "model",
    [
        one
        for one in apps.get_models()
        if issubclass(one, CatalogueRow) and not one._meta.proxy and one is not CustomRow
    ],
)
def test_every_shipped_row_would_pass_the_admin(model):
    assert model.objects.exists()
    for row in model.objects.all():
        row.full_clean()
        assert not row.key.startswith(OWN_PREFIX)


def test_every_effect_has_a_name_and_help_in_both_languages():
    assert set(EFFECT_NAMES) == set(EFFECT_HELP) == set(EFFECTS)
    assert str(EFFECT_HELP["protect"]) == "Takes half damage from weapons. Lasts 3 turns."
    with translation.override("fr"):
        assert str(EFFECT_NAMES["sleep"]) == "Morphée"
        assert str(EFFECT_HELP["silence"]) == "Ne peut pas lancer de sorts. Persiste après le combat."


def test_an_upgrade_keeps_what_staff_changed_or_removed_and_adds_what_is_new():
    tier = PaliersTier.objects.filter(kind__key="slow_ranged", number=1)
    tier.update(dice="1d10")
    PaliersSpell.objects.filter(key="brasier").update(name="Flammèche", cost=1)
    PaliersItem.objects.filter(key="katana").update(retired=True)
    PaliersEnchantment.objects.filter(bonus=1).update(rarity="banale")
    Character.objects.filter(key="paliers-loup").update(retired=True, name="Chien")
    bandit = PaliersSheet.objects.get(character__name="Bandit")
    bandit.possessions.all().delete()
    PaliersItem.objects.filter(key="tisane").delete()  # as in a release that did not have it

    call_command("migrate", verbosity=0)

    assert tier.get().dice == "1d10"
    assert PaliersSpell.objects.values_list("name", "cost").get(key="brasier") == ("Flammèche", 1)
    assert PaliersItem.objects.get(name="Katana").retired
    assert PaliersEnchantment.objects.get(bonus=1).rarity == "banale"
    assert not Character.objects.filter(system="paliers", name="Loup").exists()
    assert not bandit.possessions.exists()
    assert PaliersItem.objects.filter(key="tisane").exists()


@pytest.mark.django_db(transaction=True)
def test_the_catalogue_and_bestiary_come_back_after_a_flush():
    PaliersSpell.objects.filter(key="brasier").update(cost=1)
    call_command("flush", interactive=False, verbosity=0)
    assert PaliersSpell.objects.get(key="brasier").cost == 8
    assert Character.objects.filter(system="paliers", name="Loup").exists()

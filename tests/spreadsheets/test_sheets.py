import pytest

from characters.models import Character
from characters.services.samples import sample_sheets
from equipment.paliers.spells import PaliersSpell
from equipment.paliers.tables import PaliersEnchantment

from .files import attempt, bag, errors, held, load, sheet

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "text",
    [
        "Arme\nÉloïse;Épée longue +2 (palier 3)",
        "Arme\nÉloïse;Épée longue P3 +2",
        "Arme\nÉloïse;épée longue (+2, tier 3)",
        "Arme;Palier\nÉloïse;Épée longue +2;3",
        "Palier arme;Arme\nÉloïse;Palier 3;Épée longue +2",
        "Arme;Enchantement;Palier;Armure;Palier\nÉloïse;Épée longue;+2;3;Vêtements;5",
    ],
)
def test_a_tier_and_an_enchantment_may_be_in_the_cell_or_in_a_column(text):
    load(f"Nom;{text}")
    assert held("weapon") == [("Épée longue", 3, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "Potion x3, Éther",
        "3 potions; ether",
        "Potion (3)\nÉther ×1",
        "- 3x Potion\n- Éther,",
        "Potion, Éther, Potion: 2",
    ],
)
def test_a_list_is_split_by_commas_semicolons_or_lines(text):
    load(f'Nom;Inventaire\nÉloïse;"{text}"')
    assert bag() == {"Potion": 3, "Éther": 1}


@pytest.mark.parametrize(
    ("text", "gauge"),
    [
        ("PV\nÉloïse;121", (121, 121)),
        ("PV max\nÉloïse;121", (121, 121)),
        ("PV\nÉloïse;0", (0, 100)),
        ("PV\nÉloïse;87 sur 121", (87, 121)),
        ("PV actuels;Max\nÉloïse;87;121", (87, 121)),
        ("PVmax;hp\nÉloïse;121;87", (87, 121)),
        ("PV/PV max\nÉloïse;87/121", (87, 121)),
        ("PV (actuels / max)\nÉloïse;87/121", (87, 121)),
        ("PV/max\nÉloïse;87/121", (87, 121)),
    ],
)
def test_a_new_gauge(text, gauge):
    load(f"Nom;{text}")
    assert (sheet().hp, sheet().max_hp) == gauge


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "Arme\nA;Epée longeu +2",
            "column B (Arme). “Epée longeu” is not known here. Did you mean “Épée longue”?",
        ),
        ("Arme\nA;Épée longue +8", "Enchantments go from +1 to +7."),
        ("Arme\nA;Épée longue P11", "Tiers go from 1 to 10."),
        ("Arme\nA;Potion", "column B (Arme). Potion cannot be held or worn there."),
        ("Armure\nA;Dague", "column B (Armure). Dague cannot be held or worn there."),
        (
            "Arme;Bouclier\nA;Katana;Targe",
            "column C (Bouclier). Targe and the weapon would take more than two",
        ),
        (
            "Arme;Palier\nA;Dague P2;3",
            "column C (Palier). This column says 3, but the item's own cell says 2.",
        ),
        ("Arme;Palier\nA;;3", "There is no item for this figure"),
        ("Palier;Arme\nA;3;Dague", "Row 1, column B (Palier). This header is ambiguous here."),
        ("PV;PV max\nA;5/10;12", "two maximums, 10 and 12"),
        ("Sac\nA;Potion x1000", "at most 999"),
        ("Sac\nA;Potion +1", "cannot be enchanted"),
        ("Immunités\nA;Poisson", "Did you mean “Poison”?"),
        ("Niveau\nA;0", "column B (Niveau). Ensure this value is greater than or equal to 1."),
        ("Niveau\n;3", "column A (Nom). This cell is empty"),
        (f"Niveau\n{'a' * 61};3", "column A (Nom). Ensure this value has at most 60 characters"),
        ("Niveau\nÉloïse;3\nELOISE;4", "Row 3, column A (Nom). Row 2 has the same name."),
    ],
)
def test_an_error_names_its_cell_and_its_cause(text, said):
    assert said in errors(f"Nom;{text}")


def test_one_bad_row_stops_them_all():
    assert errors("Nom;Arme\nAude;Dague\nBasile;Targe\nCôme;Sabre").startswith("Row 3, column B")


def test_a_missing_column_or_a_blank_number_leaves_the_figure_alone(gm):
    load("Nom;Niveau;PV;Arme;Sac\nÉloïse;3;87/121;Dague +1 P4;Potion")
    report = load("Nom;Niveau;PV\neloise;;90", author=gm)
    assert [(one.header, one.old, one.new) for one in report.changed[0].differences] == [("HP", "87", "90")]
    assert (sheet().level, sheet().max_hp, held("weapon"), bag()) == (
        3,
        121,
        [("Dague", 4, 1)],
        {"Potion": 1},
    )
    change = sheet().character.changes.first()
    assert (change.author, change.cause) == (gm, "import")


def test_a_blank_cell_empties_a_slot_or_a_list():
    load("Nom;Arme;Sac\nÉloïse;Dague;Potion")
    load("Nom;Arme;Sac\nÉloïse;aucune;")
    assert (held("weapon"), bag(), held("armour")) == ([], {}, [("Vêtements", 1, None)])


@pytest.mark.parametrize("cell", ["", "-", "Aucune", "Sans armure", "no armor"])
def test_a_character_without_armour_wears_clothes_and_a_monster_nothing(cell):
    text = f"Nom;Niveau;Armure\nÉloïse;2;{cell}"
    load(text)
    assert held("armour") == [("Vêtements", 1, None)]
    assert len(load(text).unchanged) == 1
    load(text.replace("Éloïse", "Vouivre"), "paliers-monsters")
    assert held("armour", "Vouivre") == []


@pytest.mark.parametrize("system", ["memtis", "kiukuni"])
@pytest.mark.parametrize("cells", ["Mains nues;Sans armure", "Aucune arme;Pas d’armure", "sans;Non"])
def test_a_slot_may_be_said_to_be_empty_in_words(system, cells):
    kind = f"{system}-characters"
    load("Nom;Arme;Armure\nÉloïse;Dague;Cotte de mailles", kind)
    (outcome,) = load(f"Nom;Arme;Armure\nÉloïse;{cells}", kind).changed
    assert [(one.old, one.new) for one in outcome.differences] == [("Dague", ""), ("Cotte de mailles", "")]


@pytest.mark.parametrize("system", ["paliers", "memtis", "kiukuni"])
@pytest.mark.parametrize("cells", ["À mains nues;Vide;Aucun sort", "Sans armes;non;Pas de sorts"])
def test_a_list_may_be_said_to_be_empty_in_words(system, cells):
    kind = f"{system}-characters"
    load("Nom;Arme;Sac\nÉloïse;Dague;Dague", kind)
    (outcome,) = load(f"Nom;Arme;Sac;Sorts connus\nÉloïse;{cells}", kind).changed
    assert {one.header: one.new for one in outcome.differences}.items() >= {("Weapon", ""), ("Bag", "")}


def test_a_character_may_wear_nothing_at_all():
    load("Nom;Armure\nÉloïse;Rien du tout")
    load("Nom;Niveau;Armure\nÉloïse;2;")
    assert held("armour") == []
    load("Nom;Armure\nÉloïse;Sans armure")
    assert held("armour") == [("Vêtements", 1, None)]


def test_none_is_zero_but_a_blank_is_not():
    load("Nom;PV;PM;Arme;Palier\nAude;9;aucun;aucune;aucun\nBasile;9;;;")
    assert [(sheet(name).mp, sheet(name).max_mp) for name in ("Aude", "Basile")] == [(0, 0), (50, 50)]


@pytest.mark.parametrize("system", ["paliers", "memtis", "kiukuni"])
def test_dex_is_not_taken_for_the_dice(system):
    report = load("Nom;PV/PV max;FOR;DEX;CON\nVouivre;30/30;12;14;10", f"{system}-monsters")
    assert (sheet("Vouivre").max_hp, sheet("Vouivre").natural_dice) == (30, "")
    assert "DEX" in [warning.header for warning in report.warnings]


def test_a_row_that_says_the_same_in_other_words_leaves_no_trace():
    load("Nom;PV\nÉloïse;87/121")
    revision = sheet().character.revision
    assert len(load("Nom;PV\nÉloïse;87 / 121").unchanged) == 1
    assert (sheet().character.revision, sheet().character.changes.count()) == (revision, 1)


def test_a_player_with_no_account_is_reported_and_can_be_given_later(player):
    report = load("Nom;Joueur\nAude;joueuse\nBasile;Zoé")
    assert (sheet("Aude").character.owner, sheet("Basile").character.owner) == (player, None)
    assert "Row 3, column B (Joueur). “Zoé” has no account yet" in str(report.warnings[1])
    assert "two columns, Name and Player" in str(report.warnings[0])
    zoe = type(player).objects.create_user("Zoé")
    load("Nom;Joueur\nBasile;Zoé")
    assert sheet("Basile").character.owner == zoe
    assert sheet("Basile").character.approved


def test_a_heading_among_the_rows_is_pointed_out_and_left_out():
    report = load("Nom;PV;PM\nGuilde;;\nAude;1;1")
    assert "Row 2. This row has only a name" in str(report.warnings[0])
    assert [one.name for one in report.new] == ["Aude"]


def test_a_template_filled_with_names_alone_is_imported():
    assert [one.name for one in load("Nom;PV;PM\nAude;;\nBasile;;").new] == ["Aude", "Basile"]


def test_a_table_that_runs_sideways_is_refused():
    assert "runs sideways" in str(attempt("Nom;Lila;Bob\nNiveau;3;4\nPV;100;120").errors[0])


def test_a_number_may_carry_its_unit():
    load("Nom;Niv.;PV;PM\nAude;Niv. 3;87/121 PV;12PM")
    assert (sheet("Aude").level, sheet("Aude").hp, sheet("Aude").max_hp, sheet("Aude").mp) == (3, 87, 121, 12)


def test_an_unknown_header_gets_no_far_fetched_hint():
    warnings = attempt("Nom;Or;Nivaeu\nAude;5;1").warnings
    assert ["Did you mean" in str(warning) for warning in warnings] == [False, True]


@pytest.mark.parametrize(
    ("kind", "content"),
    [("paliers-spells", "Sort;Coût;Dégâts\nBrume;5;2d6"), ("paliers-items", "Objet;Soins\nBrume;12")],
)
def test_a_catalogue_names_column_may_be_headed_by_what_it_names(kind, content):
    assert [one.name for one in load(content, kind).new] == ["Brume"]


def test_a_total_or_a_divider_is_no_character():
    report = load("Nom;PV;PM\nAude;1;1\n-----;;\nTOTAL :;1;1\n-----;;\nTotal :;2;2")
    assert [one.name for one in report.new] == ["Aude"]
    assert [warning.row for warning in report.warnings] == [3, 4, 5, 6]


def test_rarity_caps_hold_but_a_rare_item_can_change_hands():
    PaliersEnchantment.objects.filter(bonus=7).update(cap=1)
    assert "Row 3. Too many items" in errors("Nom;Arme\nAude;Dague +7\nBasile;Dague +7")
    load("Nom;Arme\nAude;Dague\nBasile;Dague +7")
    load("Nom;Arme\nAude;Dague +7\nBasile;Dague")
    assert held("weapon", "Aude") == [("Dague", 1, 7)]


def test_a_spare_grimoire_keeps_its_spells_when_the_bag_changes():
    load("Nom;Sac\nÉloïse;Grimoire général (palier 2)")
    spell = PaliersSpell.objects.first()
    sheet().possessions.get(slot="bag").spells.add(spell)
    load("Nom;Sac\nÉloïse;Grimoire général P2, Potion")
    assert sheet().possessions.get(slot="bag", tier=2).spells.get() == spell


def test_a_monster_has_one_number_a_gauge_and_free_dice():
    load("Monstre;PV;Attaque;Dégâts\nVouivre;30;Crocs;3D4 + 3", "paliers-monsters")
    wyvern = sheet("Vouivre")
    assert (wyvern.character.is_monster, wyvern.hp, wyvern.max_hp, wyvern.natural_dice) == (
        True,
        30,
        30,
        "3d4+3",
    )
    assert "free dice or a weapon, not both" in errors(
        "Nom;Arme;Dés libres\nVouivre;Dague;2d6", "paliers-monsters"
    )


def test_a_memtis_sheet():
    text = (
        "Nom;FOR;PV;Arme;Maîtrises;Sac\nÉloïse;12;18/25;épée;Épées +10, dagues: 5;Dague, Potion de soins x2"
    )
    load(text, "memtis-characters")
    assert (sheet().strength, sheet().hp, sheet().max_hp) == (12, 18, 25)
    assert sorted(map(str, sheet().masteries.all())) == ["Dagues 5", "Épées 10"]
    assert bag() == {"Dague": 1, "Potion de soins": 2}
    assert "listed twice" in errors("Nom;Maîtrises\nÉloïse;Épées 1, Épées 2", "memtis-characters")


def test_a_kiukuni_sheet():
    load(
        "Nom;Énergie;Compétences;Colossal;Mort\nÉloïse;4/12;Épées 10 (crit 2), Dodge -5;VRAI;oui",
        "kiukuni-characters",
    )
    assert (sheet().energy, sheet().max_energy, sheet().colossal, sheet().dead, sheet().hp) == (
        4,
        12,
        True,
        True,
        0,
    )
    ratings = sheet().ratings.values_list("skill__key", "value", "critical_bonus")
    assert sorted(ratings) == [("dodge", -5, 0), ("epees", 10, 2)]


def test_sheets_that_share_a_name_cannot_be_told_apart():
    load("Nom;Niveau\nAude;2\nBasile;3")
    Character.objects.filter(name="Basile").update(name="Aude")
    assert len(load("Nom;Niveau\nAude;3\nAude;2").unchanged) == 2
    assert "the site has it several times" in errors("Nom;Niveau\nAude;4")


def test_a_row_that_merges_into_a_sample_or_a_draft_has_a_warning():
    sample_sheets("paliers", None)
    load("Nom;Niveau\nAude;1\nBasile;1")
    Character.objects.filter(name="Aude").update(approved=False)
    sample, draft = load("Nom;Niveau\nBasile;9\nbrann;9\nAude;9").warnings
    assert (sample.row, draft.row) == (3, 4)
    assert "“Brann” is a sample sheet. This row changes it" in str(sample)
    assert "“Aude” is a player's sheet that awaits approval" in str(draft)


def test_a_starter_monster_has_that_warning_until_the_forum_has_changed_it():
    assert "starter bestiary" in str(load("Nom;Niveau\nLoup;8", "paliers-monsters").warnings[0])
    assert load("Nom;Niveau\nLoup;9", "paliers-monsters").warnings == []


def test_a_new_sheet_takes_few_queries(django_assert_max_num_queries):
    rows = (f"N{number};Épée longue +2;Dague;Soin, Brasier;Potion ×3, Antidote" for number in range(20))
    with django_assert_max_num_queries(20 * 3 + 60):
        load("\n".join(["Nom;Arme;Main gauche;Sorts;Sac", *rows]))

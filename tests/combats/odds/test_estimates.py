import pytest

from combats.forms.declaration import DeclarationForm
from combats.models import Declaration
from rpgcombat.rules.commands import Open, SetGauge, SetVeil
from rpgcombat.rules.kiukuni.commands import SetGuard
from rpgcombat.rules.memtis.commands import Place
from rpgcombat.rules.paliers.commands import SetEffect
from tests.combats.table import Table, text_of

HTMX = {"HX-Request": "true"}


def picked(table, name, target, do="attack", **wanted):
    """What the declaration form would send."""
    form = DeclarationForm(None, table.scene(), table[name])
    key = next(
        key
        for key, offer in form.offers.items()
        if offer.action.do == do and all(getattr(offer.action, one) == wanted[one] for one in wanted)
    )
    aim = {f"target:{key}": table[target].id} if target else {}
    return {"round": table.state.round, "queued": len(form.declared), "action": key, **aim}


def as_player(client, table, name, fields):
    return client.post(table.link(name) + "odds/", fields, headers=HTMX)


def as_gm(client, table, name, fields):
    return client.post(table.url("odds", table[name].id), fields, headers=HTMX)


@pytest.fixture
def duel(empty_table):
    empty_table.add("Nightmare")
    empty_table.improvise("Rat", hp=1)
    return empty_table


def test_in_every_system_the_gm_gets_figures_and_a_player_only_the_chance_to_hit(sample, visit, gm):
    hero, foe = sample.state.fighters[0].name, sample.state.fighters[-1].name
    if sample.combat.system == "memtis":
        sample.decide(Place(sample[foe].id, sample[hero].position))
    blow = sample.scene().system.menu(sample.state, sample[hero])[0].do
    fields, before = picked(sample, hero, foe, blow), (sample.combat.revision, Declaration.objects.count())
    told, kept = as_gm(visit(gm), sample, hero, fields), as_player(visit(), sample, hero, fields)
    assert f"{foe} ≈" in text_of(told)
    assert "Approximate" in told.text
    assert kept.context["estimate"].chance == told.context["estimate"].chance > 0
    assert "≈" not in kept.text
    assert "This target is veiled" in kept.text
    assert (sample.combat.revision, Declaration.objects.count()) == before


def test_a_player_gets_figures_against_an_open_fighter(duel, visit):
    found = as_player(visit(), duel, "Nightmare", picked(duel, "Nightmare", "Rat")).context["estimate"]
    (row,) = found.rows
    assert (row.name, row.amount, found.chance) == ("Rat", "0.9", 92)
    assert abs(int(row.fates[0].removesuffix("% to fell")) - found.chance) <= 2  # any hit fells it


def test_a_gm_on_a_player_s_page_gets_the_player_s_view(table, visit, gm):
    assert "≈" not in as_player(visit(gm), table, "Brann", picked(table, "Brann", "Loup A")).text


def test_a_spell_on_a_side_tells_a_player_nothing_of_its_veiled_fighters(table, visit, gm):
    spell = next(key for key, one in table["Éléonore"].profile.spells.items() if one.area and one.damage)
    table.decide(SetVeil(table["Loup A"].id, False))
    table.decide(SetEffect(table["Loup B"].id, "trouble"))
    table.decide(SetEffect(table["Loup C"].id, "trouble"))
    fields = picked(table, "Éléonore", "Loup A", "cast", spell=spell)
    told, known = as_player(visit(), table, "Éléonore", fields), as_gm(visit(gm), table, "Éléonore", fields)
    table.decide(SetGauge(table["Loup C"].id, "hp", 1))
    assert as_player(visit(), table, "Éléonore", fields).text == told.text
    assert as_gm(visit(gm), table, "Éléonore", fields).text != known.text
    assert ["Loup B" in response.text for response in (told, known)] == [False, True]


def test_healing_is_shown_as_such(duel, visit):
    duel.decide(SetGauge(1, "hp", duel["Nightmare"].profile.max_hp - 3))
    item = next(key for key, one in duel["Nightmare"].profile.items.items() if one.heal)
    fields = picked(duel, "Nightmare", "Nightmare", "use", item=item)
    assert "≈ 3.0 HP healed" in text_of(as_player(visit(), duel, "Nightmare", fields))


@pytest.mark.parametrize(("do", "wanted"), [("attack", {"finish": True}), ("aid", {})])
def test_the_odds_of_an_action_on_the_dying_tell_their_fate(gm, visit, do, wanted):
    table = Table(gm, "memtis")
    table.improvise("Aude", side="Aventuriers")
    for name in ("Rat", "Loup"):
        table.improvise(name)
    table.decide(Open())
    table.decide(SetGauge(table["Rat"].id, "hp", -4))
    told = text_of(as_gm(visit(gm), table, "Aude", picked(table, "Aude", "Rat", do, **wanted)))
    assert "% to kill" in told
    assert "to fell" not in told


@pytest.fixture
def ford(gm):
    """Kiùkuni. Of equal PA, they play in this order."""
    table = Table(gm, "kiukuni")
    table.improvise("Garde")
    table.improvise("Aude", side="Aventuriers")
    table.improvise("Chef")
    table.decide(Open())
    return table


def test_a_chance_that_waits_for_the_gm_s_penalty_is_not_called_exact(ford, visit, gm):
    fields = picked(ford, "Aude", "Chef")
    aim = {"part": "tête", "why": "Pour l’assommer"}
    plain, aimed = (text_of(as_gm(visit(gm), ford, "Aude", fields | more)) for more in ({}, aim))
    assert plain.startswith("Exact chance of success: 70%")
    assert aimed.startswith("Chance of success, for now: 70% The GM's penalty for aiming is still to come.")
    unfinished = as_gm(visit(gm), ford, "Aude", fields | {"part": "tête"})
    assert text_of(unfinished) == "Why: This field is required."


def test_a_guard_who_plays_first_is_named_but_not_counted(ford, visit, gm):
    ford.decide(SetGuard(ford["Garde"].id, ford["Chef"].id))
    ford.declare("Aude", "attack", "Chef")
    told = as_gm(visit(gm), ford, "Aude", picked(ford, "Aude", "Chef"))
    dashboard = text_of(visit(gm).get(ford.url("dashboard")))
    assert [row.name for row in told.context["estimate"].rows] == ["Chef"]
    for text in (text_of(told), dashboard):
        assert "Garde plays first, and steps in only by guarding again" in text
        assert "Garde steps in" not in text


def test_results_held_back_do_not_show_in_the_odds(duel, visit):
    fields = picked(duel, "Nightmare", "Rat")
    duel.configure(hold_back=True)
    duel.declare("Nightmare", "attack", "Rat")
    duel.resolve()
    assert text_of(as_player(visit(), duel, "Nightmare", fields)).startswith("The GM is writing")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"target:attack": ""}, "Choose a target."),
        ({"target:attack": "9" * 50}, "Choose a target."),
        ({"target:attack": "1"}, "One cannot attack oneself."),
        ({"action": "dance"}, "Choose one of these actions."),
        ({"action": "free"}, "This action has no target"),
        ({"round": "7"}, "has changed meanwhile"),
        ({"round": "\0"}, "has changed meanwhile"),
        ({"drop": "0"}, "has changed meanwhile"),
    ],
)
def test_a_choice_that_cannot_be_estimated_says_why(duel, visit, changes, reason):
    assert reason in text_of(
        as_player(visit(), duel, "Nightmare", picked(duel, "Nightmare", "Rat") | changes)
    )


def test_without_javascript_the_odds_are_a_page(duel, visit):
    response = visit(language="fr").post(duel.link("Nightmare") + "odds/", picked(duel, "Nightmare", "Rat"))
    assert "Retour à la déclaration" in response.text
    assert "≈ 0,9" in text_of(response)


def test_only_its_gm_or_the_holder_of_a_link_may_ask(duel, visit, gm, other_gm, player):
    fields = picked(duel, "Nightmare", "Rat")
    members = (gm, other_gm, player, None)
    assert [as_gm(visit(one), duel, "Nightmare", fields).status_code for one in members] == [
        200,
        403,
        403,
        403,
    ]
    assert as_player(visit(), duel, "Rat", fields).status_code == 404
    assert visit(gm).post(duel.url("odds", 99), fields).status_code == 404

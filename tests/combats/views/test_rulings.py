"""A ruling in one dialog (C9)."""

import pytest

from combats.audiences import log
from combats.narration.lines import plain
from combats.records.checking import check
from combats.records.summary import summary
from rpgcombat.rules import commands
from tests.combats.exports import export
from tests.combats.table import Table, text_of

HTMX = {"HX-Request": "true"}


def stopped(table, text="Je fais tomber le lustre sur Loup B"):
    table.declare("Nightmare", "free", text=text)
    table.resolve(whole_round=False)
    return table


def last_lines(table, gm=True):
    scene = table.scene(gm)
    return log.lines_of(scene, scene.step)


@pytest.fixture(params=["paliers", "kiukuni", "memtis", "custom"])
def anywhere(request, gm):
    """A hero has tried something, against a veiled ogre that waits."""
    table = Table(gm, request.param)
    table.improvise("Héros", side="Aventuriers")
    table.improvise("Ogre", hp=4321, visibility="veiled")
    if not table.state.opened:
        table.decide(commands.Open())
    table.declare("Héros", "free", text="Un croche-pied")
    table.declare("Ogre", "wait")
    while not table.state.question:
        table.resolve(whole_round=False)
    return table


def test_a_roll_damage_and_a_sentence_make_one_beat_in_every_system(anywhere, gm, visit):
    table, browser = anywhere, visit(gm)
    form = browser.get(table.url("answer"), headers=HTMX).context["form"]
    assert form.initial["targets"] == [table["Ogre"].id]
    steps = table.combat.steps.count()
    typed = {"dice": "1d20", "damage": "2d6+40", "text": "Il tombe.", **form.initial}
    assert table.post(browser, "answer", **typed).status_code == 204

    lost = 4321 - table["Ogre"].hp
    lines = last_lines(table, gm=False)
    assert [line.tone for line in lines[:3]] == ["follows", "follows", "story"]
    assert plain(lines[1].sentence).startswith(f"Ogre: −{lost}\u00a0")
    assert table.combat.steps.count() == steps + 1
    assert log.interventions(table.scene()).changes == 0
    assert [(one.dealt, one.taken) for one in summary(table.scene(gm=False)).records] == [
        (lost, 0),
        (0, lost),
    ]
    table.end()
    assert check(export(table.scene(gm=False))).faults == []


def test_every_effect_that_the_dialog_offers_can_be_put_on(anywhere, gm, visit):
    table, browser = anywhere, visit(gm)
    _nothing, *offered = (
        browser.get(table.url("answer"), headers=HTMX).context["form"].fields["put_on"].choices
    )
    assert offered
    for key, _name in offered:
        assert table.post(browser, "answer", targets=2, put_on=key, text="Soit.").status_code == 204
        assert [line.tone for line in last_lines(table)[:2]] == ["follows", "story"]
        table.undo()


def test_a_veil_covers_armour_and_what_healing_was_missing(anywhere, gm, visit):
    table, browser = anywhere, visit(gm)
    table.decide(commands.SetGauge(2, table.scene().system.gauges(table["Ogre"])[0].key, 4304))
    table.post(browser, "answer", targets=2, healing="50", text="Soit.")
    assert plain(last_lines(table)[0].sentence).startswith("Ogre: +17")
    public = last_lines(table, gm=False)[0]
    assert (plain(public.sentence)[:-4], public.working) == ("Ogre: up to +50", [])
    table.undo()
    for kind in table.scene().system.protections(table.state):
        table.post(browser, "answer", targets=2, damage="50", protection=kind, text="Soit.")
        assert " ?" in plain(last_lines(table, gm=False)[0].working[1])
        table.undo()


def test_resolving_opens_the_dialog_only_when_the_round_stops(table, gm, visit):
    browser = visit(gm)
    assert "Opens-Dialog" not in table.post(browser, "resolve")
    table.declare("Nightmare", "free", text="Je crie")
    assert table.post(browser, "resolve")["Opens-Dialog"] == table.url("answer")


def test_a_roll_is_logged_at_once_keeps_what_was_typed_and_is_undone_with_its_ruling(table, gm, visit):
    browser, before = visit(gm), stopped(table).log()
    rolled = table.post(browser, "answer", roll=1, dice="1d100", damage="2d", targets=[4, 6], text="Crac")
    told = table.log(gm=False)[-1]
    assert told.startswith("Roll of 1d100: ")
    assert told.replace("[", "").replace("]", "") in text_of(rolled)
    form = rolled.context["form"]
    assert [form[name].value() for name in ("dice", "damage", "targets")] == [None, "2d", ["4", "6"]]

    table.post(browser, "answer", damage="5", targets=[4, 6], text="Crac")
    table.post(browser, "undo")
    assert table.log()[:-1] == before
    table.post(browser, "answer", dice="1d100", text="Autrement")
    assert table.log()[len(before) + 1] == told


def test_armour_counts_only_if_asked(table, gm, visit):
    browser, brann = visit(gm), stopped(table)["Brann"]
    table.post(browser, "answer", targets=brann.id, damage="20", text="Aïe")
    assert plain(last_lines(table)[0].sentence) == "Brann: −20\u00a0HP."
    table.undo()
    table.post(browser, "answer", targets=brann.id, damage="20", protection="armour", text="Aïe")
    hurt = table.scene().history.events(table.scene().step)[1]
    assert 0 < hurt.stopped.amount == 20 - hurt.amount


def test_an_effect_is_dropped_for_whoever_the_damage_fells(table, gm, visit):
    stopped(table).decide(commands.SetGauge(4, "hp", 1))
    typed = {"targets": [4, 5], "damage": "2", "put_on": "stop", "text": "Crac"}
    assert table.post(visit(gm), "answer", **typed).status_code == 204
    assert [plain(line.sentence) for line in last_lines(table)[:4]] == [
        "Loup A: −2\u00a0HP. Loup A is KO.",
        "Loup B: −2\u00a0HP.",
        "Loup B is now under Stop.",
        "Crac",
    ]


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"damage": "beaucoup"}, "damage"),
        ({"damage": "3", "healing": "3"}, "healing"),
        ({"damage": "3", "targets": []}, "targets"),
        ({"damage": "3", "targets": 4}, "targets"),
        ({"damage": "3", "targets": 99}, "targets"),
        ({"dice": "12"}, "dice"),
        ({"roll": "1"}, "dice"),
        ({"duration": "2"}, "put_on"),
        ({"put_on": "stone", "duration": "2", "damage": "1d6"}, "put_on"),
        ({"text": ""}, "text"),
    ],
)
def test_a_mistake_shows_beside_its_cause_and_rolls_nothing(table, gm, visit, typed, field):
    stopped(table).decide(commands.SetGauge(4, "hp", 0))
    steps = table.combat.steps.count()
    response = table.post(visit(gm), "answer", **{"targets": 5, "text": "Crac", **typed})
    assert (response.status_code, list(response.context["form"].errors)) == (422, [field])
    assert table.combat.steps.count() == steps


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("Je renverse loup b et Loup C", [5, 6]),
        ("Je relève Eleonore", [2]),
        ("Je crie", [4]),
        ("J'effraie les loups", [4, 5, 6]),
        ("Je pousse le loup qui mord Brann", [4]),
        ("Le loup approche. Je pousse le Loup C", [6]),
    ],
)
def test_the_targets_offered_are_those_that_the_player_names(table, gm, visit, text, targets):
    response = visit(gm).get(stopped(table, text).url("answer"), headers=HTMX)
    assert response.context["form"].initial["targets"] == targets


def test_no_ruling_is_refused_for_what_its_dice_gave(table, gm, visit):
    stopped(table).decide(commands.SetGauge(4, "hp", 0))
    too_little = {"healing": "1d2-2", "put_on": "stop"}  # the fallen take no effect
    assert table.post(visit(gm), "answer", targets=4, text="Crac", **too_little).status_code == 204
    assert "/0/ruling/" in table.combat.head.dice[0][0]


def test_one_roll_for_several_targets_passes_the_check_of_the_dice(table, gm, visit):
    browser, brann = visit(gm), stopped(table)["Brann"].id
    table.decide(commands.SetVeil(brann, veiled=True))
    for _attempt in range(2):
        table.post(browser, "answer", roll=1, dice="highest(4d6; 3)")
        table.post(browser, "answer", targets=[brann, 4], damage="2d6", protection="armour", text="Crac")
        assert {die[0].split("/")[3] for die in table.combat.head.dice} == {"ruling", "armour"}
        table.post(browser, "undo")
    table.end()
    assert check(export(table.scene(gm=False))).faults == []


def test_an_enemy_named_in_part_comes_before_a_friend_named_in_full(table, gm, visit):
    table.improvise("Hydre du marais", side=table["Loup A"].side)
    stopped(table, "Je jette ma torche dans la gueule de l'hydre pour sauver Brann")
    form = visit(gm).get(table.url("answer"), headers=HTMX).context["form"]
    assert form.initial["targets"] == [table["Hydre du marais"].id]


def test_a_yes_or_no_roll_is_shown_before_the_ruling_is_given(table, gm, visit):
    browser, hp = visit(gm), stopped(table)["Loup B"].hp
    typed = {"targets": 5, "damage": "2d6", "text": "Crac"}
    shown = table.post(browser, "answer", dice="1d20 >= 19", **typed)
    assert "your ruling is not given yet" in text_of(shown)
    assert table.log()[-1] in text_of(shown)
    assert [shown.context["form"][name].value() for name in ("dice", "damage", "text")] == [
        None,
        "2d6",
        "Crac",
    ]
    assert (table["Loup B"].hp, bool(table.state.question)) == (hp, True)
    assert table.post(browser, "answer", **typed).status_code == 204
    assert sum(line.startswith("Roll of") for line in table.log()) == 1


@pytest.mark.parametrize(("dice", "is_lone"), [("1d20", True), ("1d20+1", False), ("2d6", False)])
def test_a_lone_die_stands_in_its_sentence(table, gm, visit, dice, is_lone):
    stopped(table).post(visit(gm), "answer", dice=dice, text="Crac")
    line = last_lines(table)[0]
    assert (any(span.kind == "die" for span in line.sentence), not line.working) == (is_lone, is_lone)
    table.end()
    assert check(export(table.scene(gm=False))).faults == []


def test_an_undone_rulings_sentence_is_offered_for_that_question_only(table, gm, visit):
    def offered():
        return browser.get(table.url("answer"), headers=HTMX).context["form"]["text"].value()

    browser = visit(gm)
    assert "What comes of it (required)" in text_of(browser.get(stopped(table).url("answer")))
    for text in ("Crac", "Boum"):
        table.post(browser, "answer", roll=1, dice="1d20")
        table.post(browser, "answer", targets=5, damage="5", text=text)
        table.post(browser, "undo")
        assert offered() == text
    table.undo()
    table.declare("Nightmare", "free", text="Je crie", as_gm=True)
    table.resolve(whole_round=False)
    assert not offered()

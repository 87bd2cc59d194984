"""The status that a player's page opens on, what it says of the last round, and its answer to a press."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone, translation
from msgspec.structs import replace

from combats.audiences.fragments import panel_key
from combats.audiences.recap import _round, recap
from combats.models import Combat, Kind
from combats.narration.lines import Line, Span, fill, plain
from combats.narration.second_person import clauses, said_to
from combats.services import declaring, duels, playing, roster, timing
from rpgcombat.rules import commands
from rpgcombat.rules.state import Answer
from tests.combats.fights import SYSTEMS, duel, miss_the_deadline, play_sensibly
from tests.combats.table import Table, text_of
from tests.servers import ROOT

HTMX = {"HX-Request": "true"}


@pytest.fixture
def seen(visit):
    """The title of the status, its detail, and whether it counts down."""

    def status(table, name):
        page = visit().get(table.link(name), headers=HTMX)
        now = page.context["own"].status
        assert text_of(page).startswith(now.title)
        return now.title, now.detail, "data-left" in page.text

    return status


def told(table, name):
    found = recap(table.scene(gm=False), table[name])
    return {
        one.number: [(plain(line.sentence), plain(line.amount)) for line in (*one.lines, *one.folded)]
        for one in (*found.latest, *found.earlier)
    }


def test_the_status_follows_a_combat_that_the_gm_resolves(table, seen):
    assert seen(table, "Brann") == ("Your turn", "", True)
    table.declare("Brann", "wait")
    assert seen(table, "Brann") == ("You have declared", "Waiting for: Nightmare, Éléonore.", True)
    table.declare("Nightmare", "free", text="Je grimpe")
    table.declare("Éléonore", "wait")
    assert seen(table, "Brann") == ("You have declared", "Waiting for the GM.", False)
    table.resolve()
    assert seen(table, "Brann") == ("You have played", "Waiting for a GM's ruling.", False)
    assert seen(table, "Nightmare")[0] == "Your turn is being played"
    table.undo()
    assert seen(table, "Brann")[1] == "Waiting for the GM to play this round again."
    table.configure(hold_back=True)
    table.decide(commands.SetGauge(table["Brann"].id, "hp", 0))
    assert seen(table, "Brann")[::2] == ("The GM is writing", False)
    table.configure(hold_back=False)
    assert seen(table, "Brann")[0] == "You are down"
    table.decide(commands.Remove(table["Éléonore"].id))
    assert seen(table, "Éléonore") == ("You have left the fight", "", False)
    table.decide(commands.Several(tuple(commands.SetGauge(wolf, "hp", 0) for wolf in (4, 5, 6))))
    assert seen(table, "Nightmare")[0] == "The fight is decided"
    table.end()
    assert seen(table, "Brann") == ("You have won", "Winner: Aventuriers.", False)


def test_the_status_follows_a_duel_turn_by_turn(db, seen):
    table = duel(pace="turns")
    first, second = (one.name for one in table.state.fighters)
    assert seen(table, first) == ("Your turn", "", True)
    assert seen(table, second) == (
        "Not your turn yet",
        f"Waiting for: {first}. You can already declare.",
        True,
    )
    table.declare(first, "wait")
    assert seen(table, first) == ("You have played", f"Waiting for: {second}.", True)
    duels.forfeit(table.combat, table.by_player(second), 2)
    assert seen(table, second) == ("The combat is over", f"Winner: {first}.", False)


def test_a_pause_and_a_training_have_no_deadline(table, seen):
    table.configure(pace="declared")
    timing.pause(table.combat, table.by_gm)
    assert seen(table, "Brann") == ("Paused", "The GM has paused the combat. You can already declare.", False)
    timing.resume(table.combat, table.by_gm)
    for _ in range(2):
        miss_the_deadline(table)
    assert seen(table, "Brann")[::2] == ("Paused", False)
    Combat.objects.update(kind=Kind.TRAINING, pause="", on_the_clock=False)
    assert seen(table, "Brann") == ("Your turn", "", False)


@pytest.mark.parametrize(
    ("minutes", "words"),
    [
        (4400, "Encore 3 jours"),
        (90, "Encore 1 heure"),
        (5.5, "Encore 5 minutes"),
        (-1, "Date limite dépassée"),
    ],
)
def test_the_time_left_is_rounded_down(table, visit, minutes, words):
    Combat.objects.update(deadline=timezone.now() + timedelta(minutes=minutes))
    page = text_of(visit(language="fr").get(table.link("Brann"), headers=HTMX))
    assert page.startswith("C’est à vous · tour 1")
    assert words in page


def test_a_waiting_players_panel_follows_the_others_but_a_choosing_ones_does_not(table):
    def keys():
        return [panel_key(table.scene(gm=False), table[name].id) for name in ("Brann", "Nightmare")]

    table.declare("Brann", "wait")
    waiting, choosing = keys()
    table.declare("Éléonore", "wait")
    assert (keys()[0] == waiting, keys()[1] == choosing) == (False, True)


def test_a_defence_waits_while_the_gm_has_paused(gm, visit, seen):
    table = Table(gm, "memtis")
    for name in ("Aude", "Basile"):
        table.improvise(name, side="Héros", for_player=True)
    profile = replace(table["Aude"].profile, overrides={"physical_precision": 100})
    roster.add(table.combat, table.by_gm, [roster.Recruit("Loup", "Meute", profile)])
    table.configure(pace="declared")
    table.decide(commands.Open())
    declaring.set_stance(table.combat, table.by_gm, 1, "ask")
    table.declare("Loup", target="Aude")
    for name in ("Aude", "Basile"):
        table.declare(name, "wait")
    assert seen(table, "Aude") == ("A defence to choose", "", True)
    assert seen(table, "Basile")[:2] == (
        "You can step in",
        "The blow is aimed at Aude, so you do not have to answer.",
    )

    timing.pause(table.combat, table.by_gm)
    assert seen(table, "Aude") == ("Paused", declaring.why_paused(table.combat), False)
    buttons = re.findall(r'<button[^>]*name="choice"[^>]*>', visit().get(table.link("Aude")).text)
    assert {"disabled" in button for button in buttons} == {True}
    answer = {"step": table.combat.head.number, "choice": table.scene().system.choices(table.state)[0].key}
    assert visit().post(table.link("Aude") + "answer/", answer, headers=HTMX).status_code == 422
    timing.resume(table.combat, table.by_gm)
    assert "has been played" in visit().post(table.link("Aude") + "answer/", answer, headers=HTMX).text


def test_a_round_waits_until_a_player_with_room_says_that_is_all(db, visit, seen):
    table = duel("memtis")
    name = table.state.fighters[0].name
    page = visit().get(table.link(name))
    attack = next(one for one in page.context["panel"].actions if one.targets and not one.refused)
    fields = {
        "round": 1,
        "queued": 0,
        "action": attack.value,
        f"target:{attack.value}": attack.targets[0].value,
    }
    page = visit().post(table.link(name), fields, headers=HTMX)
    assert 'id="finish"' in page.text.split('id="bar"')[1]
    assert seen(table, name)[0] == "Still your turn"
    visit().post(table.link(name), {"round": 1, "queued": 1, "finish": "on"})
    assert seen(table, name)[0] == "You have declared"


@pytest.mark.parametrize("headers", [HTMX, {}], ids=["htmx", "no script"])
def test_a_declaration_is_confirmed_even_if_it_has_played_the_round(db, visit, headers):
    table = duel()
    first, second = (table.link(one.name) for one in table.state.fighters)

    def press(link, **fields):
        fields = {"round": 1, "queued": 0, "action": "wait", **fields}
        return text_of(visit().post(link, fields, headers=headers, follow=True))

    assert "Noted for round 1: Wait." in press(first)
    assert "Your declaration is withdrawn." in press(first, queued=1, drop=0)
    press(first)
    assert "Noted: Wait. Round 1 has been played." in press(second)
    late = press(first)
    assert "Nothing was declared" in late
    assert "Noted" not in late


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_amounts_told_add_up_to_the_damage_taken_and_dealt(gm, system, language):
    table = Table(gm, system)
    for sheet in table.cast()[0][:2]:
        table.add(sheet.name, side=f"Clan {sheet.name}")
    table.configure(pace="declared")
    if table.scene().system.announces_order_in(table.state):
        table.decide(commands.Open())
    name, rounds = table.state.fighters[0].name, {}
    for number in (1, 2, 3):
        while (scene := table.scene()).state.round == number and not scene.state.ended:
            if scene.state.question:
                miss_the_deadline(table)
            else:
                play_sensibly(table, scene.awaited.holding_up[0])
        with translation.override(language):
            rounds |= told(table, name)
    lines = [line for lines in rounds.values() for line in lines]
    blows = [
        one for step in table.combat.steps.all() for one in scene.presenter.blows(scene.history.events(step))
    ]
    losses = re.findall(r"−(\d+)\u00a0(?:HP|PV)", " ".join(" ".join(line) for line in lines))
    assert sum(map(int, losses)) == sum(one.amount for one in blows if 1 in (one.actor, one.target)) > 0
    assert [text for text, _amount in lines if name in text] == []  # it says "you"
    assert [text for text, _amount in lines if re.search(r"^(Init|Ord)|[:,.]\s*$|[:,]\s*\.", text)] == []


def test_the_second_person_lists_only_clauses_that_a_narrator_says():
    narrators = " ".join(path.read_text() for path in (ROOT / "combats").rglob("narrator.py"))
    assert [clause for clause in clauses() if f'"{clause}"' not in narrators] == []


@pytest.mark.parametrize(
    ("template", "said"),
    [
        ("{me} touche {foe}\u00a0: {amount}.", "Vous touchez {Loup}. Brann\u00a0: −3."),
        (
            "{foe} attaque {me}. {me} rate sa parade\u00a0: {amount}.",
            "{Loup}. Brann vous attaque. Vous ratez votre parade\u00a0: −3.",
        ),
        ("{foe} attaque {me}. {me} meurt.", "{Loup}. Brann attaque Brann. Brann meurt."),
    ],
)
def test_a_line_is_put_in_the_second_person_whole_or_not_at_all(template, said):
    parts = {"me": Span("name", "Brann"), "foe": Span("name", "{Loup}. Brann"), "amount": Span("harm", "−3")}
    with translation.override("fr"):
        assert plain(said_to(parts["me"], fill(template, **parts))) == said


def test_only_what_names_the_fighter_is_told_and_only_once_it_is_published(table):
    assert told(table, "Brann") == {}
    table.declare("Brann", target="Loup A")
    table.declare("Nightmare", target="Loup B")
    table.configure(hold_back=True)
    table.resolve()
    assert told(table, "Brann") == {}
    table.configure(hold_back=False)
    [lines] = told(table, "Brann").values()
    assert lines[0][0] == "You hit Loup A"
    assert re.fullmatch(r"−\d+\u00a0HP", lines[0][1])
    assert all("you" in sentence.lower() for sentence, _amount in lines)
    table.decide(commands.Rename(table["Brann"].id, "Gauvain"))
    assert told(table, "Gauvain")[1] == lines
    table.undo(2)
    assert told(table, "Brann") == {}


def test_a_ruling_is_told_with_the_action_that_asked_for_it(table):
    table.declare("Brann", "free", text="Je grimpe")
    table.resolve()
    playing.answer(table.combat, table.by_gm, Answer(text="La branche cède."))
    assert told(table, "Brann")[1][:2] == [("You declare: “Je grimpe”", ""), ("La branche cède.", "")]
    assert "branche" not in str(told(table, "Éléonore"))


def test_what_has_happened_since_the_player_last_played_is_told(db):
    table = duel(pace="turns")
    first, second = (one.name for one in table.state.fighters)
    table.declare(first, "wait")
    assert told(table, second).keys() <= {1}
    table.declare(second, "wait")
    table.declare(second, target=first)  # the lead has changed
    assert [lines[-1][0].split()[0] for lines in told(table, first).values()] == [second, "You"]
    miss_the_deadline(table)
    miss_the_deadline(table)
    table.declare(second, "wait")
    assert (list(told(table, first)), list(told(table, second))) == ([3, 2, 1], [3])


def test_missed_rounds_are_folded_beside_the_health_that_they_cost(db, visit):
    table = duel(absence="tactics")
    absent, present = table.state.fighters
    while table[absent.name].hp == absent.hp or table.state.round < 3:
        play_sensibly(table, present.id)
        miss_the_deadline(table)
    lost, last = absent.hp - table[absent.name].hp, table.state.round
    table.declare(present.name, "wait")
    miss_the_deadline(table)
    page = visit().get(table.link(absent.name), headers=HTMX)
    shown, folded = page.text.split('id="earlier"')
    assert re.findall(r"In round (\d)", shown) == [str(last)]
    assert re.findall(r"In round (\d)", folded) == [str(number) for number in range(last - 1, 0, -1)]
    assert plain(page.context["own"].recap.lost_earlier) == f"−{lost}\u00a0HP"
    assert "You declared nothing, so you follow the proposed tactics" in shown


def test_a_long_round_folds_only_what_others_did_in_vain():
    me, foe = Span("name", "Brann"), Span("name", "Loup")
    script = [
        *[("{foe} misses {me}.", "")] * 4,
        ("{foe} attacks {me}.", ""),
        ("{me} fails to parry: {loss}.", "follows"),
        ("{me} misses {foe}.", ""),
        ("Sleep: {me} loses this turn.", ""),
    ]
    parts = {"me": me, "foe": foe, "loss": Span("harm", "−3\u00a0HP")}
    found = _round(1, [(me, Line(1, fill(text, **parts), tone)) for text, tone in script], under_way=False)
    assert [plain(line.sentence) for line in found.lines] == [
        "Loup attacks you",
        "You fail to parry",
        "You miss Loup",
        "You lose this turn: Sleep",
    ]
    assert [plain(line.sentence) for line in found.folded] == ["Loup misses you"] * 4


@pytest.mark.parametrize("language", ["en", "fr"])
def test_each_clause_is_rewritten_to_its_own_wording(language):
    me = Span("name", "Brann")
    with translation.override(language):
        for clause, wordings in clauses().items():
            for wording in wordings:
                names = re.findall(r"{(\w+)}", clause)
                parts = {one: Span("name", one) if f"{{{one}}}" in wording else me for one in names}
                assert plain(said_to(me, fill(clause, **parts))) == plain(fill(wording, **parts))


def test_a_player_who_gives_up_is_told_so(db):
    table = duel()
    name = table.state.fighters[0].name
    duels.forfeit(table.combat, table.by_player(name), 1)
    assert told(table, name) == {1: [("You give up", "")]}


@pytest.mark.parametrize("kind", Kind)
def test_a_line_for_the_post_is_offered_only_where_a_gm_reads_posts(table, visit, kind):
    Combat.objects.update(kind=kind)
    assert ('id="own-line"' in visit().get(table.link("Brann")).text) == (kind == Kind.RUN)


def test_after_a_first_action_the_status_offers_the_second(db, seen):
    table = duel("kiukuni", pace="turns")
    [first] = table.scene().awaited.holding_up
    wait = table.scene().system.propose(table.state, table.state.fighter(first)).actions[:1]
    name = table.state.fighter(first).name
    declaring.declare(table.combat, table.by_player(name), first, 1, wait, unfinished=True)
    assert seen(table, name)[1].endswith("You can already declare your second action.")

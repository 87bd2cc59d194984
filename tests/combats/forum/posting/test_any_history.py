"""Whatever the GMs do, someone who reads only the forum ends up with the log that is in force."""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from combats.audiences import log
from combats.audiences.scene import Scene
from combats.narration.lines import plain
from combats.services import playing
from combats.services.locked import DeclinedError
from combats.services.undoing import reach
from rpgcombat.rules.commands import Narrate, Open, SetGauge
from rpgcombat.rules.state import Answer
from tests.combats.records.fights import SYSTEMS, play, sample_fight

from .desk import Preview, bare

RETRACTED = re.compile(r"This no longer counts(?: either)?:\n(.*?)\n\n", re.S)


def act(table, chance, serial):
    scene = table.scene()
    with suppress(DeclinedError):
        match chance.choice(["round", "round", "turn", "narrate", "gauge", "join", "undo", "undo", "hold"]):
            case "round" | "turn" if scene.state.question:
                choices = scene.system.choices(scene.state)
                playing.answer(table.combat, table.by_gm, Answer(choice=choices[0].key if choices else ""))
            case "round" | "turn" if scene.system.announces_order and not scene.state.opened:
                table.decide(Open())
            case "round":
                play(table)
            case "turn":
                table.resolve(whole_round=False)
            case "narrate":
                table.decide(Narrate(f"Story {serial}."))
            case "gauge":
                table.decide(SetGauge(1, "hp", chance.randint(5, 12)))
            case "join":
                table.improvise(f"Rat{serial}")
            case "undo" if steps := [one for one in reach(scene.step) if one.number > 1]:
                table.undo(chance.randint(1, len(steps)))
            case "hold":
                table.configure(co_gms=table.combat.co_gms.all(), hold_back=not scene.combat.hold_back)


def sentences(scene, steps):
    """As players read them in the log."""
    lines = (line for step in steps if step.number > 1 for line in log.lines_of(scene, step))
    return [bare(plain(line.sentence)) for line in lines]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(2))
def test_each_step_in_force_is_told_once_and_each_told_step_that_is_undone_is_corrected(
    forum, visit, gm, other_gm, system, seed
):
    chance, table = random.Random(seed), sample_fight(gm, system)
    table.configure(co_gms=[other_gm])
    browsers = [visit(gm), visit(other_gm)]
    copies = [Preview(browsers[0], table, kind="opening").copy()]
    known = {step: [] for step in table.combat.steps.all()}  # what the forum believes, and in which words

    for serial in range(40):
        act(table, chance, serial)
        if serial == 39:
            table.end()
        chance.choice(copies).copy()  # a receipt sent again
        shown = Preview(chance.choice(browsers), table)
        if serial < 39 and chance.random() < 0.6:
            continue  # only a preview
        scene = Scene(table.combat, gm=False, step=table.combat.head)
        in_force = log.steps_in_force(scene, 1, scene.state.round)
        new = [step for step in in_force if step not in known]
        void = [step for step in known if step not in in_force]
        assert bool(shown.receipt) == bool(new or void)
        if shown.receipt:
            check(shown.text, scene, new, {step: known.pop(step) for step in void}, known)
            known |= {step: sentences(scene, [step]) for step in new}
            copies.append(shown.copy())


def check(post, scene, new, void, standing):
    quoted = "\n".join(RETRACTED.findall(post))
    named = {int(number) for number in re.findall(r"The results of round (\d+) no longer count", post)}
    assert ("The combat goes back to" in post) == bool(quoted or named) == bool(void)
    assert named <= {step.round for step in void}
    for step, words in void.items():
        turn = step.kind in ("round", "play")
        assert (turn and step.round in named) or all(one in quoted for one in words)

    rows = Counter(re.sub("^(GM's decision · |↳ )", "", row) for row in RETRACTED.sub("", post).splitlines())
    expected = Counter(sentences(scene, new))
    for sentence in {*expected, *(one for words in (*standing.values(), *void.values()) for one in words)}:
        assert rows[sentence] == expected[sentence], sentence

    if not scene.state.ended:
        finished = [step.round for step in new if step.round_after > step.round]
        under_way = "correction" if void else f"round {scene.state.round} under way"
        assert post.endswith(f"· {f'end of round {finished[-1]}' if finished else under_way} ⚔")

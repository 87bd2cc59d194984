"""A reader can redo the working of any fight, and learns no veiled figure from it."""

import random
import re
from fractions import Fraction
from functools import cache

import pytest
from django.utils import translation
from msgspec.structs import replace

from combats.narration.amounts import set_apart
from combats.narration.lines import Span, fill, plain
from combats.systems.registry import presenter_for
from rpgcombat.rules import commands
from rpgcombat.rules.events import Modifier
from rpgcombat.rules.kiukuni import events as kiukuni
from rpgcombat.rules.memtis import events as memtis
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.registry import KEYS, system_named
from rpgcombat.rules.rollers import SealedRoller
from rpgcombat.rules.state import Plan
from tests.rules.test_invariants import any_command, mixed_roster

NUMBER = r"−?\d+(?:\.\d+)?"
SUBTOTAL = re.compile(rf"(?P<sum>[^=]*?)(?: = |(?P<rounded>, rounded to ))(?P<total>{NUMBER})(?!\d|\.\d)")
RATE = re.compile(rf"(?P<total>{NUMBER}) \((?P<sum>{NUMBER} [^()]*)\)")
FACTOR = re.compile(rf"[^\d\[]+?(?P<ratio>(?: [×÷] {NUMBER})+)(?:(?: =|, rounded to) (?P<total>{NUMBER}))?")


@cache
def steps_of(key):
    """Each as the state before it, its events, and the state after it."""
    steps, system = [], system_named(key)
    for seed in range(40):
        rng = random.Random(seed)
        state = mixed_roster(rng, system)
        for fighter in state.fighters:
            fighter.veiled = rng.random() < 0.3
        for _ in range(12):
            command = any_command(rng, system, state)
            if rng.random() < 0.5:  # random plans land few blows
                plan = {one.id: system.propose(state, one).actions for one in state.present() if one.stands}
                command = commands.Play(Plan(plan))
            try:
                after, events = commands.execute(system, state, command, SealedRoller(str(seed)))
            except RefusedError:
                continue
            steps.append((state, events, after))
            state = after
    return steps


def told(key, events, state, *, gm):
    with translation.override("en"):
        return presenter_for(key).narrate(events, state, 1, gm=gm)


@cache
def lines_of(key, *, gm):
    return [line for _, events, state in steps_of(key) for line in told(key, events, state, gm=gm)]


def groups(line):
    return [plain(group).replace("\u00a0", " ") for group in line.working]


def worked_out(text):
    """Its dice, figures and signs, whatever they are called."""
    text = re.sub(r"\[\d+\](?: \[\d+\])*", lambda dice: str(sum(map(int, re.findall(r"\d+", dice[0])))), text)
    signs = {"−": "-", "×": "*", "÷": "/", "%": "/100", " of ": "*"}
    tokens = re.findall(r"(?<![\w.])\d+(?:\.\d+)?|(?<![A-Z])[-+−×÷%()]|(?<=%) of ", text)
    source = "".join(f"Fraction('{one}')" if one[0].isdigit() else signs.get(one, one) for one in tokens)
    return eval(source, {"Fraction": Fraction})


def without_asides(group, key):
    """A ruleset's brackets are part of its formulas. The other systems' explain the term before them."""
    return group if key == "custom" else re.sub(r" \([^()]*\)", "", group)


@pytest.mark.parametrize("key", KEYS)
def test_each_subtotal_is_true(key):
    checked = 0
    for group in (group for line in lines_of(key, gm=True) for group in groups(line)):
        found = SUBTOTAL.match(without_asides(group, key))
        is_beyond_arithmetic = key == "custom" and re.search(r"[\w.√]\(|[→<>≤≥≠≈]|threshold|\(.* = ", group)
        if found and not is_beyond_arithmetic and not (key != "custom" and FACTOR.fullmatch(group)):
            gap = abs(worked_out(found["sum"].rpartition(":")[2]) - worked_out(found["total"]))
            assert 0 < gap < 1 if found["rounded"] else gap == 0, group
            checked += 1
        if key in ("memtis", "kiukuni") and (rate := RATE.search(group)):
            assert worked_out(rate["sum"]) == worked_out(rate["total"]), group
            checked += 1
    assert checked > 50


def damage_read_from(working):
    """As a reader would: from the roll for damage, through each factor and whatever stops it."""
    earlier, damage = 0, None
    for group in (re.sub(r" \([^()]*\)", "", one) for one in working):
        said = re.search(rf"(?:=|leaving|rounded to) ({NUMBER})$", group)
        if re.match("Damage|Magic damage", group):
            earlier, damage = earlier + max(damage or 0, 0), worked_out(group.rpartition("=")[2])
        elif damage is None:
            continue
        elif factor := FACTOR.fullmatch(group):
            damage *= worked_out("1" + factor["ratio"])
            damage = damage // 1 if said else damage
        elif re.match(r"(Armour|Resistance) [\[\d−]", group):
            damage = max(damage - worked_out(group.partition(",")[0].rpartition("=")[2]), 0)
        elif group.startswith("Total"):
            earlier, damage = 0, earlier + max(damage, 0)
        elif group.startswith("The parry"):
            damage = damage * (1 - worked_out(group.partition(",")[0])) // 1
        else:
            continue
        if said and ("leaving" in group or not group.startswith(("Armour", "Resistance"))):
            assert worked_out(said[1]) == damage, working
    return None if damage is None else max(damage, 0)


@pytest.mark.parametrize("key", ["paliers", "memtis", "kiukuni"])
def test_the_groups_lead_to_the_amount(key):
    blows = [(line, damage_read_from(groups(line))) for line in lines_of(key, gm=True)]
    blows = [(line, damage) for line, damage in blows if damage is not None]
    assert len(blows) > 20
    for line, damage in blows:
        lost = [-span.change.amount for span in line.sentence if span.kind == "harm" and span.change]
        assert lost == ([damage] if damage else []), groups(line)
        assert damage or re.search("takes it all|stops it all|no damage", plain(line.sentence))


@pytest.mark.parametrize("key", ["memtis", "kiukuni", "custom"])
def test_a_sum_with_a_veiled_term_has_no_subtotal(key):
    sums = [
        side
        for line in lines_of(key, gm=False)
        for group in groups(line)
        for side in re.split(" [<>≤≥≠] |, threshold ", group)
        if "?" in side
    ]
    assert len(sums) > 20
    assert [one for one in sums if re.search(r"\?.*(=|leaving|rounded to) −?\d", one)] == []


def with_other_secrets(event, state):
    """The same dice and the same loss, from other figures behind the veil."""
    if isinstance(event, kiukuni.Struck) and event.damage and state.fighter(event.target).veiled:
        return replace(event, damage=replace(event.damage, armour=event.damage.armour + 7))
    if isinstance(event, memtis.Wounded):
        veiled = {"bonus": event.actor, "protection": event.target}
        other = {name: (Modifier("passive", 7),) for name, one in veiled.items() if state.fighter(one).veiled}
        parts = (replace(part, **other, total=part.total + 7 * bool(other)) for part in event.parts)
        return replace(event, parts=tuple(parts))
    return event


@pytest.mark.parametrize("key", ["memtis", "kiukuni"])
def test_what_players_read_of_a_blow_does_not_depend_on_veiled_figures(key):
    changed = 0
    for _, events, state in steps_of(key):
        others = [with_other_secrets(event, state) for event in events]
        if others != list(events):
            changed += 1
            assert told(key, others, state, gm=False) == told(key, events, state, gm=False)
    assert changed > 5


@pytest.mark.parametrize("key", KEYS)
def test_changes_add_up_to_what_became_of_the_health_of_those_who_stand(key):
    checked, system = 0, system_named(key)
    for before, events, after in steps_of(key):
        changes = [change for line in told(key, events, after, gm=True) for change in line.changes]
        for old, new in zip(before.fighters, after.fighters, strict=False):
            health = system.gauges(new)[0].key
            own = [one.amount for one in changes if (one.fighter, one.gauge) == (old.id, health)]
            if own and old.stands and new.stands and old.hp + sum(min(one, 0) for one in own) > 0:
                assert old.hp + sum(own) == new.hp
                checked += 1
    assert checked > 20


@pytest.mark.parametrize("key", KEYS)
def test_of_a_veiled_fighter_players_get_no_change_that_the_sentence_does_not_give(key):
    seen = 0
    for _, events, state in steps_of(key):
        for line in told(key, events, state, gm=False):
            for change in (one for one in line.changes if state.fighter(one.fighter).veiled):
                seen += 1
                assert change.up_to == (change.amount > 0)
                assert f"{abs(change.amount)}\u00a0" in " ".join(map(plain, [line.sentence, *line.working]))
    assert seen


@pytest.mark.parametrize(
    ("sentence", "rest", "amounts"),
    [
        ("{a} hits {b}: {loss}. {b} is KO.", "A hits B. B is KO.", 1),
        ("{b}: {loss}.", "B", 1),
        ("{b}: {loss}. {b} is KO.", "B is KO.", 1),
        ("{a} attacks {b}: hit! {loss}. {loss}.", "A attacks B: hit!", 2),
        ("{a} attacks {b}: fumble. {a}: {loss}.", "A attacks B: fumble. A: −5\u00a0HP.", 0),
        ("{a} misses {b}.", "A misses B.", 0),
    ],
)
def test_an_amount_is_set_apart_unless_it_needs_its_name(sentence, rest, amounts):
    loss = Span("harm", "−5\u00a0HP")
    left, apart = set_apart(fill(sentence, a=Span("name", "A"), b=Span("name", "B"), loss=loss))
    assert (plain(left), apart) == (rest, [loss] * amounts)

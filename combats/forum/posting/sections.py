"""The pieces that posts are made of. Every scene here is a public one."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from django.utils.translation import gettext as _

from rpgcombat.community.markup.document import Block, PostRow, Quote, Run, Runs, Style, row
from rpgcombat.community.styled.reading import Passage, Styled
from rpgcombat.rules.state import Fighter, Plan

from ...audiences.roster import Card, roster
from ...audiences.scene import Scene
from ...awaiting import is_decided
from ...models import PostStyle
from ...narration.lines import Kind, Line, Span, Text, fill, joined, plain, text_of
from ...narration.narrator import victory

_EMOJI = {"good": "🟩", "warn": "🟨", "bad": "🟥"}
PHASE_RULE = "━━━━━ ✦ ━━━━━"
_MARK = re.compile(r"(?i)(?<=rpgcombat)\s*[·•]")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_STYLES: dict[Kind, Style] = {
    "name": "strong",
    "harm": "harm",
    "heal": "heal",
    "magic": "magic",
    "notable": "notable",
}


def runs_of(text: Text, usual: Style = "text") -> Runs:
    return [
        Run(f"[{span.text}]" if span.kind == "die" else span.text, _STYLES.get(span.kind, usual))
        for span in text
    ]


def story(lines: Iterable[Line], title: str = "") -> Block:
    """A phase is set apart, and so is the GM's narration."""
    rows: list[PostRow] = []
    for of_a_phase, stretch in groupby(lines, lambda line: line.of_a_phase):
        rule = [row(Run(PHASE_RULE, "notable"))] if of_a_phase else []
        rows += [*rule, *_spaced(stretch), *rule]
    return Block(rows, title, role="events")


def retracted(lines: Iterable[Line], title: str) -> Block:
    """In one piece, to show where it ends."""
    return Block([one for line in lines for one in _rows_of(line)], title, role="events")


def _spaced(lines: Iterable[Line]) -> list[PostRow]:
    rows: list[PostRow] = []
    for _is_narration, stretch in groupby(lines, lambda line: line.tone == "story" and not line.of_a_phase):
        rows += [row(), *(one for line in stretch for one in _rows_of(line))]
    return rows[1:]


def _rows_of(line: Line) -> list[PostRow]:
    """Prose has its own line breaks, and no tag may span one."""
    leads = {"decision": [Run(_("GM's decision"), "notable"), Run(" · ")], "follows": [Run("↳ ")]}
    rows: list[tuple[Runs, Quote | None]] = [(leads.get(line.tone, []), None)]
    for runs, quote in (passage for span in line.sentence for passage in _passages(span, line)):
        if quote != rows[-1][1]:
            rows = [*(rows if rows != [([], None)] else []), ([], quote)]
        for run in runs:
            first, *others = _LINE_BREAK.split(run.text)
            rows[-1][0].append(run._replace(text=first))
            rows += [([run._replace(text=text)], quote) for text in others]
    *earlier, last = (PostRow([_unmarked(runs)], quote=quote) for runs, quote in rows)
    dice = [Run(" · ".join(map(plain, line.working)), "faint")] if line.working else []
    return [*earlier, replace(last, dice=dice, roller=line.face.name if line.face else "")]


def _passages(span: Span, line: Line) -> Styled:
    """The story is in italics, unless the GM has chosen which words are."""
    slants = any(run.italic for passage in span.styled for run in passage.runs)
    style: Style = "text" if line.tone != "story" else "upright" if slants else "story"
    return tuple(
        Passage(
            tuple(run._replace(style=style) for run in runs),
            quote and quote._replace(author=unmarked(quote.author)),
        )
        for runs, quote in span.styled
    ) or (Passage(tuple(runs_of([span], style))),)


def unmarked(text: str) -> str:
    """Nobody's words may pass for the line that closes one of our posts."""
    return _MARK.sub(" -", text)


def _unmarked(runs: Runs) -> Runs:
    """Even if the words change style on the way."""
    if not _MARK.search("".join(run.text for run in runs)):
        return runs
    return [run._replace(text=re.sub("[·•]", "-", run.text)) for run in runs]


def gauges(scene: Scene, look: str) -> list[Block]:
    places = scene.presenter.whereabouts(scene.state)
    return [
        Block(
            [_gauge(card, places.get(card.id, ""), look) for card in side.cards], side.name, "table", "gauges"
        )
        for side in roster(scene).sides
    ]


def _gauge(card: Card, place: str, look: str) -> PostRow:
    marks = [f"{one.value}/{one.maximum}\u00a0{one.unit}".replace("-", "−") for one in card.bars]
    marks += [card.health.text] if not card.bars or not card.stands else []
    marks += filter(None, (place, ", ".join(chip.text for chip in card.chips)))
    bars = [run for one in card.bars if one.health for run in bar(one.value, one.maximum, look)]
    return PostRow([bars, [Run(card.name, "strong")], [Run(" · ".join(marks))]])


def bar(value: int, maximum: int, look: str) -> Runs:
    """Empty only at 0, and full only at the maximum. `look` is one of `PostStyle.Gauges`."""
    if look == PostStyle.Gauges.FIGURES:
        return []
    quarters = 4 * value / maximum
    tone: Style = "good" if quarters > 2 else "warn" if quarters > 1 else "bad"
    sample = str(PostStyle.Gauges(look).label)
    filled = _EMOJI[tone] if look == PostStyle.Gauges.EMOJI else sample[0]
    full = max(len(sample) * value // maximum, int(value > 0))
    return [Run(filled * full + sample[-1] * (len(sample) - full), tone)]


def picture(url: str, round: int) -> Block:
    return Block([row(Run(_("End of round {round}").format(round=round), "image", url))], role="picture")


def seal(digest: str) -> Block:
    explained = _("This is the SHA-256 of the secret behind every die. Anyone can check them at the end.")
    return hashes([labelled(_("Sealed dice:"), digest), row(explained)])


def hashes(rows: list[PostRow]) -> Block:
    """Out of the reader's way."""
    return Block(rows, _("To check the dice"), "spoiler", "hashes")


def still_to_play(scene: Scene) -> list[Fighter]:
    """The announced order, or where there is none, the players who have not acted."""
    state = scene.state
    if scene.system.announces_order_in(scene.state):
        slots = scene.system.order(state, Plan()) if state.opened else []
        return [
            fighter for slot in slots if not slot.extra and (fighter := state.fighter(slot.fighter)).stands
        ]
    waiting = (fighter for fighter in state.standing() if fighter.id not in state.acted)
    return [fighter for fighter in waiting if scene.history.seat(fighter).for_player]


def names(fighters: Iterable[Fighter]) -> Text:
    return joined((Span("name", fighter.name) for fighter in fighters), ", ")


def next_up(scene: Scene) -> list[PostRow]:
    state = scene.state
    sides = state.standing_sides()
    if state.ended:
        return []
    if state.question:
        question = Line(state.round, text_of(Span("prose", scene.presenter.question_text(state))))
        return [*_rows_of(question), row(_("The round is waiting for an answer."))]
    if sides and is_decided(state):
        return [PostRow([runs_of(fill(victory(state), side=Span("name", sides.pop())))])]
    if not (fighters := still_to_play(scene)):
        is_for_the_gm = scene.combat.has_gm and not scene.combat.on_the_clock
        return [row(_("It is up to the GM now."))] if is_for_the_gm else []
    sentence = (
        _("Order of round {round}: {names}.")
        if scene.system.announces_order_in(scene.state)
        else _("To play in round {round}: {names}.")
    )
    return [PostRow([runs_of(fill(sentence, round=state.round, names=names(fighters)))])]


def labelled(label: str, value: str) -> PostRow:
    return row(f"{label} ", Run(value, "faint"))


def link(label: str, url: str) -> PostRow:
    return row(Run(label, url=url))

"""The editor's pages. Each shows one part of the draft: a section, or one action, defence or effect."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from django.urls import reverse
from django.utils.translation import gettext, pgettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rpgcombat.rules.custom.keys import NAMES, key_for
from rpgcombat.rules.formulas.mistakes import Mistake, Place

from .drafts import Draft, Spot
from .forms import boxes, examples, figures, lists, moves, tables, turns
from .forms.nodes import Button, Child, Node, group, hint, row

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Form = Callable[[Spot], list[Child]]


@dataclass(frozen=True)
class Paged:
    """For a section whose members each have a page."""

    about: "StrOrPromise"
    name: "StrOrPromise"
    blank: Callable[[Draft], dict[str, Any]]


@dataclass(frozen=True)
class Section:
    title: "StrOrPromise"
    roots: tuple[str, ...]
    """The document's keys that it shows. With one, its form is given that spot, and otherwise the top."""
    form: Form
    paged: Paged | None = None


def blank_action(health: str) -> dict[str, Any]:
    return {"outcomes": [{"label": gettext("Hit"), "then": [{"lose": health, "amount": "1d6"}]}]}


def _blank_defence(draft: Draft) -> dict[str, Any]:
    """It can fail, so that whatever outcomes are added, the whole blow gets through otherwise."""
    roll = pgettext("a value's name", "Roll")
    while any(key_for(roll, "values") in getattr(draft.rules, section) for section in NAMES):
        roll += "_2"
    parried = {"label": gettext("Parried"), "when": f"{roll} <= 50", "through": "50%"}
    return {
        "values": {key_for(roll, "values"): "1d100"},
        "outcomes": [parried, {"label": gettext("Too late")}],
    }


_ACTIONS = Paged(
    _("What a fighter can do on its turn. Players see the actions in this order."),
    _("New action"),
    lambda draft: blank_action(next(iter(draft.rules.gauges))),
)
_DEFENCES = Paged(
    _("How a target can answer a blow, such as a dodge or a parry."),
    _("New defence"),
    _blank_defence,
)
_EFFECTS = Paged(
    _("What lasts a few turns, such as a poison or a shield. Effects work in this order."),
    _("New effect"),
    lambda draft: {"turns": "3"},
)
SECTIONS = {
    "stats": Section(_("Stats"), ("stats",), figures.stats),
    "gauges": Section(_("Gauges"), ("gauges",), figures.gauges),
    "round": Section(pgettext_lazy("a section", "The turn"), ("round",), turns.turn),
    "actions": Section(_("Actions"), ("actions",), moves.action, _ACTIONS),
    "defences": Section(_("Defences"), ("defences",), moves.defence, _DEFENCES),
    "effects": Section(_("Effects"), ("effects",), turns.effect, _EFFECTS),
    "gear": Section(_("Equipment"), ("gear",), figures.gear),
    "tables": Section(_("Tables and dice"), ("tables", "dice"), tables.tables_and_dice),
    "examples": Section(_("Your examples"), ("examples",), examples.examples),
    "general": Section(_("Name and rounding"), ("name", "rounding"), turns.general),
}


def add_page(draft: Draft, section: str) -> Button:
    paged, at = SECTIONS[section].paged, draft.at(section)
    assert paged
    add = lists.adding(
        at, gettext("Add"), lambda: lists.new_member(at, str(paged.name), paged.blank(draft)).place
    )
    add.name = f"new.{section}"
    return add


@dataclass(frozen=True)
class Part:
    section: str
    member: str = ""
    """Its id, so that its address outlasts renaming."""

    @classmethod
    def at(cls, draft: Draft, place: Place) -> "Part":
        """The one that shows this place. A row that waits in the draft goes with its list."""
        if place[:1] == ("catalogue",) and place[1:]:
            place = ("gear" if place[1] in draft.rules.gear else "actions", place[1])
        section = next((key for key, one in SECTIONS.items() if place and place[0] in one.roots), "general")
        is_paged = SECTIONS[section].paged and place[1:]
        return cls(section, draft.ids.get(f"{section}.{place[1]}", "") if is_paged else "")

    def url(self, draft: Draft) -> str:
        return reverse("rulesets:part", args=[draft.ruleset.slug, *filter(None, [self.section, self.member])])

    def spot(self, draft: Draft) -> Spot | None:
        """None if it is gone."""
        roots = SECTIONS[self.section].roots
        if not self.member:
            return draft.at() if roots[1:] else draft.at(*roots)
        holder = draft.at(self.section)
        found = (
            one.key for one in holder.each() if draft.ids.get(f"{self.section}.{one.key}") == self.member
        )
        key = next(found, None)
        return holder.member(key, "it") if key and SECTIONS[self.section].paged else None

    def title(self, draft: Draft) -> str:
        at = self.spot(draft)
        return boxes.label_of(at) if self.member and at is not None else str(SECTIONS[self.section].title)

    def fingerprint(self, draft: Draft) -> str:
        """It changes whenever what the page shows does. An edit is taken only with the present one."""
        at = self.spot(draft)
        roots = SECTIONS[self.section].roots
        shown = (
            [at.key, at.raw] if self.member and at is not None else [draft.document.get(one) for one in roots]
        )
        return sha256(json.dumps(shown, default=str).encode()).hexdigest()[:20]

    def mistakes(self, draft: Draft) -> list[Mistake]:
        return [one for one in draft.mistakes if Part.at(draft, one.place) == self]

    def form(self, draft: Draft) -> Node:
        section, at = SECTIONS[self.section], self.spot(draft)
        assert at is not None
        title = Node(kind="title", label=str(section.title))
        if self.member:
            beside = moves.target(at) if self.section == "actions" else []
            head = row(boxes.name(at, gettext("Name"), "title"), *beside, style="head")
            return group("form", head, *section.form(at), _page_tools(at))
        if section.paged:
            rows = (_listed(one) for one in at.each())
            add = add_page(draft, self.section)
            add.name += ":listed"
            return group("form", title, hint(str(section.paged.about)), rows, add)
        return group("form", title, *section.form(at))


def _listed(at: Spot) -> Node:
    link = Node(kind="link", label=boxes.label_of(at), hint=Part.at(at.draft, at.place).url(at.draft))
    delete = lists.delete_member(at, always_asks=True)
    return row(link, lists.tools(*lists.moving(at), delete), name=at.name, style="listed")


def _page_tools(at: Spot) -> Node:
    label, holder = boxes.label_of(at), at.parent
    assert holder is not None

    def delete(insists: bool) -> Place:
        lists.delete_named(at, label, insists, always_asks=True)
        return holder.place

    duplicate = partial(lists.new_member, holder, label[:100], at.raw)
    return row(
        Button(
            name="duplicate", label=gettext("Duplicate"), run=lambda insists: duplicate().place, style="small"
        ),
        Button(name="delete", label=gettext("Delete"), run=delete, style="small danger"),
        style="last",
    )


def every_part(draft: Draft) -> list[Part]:
    """In the sidebar's order, each paged section before its members."""
    found = []
    for key, section in SECTIONS.items():
        members = draft.at(key).each() if section.paged else []
        found += [Part(key), *(Part.at(draft, one.place) for one in members)]
    return found

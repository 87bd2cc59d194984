"""What a form is made of. The same tree is drawn, takes edits, shows mistakes and is read out as text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from equipment.custom.mistakes import sentence
from rpgcombat.rules.custom import mistakes
from rpgcombat.rules.custom.sites import Context
from rpgcombat.rules.formulas.mistakes import Mistake, Place

from ..drafts import BLANK

Write = Callable[[str, bool], None]
"""Takes what was typed, and whether the user has finished typing it."""


class Mend(NamedTuple):
    word: str
    text: str
    """The whole formula, once it is mended."""


class Fault(NamedTuple):
    message: str
    box: "Box | None"
    mends: list[Mend]
    is_warning: bool = False
    """It is allowed, but probably not what was meant."""


@dataclass(kw_only=True)
class Node:
    kind: str
    name: str = ""
    label: str = ""
    place: Place | None = None
    """Mistakes at this place, or within it, are shown here unless a nearer node takes them."""
    style: str = ""
    hint: str = ""
    children: Sequence["Node"] = ()
    faults: list[Fault] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def is_faulty(self) -> bool:
        return any(one.faults for one in self.walk())


@dataclass(kw_only=True)
class Box(Node):
    """`text`, `long`, `formula`, `select` or `tick`."""

    value: str
    write: Write
    options: dict[str, str] = field(default_factory=dict)
    placeholder: str = ""
    note: str = ""
    context: Context | None = None
    is_lazy: bool = False
    """Whether it is saved only once the user has left it."""
    is_told: bool = True
    """Whether it is part of the text of the rules."""
    is_invalid: bool = False
    confirm: str = ""
    names: int = 0
    """The rank of its completions, among those of its page."""

    is_box = True

    @property
    def rows(self) -> int:
        """For a browser that cannot fit a box to its text."""
        return (2 if self.kind == "long" else 1) + len(self.value) // 60

    @property
    def listed(self) -> list[tuple[str, str]]:
        """A template would take `options.items` for an option called "items"."""
        return list(self.options.items())

    @property
    def text(self) -> str:
        if self.kind == "tick":
            return self.label if self.value else ""
        return self.options.get(self.value, self.value)


@dataclass(kw_only=True)
class Button(Node):
    kind: str = "button"
    run: Callable[[bool], "str | Place | None"]
    """Takes whether the user insists. Gives the name of what gets the focus, or the place to open."""
    sign: str = ""
    """Shown in place of the label."""
    confirm: str = ""
    is_disabled: bool = False


@dataclass(kw_only=True)
class Group(Node):
    """`row`, `fields`, `section`, `card`, `more`, `grid` or `line`."""

    @property
    def filled(self) -> int:
        boxes = (one for one in self.walk() if isinstance(one, Box) and one.kind != "select")
        return sum(one.is_told and bool(one.value) for one in boxes) if self.style != "open" else 0

    @property
    def is_open(self) -> bool:
        return self.style == "open" or (self.style == "aside" and bool(self.filled)) or self.is_faulty


@dataclass(kw_only=True)
class Included(Node):
    kind: str = "included"
    template: str
    shown: Any


Child = Node | str | None | Iterable[Node]
"""A text stands for words between boxes."""


def group(kind: str, *children: Child, **more: Any) -> Group:
    nodes: list[Node] = []
    for child in filter(None, children):
        if isinstance(child, str):
            nodes.append(Node(kind="words", label=child))
        else:
            nodes += [child] if isinstance(child, Node) else child
    return Group(kind=kind, children=nodes, **more)


def row(*children: Child, **more: Any) -> Group:
    """It reads as a sentence. Its boxes' labels are only for screen readers."""
    return group("row", *children, **more)


def fields(*children: Child, **more: Any) -> Group:
    """Boxes side by side, each under its label."""
    return group("fields", *children, **more)


def section(label: str, *children: Child, **more: Any) -> Group:
    return group("section", *children, label=label, **more)


def card(name: str, *children: Child, **more: Any) -> Group:
    return group("card", *children, name=name, **more)


def folded(name: str, label: str, *children: Child, **more: Any) -> Group:
    return group("more", *children, name=f"{name}:more", label=label, **more)


def hint(text: str) -> Node:
    return Node(kind="hint", label=text)


# Mistakes


def wording(mistake: Mistake, *, with_mends: bool = True) -> str:
    if mistake.code == BLANK:
        return _("A box is still empty. Fill it in, or delete it.")
    if mistake.code == "no_effect" and not mistake.word:
        return _("Choose an effect. If there is none yet, add one under Effects.")
    return sentence(mistake) if with_mends else mistakes.describe(mistake, _)


def _hosted(node: Node, host: Node | None = None) -> Iterator[tuple[Node, Node]]:
    """Each node, with the one under which its mistakes are written."""
    host = host or (node if node.kind in ("row", "grid") else None)
    yield node, host or node
    for child in node.children:
        yield from _hosted(child, None if child.kind == "more" else host)


def show_mistakes(form: Node, found: Iterable[Mistake]) -> None:
    by_place = {node.place: (node, host) for node, host in _hosted(form) if node.place}
    for mistake in found:
        nearest = (mistake.place[:length] for length in range(len(mistake.place), 0, -1))
        node, host = next((by_place[one] for one in nearest if one in by_place), (form, form))
        box = node if isinstance(node, Box) else None
        mends = []
        if box:
            box.is_invalid = True
        if box and box.kind == "formula" and mistake.span:
            before, after = box.value[: mistake.span[0]], box.value[mistake.span[1] :]
            mends = [Mend(word, before + word + after) for word in mistake.mends]
        host.faults.append(Fault(wording(mistake, with_mends=not mends), box, mends))


# As text


def lines(node: Node, path: tuple[str, ...] = ()) -> Iterator[str]:
    """The rules that a form holds, one to a line."""
    if isinstance(node, Box):
        if node.is_told and node.text:
            said = _("{place}: {mistake}").format(place=node.label, mistake=node.text)
            yield " › ".join([*path, node.text if node.kind == "tick" else said])
    elif node.kind == "row":
        if any(isinstance(one, Box) and one.text for one in node.children):
            words = (
                one.text if isinstance(one, Box) else one.label * (one.kind == "words")
                for one in node.children
            )
            yield " › ".join([*path, (", " if node.style == "texts" else " ").join(filter(None, words))])
        for inner in (one for one in node.children if isinstance(one, Group)):
            yield from lines(inner, path)
    else:
        own = (
            (node.label,) if node.label and node.kind in ("card", "section") and node.style != "step" else ()
        )
        for rank, child in enumerate(node.children):
            yield from lines(child, path if node.kind == "card" and not rank else path + own)

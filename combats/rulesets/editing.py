"""Applies what a page sends to the draft. A page sends only what was changed, one box or button at a time."""

from dataclasses import dataclass, field
from typing import Annotated
from unicodedata import category

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from equipment.custom import services
from equipment.rulesets import Ruleset
from rpgcombat.community.models import Member
from rpgcombat.rules.custom import documents
from rpgcombat.rules.custom.cursor import MAX_HELP
from rpgcombat.rules.formulas.mistakes import Place
from rpgcombat.rules.text_files import composed

from .drafts import Draft, RefusedEditError
from .forms.nodes import Box, Button, Node
from .parts import SECTIONS, Part, add_page
from .uses import InUseError

MOST_EDITS = 20


class Edit(Struct, frozen=True):
    name: str
    value: str = ""
    final: bool = True
    """Whether the user has left the box or, for a button, insists."""


class Batch(Struct, frozen=True):
    seen: str
    """The fingerprint of the part, as the page shows it."""
    edits: Annotated[list[Edit], Meta(max_length=MOST_EDITS)]


@dataclass
class Result:
    draft: Draft
    is_stale: bool = False
    """Someone else has changed the part, so nothing was done."""
    is_sound: bool = False
    refusals: dict[str, str] = field(default_factory=dict)
    """By the name of the box or the button."""
    question: tuple[str, InUseError] | None = None
    focus: str = ""
    opens: Place | None = None


def apply(ruleset: Ruleset, author: Member, part: Part, batch: Batch) -> Result:
    """The edits are worked out before the lock is taken, since a draft that holds many rows takes seconds."""
    began, result = _edited_columns(ruleset), _worked_out(ruleset, part, batch)
    with services.lock(ruleset, author):
        if _edited_columns(ruleset) != began:
            result = _worked_out(ruleset, part, batch)
        if result.is_stale:
            transaction.set_rollback(True)
            return result
        draft = result.draft
        ruleset.draft_notes = draft.notes
        services.store_draft(ruleset, draft.document, draft.ids, is_sound=result.is_sound)
    # TOML may reorder a table's keys, and the page must get the fingerprint of what is stored.
    draft.document, draft.ids = documents.read(ruleset.draft), ruleset.draft_ids
    return result


def _edited_columns(ruleset: Ruleset) -> tuple[object, ...]:
    return ruleset.newest_id, ruleset.draft, ruleset.draft_ids, ruleset.draft_notes


def _worked_out(ruleset: Ruleset, part: Part, batch: Batch) -> Result:
    """It stores nothing."""
    draft = Draft.of(ruleset)
    if part.spot(draft) is None or part.fingerprint(draft) != batch.seen:
        return Result(draft, is_stale=True)
    result = Result(draft)
    for edit in batch.edits:
        if not result.opens:
            _try(result, part, edit)
    result.is_sound = draft.is_sound
    return result


def _try(result: Result, part: Part, edit: Edit) -> None:
    draft = result.draft
    adders = (add_page(draft, key) for key, section in SECTIONS.items() if section.paged)
    nodes = (one for one in (*part.form(draft).walk(), *adders) if isinstance(one, Box | Button))
    try:
        found = _carry_out(next((one for one in nodes if one.name == edit.name), None), edit)
    except RefusedEditError as refusal:
        result.refusals[edit.name] = str(refusal)
    except InUseError as question:
        result.question = (edit.name, question)
    else:
        result.focus, result.opens = (found, None) if isinstance(found, str) else ("", found)


def _carry_out(node: Node | None, edit: Edit) -> str | Place | None:
    if isinstance(node, Button) and not node.is_disabled:
        return node.run(edit.final)
    if not isinstance(node, Box) or (node.kind == "select" and edit.value not in node.options):
        raise RefusedEditError(_("That is no longer there. The page now shows the draft as it is."))
    if len(edit.value) > MAX_HELP:
        raise RefusedEditError(_("This is too long to be saved."))
    breaks = "\n" * (node.kind == "long")
    typed = "".join(" " if category(char) == "Cc" and char not in breaks else char for char in edit.value)
    node.write(edit.value if node.kind == "select" else composed(typed).strip(), edit.final)
    return None

"""What would be at fault without something: formulas, steps, examples and the catalogue's rows."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from equipment.custom.mistakes import place_name
from equipment.custom.rows import ids_of
from rpgcombat.rules.custom import documents, mentions
from rpgcombat.rules.custom.ids import choice_id, full_id, places
from rpgcombat.rules.formulas.mistakes import Place
from rpgcombat.rules.formulas.tokens import tokens
from rpgcombat.rules.formulas.values import fold

from . import catalogue
from .drafts import Draft, Spot


@dataclass(frozen=True)
class Use:
    name: str
    place: Place = ()


class InUseError(Exception):
    """The user is asked before it is deleted. With no `uses`, it is only for what it holds."""

    def __init__(self, label: str, uses: list[Use]) -> None:
        super().__init__(label)
        self.label, self.uses = label, list({one.name: one for one in uses}.values())


def _named(draft: Draft, place: Place) -> Use:
    if place[0] == "examples":
        label = draft.at(*place[:2])["label"].raw or int(place[1]) + 1
        return Use(_("The example “{label}”").format(label=label), place)
    return Use(place_name(draft.rules, place), place)


def _is_within(place: Place, subject: Place) -> bool:
    return place[: len(subject)] == subject


def _goes_too(one: mentions.Mention) -> bool:
    """A figure that an example gives for it, or a cell of a row that waits, means nothing without it."""
    return one.is_key and one.place[0] in ("examples", "catalogue")


def _published(draft: Draft, subject: Place) -> tuple[Place, list[mentions.Mention]]:
    """Its place in the newest version, and all that the stored rows mention there."""
    ruleset, version = draft.ruleset, draft.ruleset.version
    depth = 2 if subject[2:] == ("input",) else len(subject)
    if not (place := places(version.ids).get(full_id(draft.ids, subject[:depth]))):
        return (), []
    rows = catalogue.as_tables(catalogue.stored_rows(ruleset, ids_of(version), retired=True))
    found = mentions.mentions(documents.read(version.text) | {"catalogue": rows})
    return (*place, *subject[depth:]), [one for one in found if one.place[0] == "catalogue"]


def uses_of(draft: Draft, subject: Place) -> list[Use]:
    own = (one for one in draft.mentions if _is_within(one.subject, subject) and not _goes_too(one))
    uses = [_named(draft, one.place) for one in own if not _is_within(one.place, subject)]
    if subject[2:3] == ("values",):
        return uses
    place, found = _published(draft, subject)
    rules = ids_of(draft.ruleset.version).rules.definitions
    own = (one for one in found if _is_within(one.subject, place) and not one.is_key)
    uses += [Use(place_name(rules, one.place)) for one in own]
    if not subject[2:] and (rows := catalogue.counts(draft.ruleset)[full_id(draft.ids, subject)]):
        message = ngettext("{count} row of the catalogue", "{count} rows of the catalogue", rows)
        uses.append(Use(message.format(count=rows)))
    return uses


def uses_of_choice(item: Spot) -> list[Use]:
    draft, owner, text = item.draft, item.place[:-2], fold(str(item.raw))
    if not text or draft.choices().get(owner, []).count(text) != 1:
        return []
    read = {one.place for one in draft.mentions if one.subject == owner}
    is_only_its = sum(text in texts for texts in draft.choices().values()) == 1
    formulas = [
        place
        for place, formula in draft.formulas.items()
        if (is_only_its or place in read) and ("text", text) in (one[:2] for one in tokens(formula))
    ]
    cells = (place for place in (*read, (*owner, "default")) if fold(str(draft.at(*place).raw)) == text)
    uses = [_named(draft, place) for place in (*formulas, *sorted(cells, key=str))]
    version, lasting_id = draft.ruleset.version, choice_id(draft.ids, owner, text)
    if lasting_id and owner[2:] and (place := places(version.ids).get(full_id(draft.ids, owner))):
        ids = ids_of(version)
        for of, name, given in catalogue.stored_rows(draft.ruleset, ids, retired=True).values():
            if (
                of == place[1]
                and choice_id(version.ids, place, str(given.get(str(place[3]), ""))) == lasting_id
            ):
                uses.append(Use(place_name(ids.rules.definitions, ("catalogue", of, name, place[3]))))
    return uses


def forget(draft: Draft, subject: Place) -> None:
    """Just before it is deleted. It is also unticked wherever it was listed, as a defence is."""
    ticks = [one.place for one in draft.mentions if one.subject == subject and isinstance(one.place[-1], int)]
    for place in reversed(ticks):
        draft.at(*place[:-1]).raw.pop(place[-1])
    for one in [one for one in draft.mentions if one.subject == subject and _goes_too(one)]:
        draft.at(*one.place[:-1]).raw.pop(one.place[-1], None)
    draft.touch()

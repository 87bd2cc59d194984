"""A sheet as BBCode, for a forum profile. It uses only the tags that every engine has."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from rpgcombat.community.markup.escaping import escape_bbcode as escape
from rpgcombat.community.names import fold

from .change_words import labelled
from .details import Details
from .models.character import Character
from .models.own_fields import OwnValue
from .models.possessions import BAG


class _Link(NamedTuple):
    address: str


def as_bbcode(character: Character, details: Details, site: str) -> str:
    """`details` are the system's, and `site` is the site's address with no final slash."""
    sheet = character.figures
    held = sorted(sheet.belongings(), key=lambda row: fold(row.label))
    scores = [(score.name, score.total) for score in details.scores]
    worn = [
        (slot.label, _listed(row.label for row in held if row.slot == slot.key))
        for slot in sheet.gear_slots()
    ]
    spells = [(_("Spell book"), [spell.name for spell in details.spells if spell.is_known])]
    books = [(label, _listed(names)) for label, names in (spells if details.books is None else details.books)]
    bag = _listed(row.label + f" × {row.count}" * (row.count > 1) for row in held if row.slot == BAG)
    owned = [*books, (_("Bag"), bag), (_("Other loot"), _listed(character.other_loot.splitlines()))]
    own = [
        (one.field.name, _Link(one.text) if one.is_link else one.text) for one in OwnValue.shown_on(character)
    ]
    groups = (_vitals(character), own, details.figures, scores, worn, owned)
    title = f"[b]{escape(character.name)}[/b]"
    if character.portrait:
        title = f"[img]{site}{character.lasting_portrait_url}[/img]\n{title}"
    return "\n\n".join(filter(None, [title, *map(_lines, groups)]))


def _vitals(character: Character) -> Iterator[tuple[str, object]]:
    sheet = character.figures
    yield _("level"), sheet.level
    if not character.is_monster:
        yield str(Character._meta.get_field("xp").verbose_name), character.xp
    for gauge in sheet.gauges():
        yield gauge.label, f"{gauge.value}/{gauge.maximum}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)


def _value(value: object) -> str:
    if not isinstance(value, _Link):
        return escape(value)
    # An invisible space would break the address, so brackets and quotes are percent-encoded instead.
    return f"[url]{quote(value.address, safe='%/:?#@!$&()*+,;=')}[/url]"


def _lines(pairs: Iterable[tuple[str, object]]) -> str:
    return "\n".join(
        labelled(f"[b]{escape(capfirst(label))}[/b]", _value(value)) for label, value in pairs if value != ""
    )

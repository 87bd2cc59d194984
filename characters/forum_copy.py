"""A sheet as text to paste on the forum, in any format. It has no table, which a profile may refuse."""

from collections.abc import Iterable, Iterator

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from rpgcombat.community.markup.document import Block, Run, row
from rpgcombat.community.names import fold

from .change_words import labelled
from .details import Details
from .models.character import Character
from .models.own_fields import OwnValue
from .models.possessions import BAG


def blocks_of(character: Character, details: Details, site: str) -> list[Block]:
    """`details` are the system's, and `site` is the site's address with no final slash."""
    sheet = character.figures
    held = sorted(sheet.belongings(), key=lambda piece: fold(piece.label))
    scores = [(score.name, score.total) for score in details.scores]
    worn = [
        (slot.label, _listed(piece.label for piece in held if piece.slot == slot.key))
        for slot in sheet.gear_slots()
    ]
    spells = [(_("Spell book"), [spell.name for spell in details.spells if spell.is_known])]
    books = [(label, _listed(names)) for label, names in (spells if details.books is None else details.books)]
    bag = _listed(
        piece.label + f" × {piece.count}" * (piece.count > 1) for piece in held if piece.slot == BAG
    )
    owned = [*books, (_("Bag"), bag), (_("Other loot"), _listed(character.other_loot.splitlines()))]
    own = [
        (one.field.name, Run(one.text, url=one.text) if one.is_link else one.text)
        for one in OwnValue.shown_on(character)
    ]
    heading = [row(Run(character.name, "strong"))]
    if character.portrait:
        heading.insert(0, row(Run(character.name, "image", site + character.lasting_portrait_url)))
    blocks = [
        Block(heading, role="name"),
        _block("vitals", _vitals(character)),
        _block("fields", own),
        _block("figures", details.figures),
        _block("scores", scores),
        _block("gear", worn),
        _block("belongings", owned),
    ]
    return [block for block in blocks if block.rows]


def _vitals(character: Character) -> Iterator[tuple[str, object]]:
    sheet = character.figures
    yield _("level"), sheet.level
    if not character.is_monster:
        yield str(Character._meta.get_field("xp").verbose_name), character.xp
    for gauge in sheet.gauges():
        yield gauge.label, f"{gauge.value}/{gauge.maximum}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)


def _block(role: str, pairs: Iterable[tuple[str, object]]) -> Block:
    colon = labelled("", "")
    rows = [
        row(Run(capfirst(str(label)), "strong"), colon, value if isinstance(value, Run) else str(value))
        for label, value in pairs
        if value != ""
    ]
    return Block(rows, role=role)

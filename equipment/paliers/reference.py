"""Paliers on the public pages: gear by kind, spells by school, and consumables."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext

from rpgcombat.community.names import fold
from rpgcombat.rules.paliers.loadout import Gear

from ..installing import columns_of
from ..reference.sections import Entry, Group, Section
from ..reference.starters import is_starter
from ..reference.system import Reference
from ..reference.terms import Term
from ..rows import PUBLIC, by_name, line
from .items import SUFFIX, PaliersItem
from .labels import element_name
from .reference_effects import anchor, every_term, term
from .reference_figures import figures, hands, table_anchor
from .spells import PaliersSpell
from .starter_items import CONSUMABLES, GEAR, TROPHY_SPELLS
from .starter_spells import SPELLS
from .summaries import describe_effects, describe_gear
from .tables import Family, PaliersKind

_STARTER_SPELLS = {key: columns_of(spell) for key, spell in SPELLS.items()}
_STARTER_ITEMS = {key: columns_of(item) for key, item in CONSUMABLES.items()} | {
    key: {"spell": TROPHY_SPELLS.get(key)} for key in GEAR["trophy"]
}


def _sections() -> list[Section]:
    items: dict[int | None, list[PaliersItem]] = defaultdict(list)
    for item in by_name(PaliersItem.objects.filter(PUBLIC).select_related("school", "spell__school")):
        items[item.kind_id].append(item)
    kinds = PaliersKind.objects.prefetch_related("tiers")

    def gear(*families: str) -> list[Group]:
        return [_kind(kind, items[kind.pk]) for kind in kinds if kind.family in families]

    return [
        Section("weapons", _("Weapons"), "P12", gear(Family.WEAPON)),
        Section("armours", _("Armours and shields"), "P12", gear(Family.ARMOUR, Family.SHIELD)),
        Section("grimoires", _("Grimoires and trophies"), "P12", gear(Family.GRIMOIRE, Family.TROPHY)),
        Section("spells", _("Spells"), "P16", _schools()),
        Section("items", pgettext("shelf", "Items"), "P22", [Group(list(map(_consumable, items[None])))]),
    ]


def _kind(kind: PaliersKind, items: list[PaliersItem]) -> Group:
    tiers = list(kind.tiers.all())
    does = {tier: describe_gear(Gear(kind=kind.as_rule(), tier=tier.as_rule())) for tier in tiers}
    if len(set(does.values())) == 1:
        lines = [_("At every tier: {summary}").format(summary=does[tiers[0]] or "—")]
    else:
        text = _("Tier {number}: {summary}")
        lines = [text.format(number=end.number, summary=does[end] or "—") for end in (tiers[0], tiers[-1])]
    if kind.hands:
        lines.append(line([hands(kind.hands)]))
    return Group([_gear(item, kind) for item in items], kind.name, lines, table_anchor(kind))


def _gear(item: PaliersItem, kind: PaliersKind) -> Entry:
    return Entry(
        item.name,
        line(_particulars(item, kind)),
        marks=[item.school.name] if item.school else [],
        terms=_terms(item.spell) if item.spell else [term(key) for key in item.inflicts],
        starter=is_starter(item, _STARTER_ITEMS),
        description=item.description,
    )


def _particulars(item: PaliersItem, kind: PaliersKind) -> Iterator[str]:
    """What sets a piece of gear apart from the others of its kind."""
    if item.hands is not None and item.hands != kind.hands:
        yield hands(item.hands)
    if count := item.removes_dice:
        yield ngettext("removes {count} die", "removes {count} dice", count).format(count=count)
    if item.element:
        yield _("Element: {name}").format(name=element_name(item.element))
    yield from describe_effects(item.edge)
    if spell := item.spell:
        text = _("casts {spell} once per combat, for no MP: {summary}")
        yield text.format(spell=spell.name, summary=spell.summary)


def _schools() -> list[Group]:
    schools: dict[str, list[Entry]] = defaultdict(list)
    for spell in by_name(PaliersSpell.objects.filter(PUBLIC).select_related("school")):
        starter = is_starter(spell, _STARTER_SPELLS)
        entry = Entry(spell.name, spell.summary, [spell.price], _terms(spell), starter, spell.description)
        schools[spell.heading].append(entry)
    return [Group(schools[name], name or _("No school")) for name in sorted(schools, key=fold)]


def _consumable(item: PaliersItem) -> Entry:
    terms = [term(key) for key in item.cures]
    return Entry(item.name, item.summary, (), terms, is_starter(item, _STARTER_ITEMS), item.description)


def _terms(spell: PaliersSpell) -> list[Term]:
    return [term(key) for key in (*spell.cures, *spell.inflicts)]


def _read_name(text: str) -> tuple[str, list[str]]:
    name, rules = text[:200], []
    while suffix := SUFFIX.search(name):
        name = name[: suffix.start()]
        rules.append("P14" if suffix["enchantment"] else "P12")
    return name, rules


REFERENCE = Reference(
    key="paliers",
    letter="P",
    in_short=gettext_lazy("Two six-sided dice, equipment in ten tiers, enchantments and 25 effects."),
    sections=_sections,
    figures=figures,
    terms=every_term,
    effect_anchor=anchor,
    read_name=_read_name,
)

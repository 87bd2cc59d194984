"""What the rules of Paliers read from the catalogue: tier tables (P12, P13) and rarities (P15)."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from rpgcombat.rules.paliers.effects import EFFECTS
from rpgcombat.rules.paliers.figures import STARTING_HP, STARTING_MP, TABLES

from ..reference.system import Table
from ..rows import line, signed
from .labels import EFFECT_NAMES
from .reference_effects import term
from .tables import Family, PaliersEnchantment, PaliersKind


def figures() -> dict[str, object]:
    kinds = {kind.key: kind for kind in PaliersKind.objects.prefetch_related("tiers")}
    terms = {key: term(key) for key in EFFECT_NAMES}
    return {
        "tables": {
            family: [_table(kind) for kind in kinds.values() if kind.family == family]
            for family in Family.values
        },
        "rarities": _rarities(),
        "bare_hands": kinds["one_handed"].tiers.all()[0].dice,
        "striking_again": [kind for kind in kinds.values() if kind.strikes_again_on],
        "starting": {"hp": STARTING_HP, "mp": STARTING_MP},
        "effect": {key: each.button for key, each in terms.items()},
        "harmful": [each for key, each in terms.items() if not EFFECTS[key].helpful],
        "helpful": [each for key, each in terms.items() if EFFECTS[key].helpful],
    }


def table_anchor(kind: PaliersKind) -> str:
    return f"table-{kind.key}"


def hands(count: int) -> str:
    if not count:
        return _("takes no hand")
    return ngettext("takes {count} hand", "takes {count} hands", count).format(count=count)


def _table(kind: PaliersKind) -> Table:
    columns = [pgettext("column", "Tier"), *(tier.number for tier in kind.tiers.all())]
    return Table(
        table_anchor(kind), kind.name, columns, list(_rows(kind)), [line(_traits(kind)), _doubt(kind)]
    )


def _rows(kind: PaliersKind) -> Iterator[list[str]]:
    """Only the figures that some tier has."""
    labels = {
        "dice": _("Damage") if kind.family == Family.WEAPON else _("Damage stopped"),
        "bonus": _("Bonus to its school's spells") if kind.one_school else _("Damage bonus"),
        "spells": _("Spells held"),
        "to_hit": _("Attacker's roll to hit") if kind.family == Family.SHIELD else _("Wearer's roll to hit"),
        "concentration": _("Concentration"),
    }
    for column, label in labels.items():
        values = [getattr(tier, column) or 0 for tier in kind.tiers.all()]
        show = str if column in ("dice", "spells") else signed
        cells = [show(value) if value else "0" for value in values]
        if set(cells) != {"0"}:
            yield [label, *cells]


def _traits(kind: PaliersKind) -> Iterator[str]:
    if kind.family != Family.ARMOUR:
        yield hands(kind.hands)
    if kind.strikes_again_on:
        yield _("second strike on {number}+").format(number=kind.strikes_again_on)
    if kind.projectile:
        yield _("projectile")
    if kind.projectile_dice:
        text = _("against projectiles, on {number}+ with {dice}")
        yield text.format(number=kind.projectile_number, dice=kind.projectile_dice)
    elif kind.family == Family.SHIELD:
        yield _("not against projectiles")


def _doubt(kind: PaliersKind) -> str:
    """P12's two doubtful tables, for as long as their dice are as printed."""
    doubts = {
        "slow_ranged": _("As in the original rules, these weapons never improve. That is probably a slip."),
        "staff": _(
            "As in the original rules, tier 4 strikes less hard than tier 3. That is probably a slip."
        ),
    }
    as_printed = all(tier.as_rule().dice == TABLES[kind.key][tier.number].dice for tier in kind.tiers.all())
    return doubts.get(kind.key, "") if as_printed else ""


def _rarities() -> Table:
    columns = [
        pgettext("column", "Enchantment"),
        pgettext("column", "Rarity"),
        pgettext("column", "Most in play"),
    ]
    unlimited = pgettext("copies of an item", "no limit")
    rows = [
        [signed(each.bonus), each.rarity, unlimited if each.cap is None else each.cap]
        for each in PaliersEnchantment.objects.all()
    ]
    return Table("table-rarities", _("Rarities"), columns, rows)

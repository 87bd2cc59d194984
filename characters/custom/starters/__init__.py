"""The templates that a ruleset can start from, each with a few monsters and sample characters.

Each language has a folder, with a ruleset's file for each template and `sheets.toml`.
"""

from dataclasses import dataclass
from importlib.resources import files
from itertools import count
from typing import TYPE_CHECKING

import msgspec
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from equipment.custom import services
from equipment.rulesets import Ruleset
from rpgcombat.community.models import Forum, Member
from rpgcombat.community.names import fold
from rpgcombat.rules.custom import documents
from rpgcombat.rules.custom.documents import Document
from rpgcombat.rules.custom.scenario import FighterEntry

from ...models.character import Character
from ...system import Cast
from ..filling import fill

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

DEMO_TEMPLATE = "chakra"


class ShippedSheet(FighterEntry, kw_only=True):
    side: str = ""
    is_monster: bool = False
    foes: int = 0
    """How many of it the sample party faces."""


@dataclass(frozen=True)
class Template:
    key: str
    title: "StrOrPromise"
    summary: "StrOrPromise"

    def document(self, language: str) -> Document:
        return documents.read(_text(language, self.key))

    def sheets(self, language: str) -> dict[str, ShippedSheet]:
        """Their keys are the same in every language."""
        every = msgspec.toml.decode(_text(language, "sheets"), type=dict[str, dict[str, ShippedSheet]])
        return every[self.key]


def _text(language: str, name: str) -> str:
    return (files(__name__) / language / f"{name}.toml").read_text(encoding="utf-8")


_ALL = (
    Template(
        "named_die",
        _("One die with named faces"),
        _("The forum's die says “Failure”, “Success” or “Critical”. The simplest place to start."),
    ),
    Template(
        "d100",
        _("d100 under a stat"),
        _("Roll under your skill to hit. The target may then dodge or parry."),
    ),
    Template(
        "d20",
        _("d20 against armour"),
        _("Roll a d20, add your bonus, and reach the target's defence. The weapon rolls the damage."),
    ),
    Template(
        "opposed",
        _("Opposed rolls"),
        _("Both fighters roll. The wider the margin, the harder the blow."),
    ),
    Template(
        "chakra",
        _("HP, chakra and techniques"),
        _("Techniques cost chakra, have to cool down, and may burn or paralyse."),
    ),
    Template(
        "elements",
        _("Elements and a type chart"),
        _("Fire, water and plant: a table doubles or halves the damage."),
    ),
    Template(
        "diceless",
        _("No dice at all"),
        _("Every blow lands. Players choose how much breath to spend, and how much to keep for parrying."),
    ),
)
TEMPLATES = {template.key: template for template in _ALL}


@transaction.atomic
def start_from(key: str, author: Member | None, name: str = "") -> Ruleset:
    """An unpublished ruleset and its sheets, in the forum's language. Raises as `services.start` does."""
    template, language = TEMPLATES[key], Forum.locked().language
    document = template.document(language)
    document["name"] = name or _free_name(document["name"])
    ruleset = services.start(document, author, template=key)
    for sheet_key, sheet in template.sheets(language).items():
        character = Character.objects.create(
            key=_key_of(ruleset, sheet_key),
            name=sheet.name,
            system=ruleset.system,
            ruleset=ruleset,
            is_monster=sheet.is_monster,
        )
        fill(character, sheet)
    return ruleset


@transaction.atomic
def publish_demo() -> None:
    """Only once: if staff have since retired it or hidden it, it stays so."""
    if not Ruleset.objects.filter(template=DEMO_TEMPLATE, newest__number__gt=0).exists():
        services.publish(start_from(DEMO_TEMPLATE, None), None)


def cast_of(ruleset: Ruleset) -> Cast:
    """What is left of its template's sheets. None is made again: the rules may no longer have its figures."""
    template = TEMPLATES.get(ruleset.template)
    shipped = template.sheets(Forum.current().language) if template else {}
    foes = {_key_of(ruleset, key): sheet.foes for key, sheet in shipped.items()}
    sheets = list(ruleset.characters.filter(key__in=foes, approved=True).order_by("pk"))
    counted = [(one, foes[str(one.key)]) for one in sheets if one.is_monster]
    return [one for one in sheets if not one.is_monster], [pair for pair in counted if pair[1]]


def _free_name(name: str) -> str:
    taken = set(map(fold, Ruleset.objects.values_list("name", flat=True)))
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(one for one in names if fold(one) not in taken)


def _key_of(ruleset: Ruleset, sheet_key: str) -> str:
    return f"{ruleset.system}-{ruleset.pk}-{sheet_key}"

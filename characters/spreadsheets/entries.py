"""The entries of a list that carry a number: "Potion ×3" in a bag, "Épées 10" among masteries."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from equipment import staging
from equipment.spreadsheets.vocabulary import Vocabulary, read_list

from ..models.possessions import MAX_COUNT

Thing = TypeVar("Thing")
Rated = TypeVar("Rated", bound=Model)

BAG_SYNONYMS = ("inventaire", "objets", "consommables", "inventory", "items")
_COUNTS = [
    re.compile(r"(?P<name>.+?) ?(?:\( ?)?(?:[×*]|\bx) ?(?P<count>\d{1,9})(?: ?\))?", re.IGNORECASE),
    re.compile(r"(?P<name>.+?) ?(?:\( ?|: ?)(?P<count>\d{1,9})(?: ?\))?"),
    re.compile(r"(?P<count>\d{1,9})(?: ?[×*] ?| ?x | )(?P<name>.+)", re.IGNORECASE),
]
_RATING = re.compile(r"(?P<name>.+?)[ :=(]+(?P<value>[+-]?\d{1,9}) ?%?\)?")


def _plain(text: str) -> str:
    return " ".join(text[:300].replace("−", "-").split())


def read_bag(text: str, read: Callable[[str], Thing]) -> Counter[Thing]:
    def entry(text: str) -> tuple[Thing, int]:
        try:
            return read(text), 1
        except ValidationError:
            match = next(filter(None, (form.fullmatch(_plain(text)) for form in _COUNTS)), None)
            if not match:
                raise
        return read(match["name"]), int(match["count"])

    counts: Counter[Thing] = Counter()
    for thing, count in read_list(text, entry):
        counts[thing] += count
    if any(count > MAX_COUNT for count in counts.values()):
        raise ValidationError(_("A bag holds at most {limit} of each item.").format(limit=MAX_COUNT))
    return +counts


def counted(name: str, count: int) -> str:
    return f"{name} ×{count}" if count > 1 else name


def read_rating(text: str, names: Vocabulary[Thing]) -> tuple[Thing, int]:
    if match := _RATING.fullmatch(_plain(text)):
        return names.get(match["name"]), int(match["value"])
    raise ValidationError(_("Write a number after the name: “{name} 10”.").format(name=names.get(text)))


def once_each(rows: list[Rated], field: str) -> list[Rated]:
    """Unsaved rows of a sheet, each valid and about a different `field`."""
    seen: set[Model] = set()
    for row in rows:
        about = getattr(row, field)
        if about in seen:
            raise ValidationError(_("“{name}” is listed twice.").format(name=about))
        seen.add(about)
        try:
            row.clean_fields(exclude=["sheet", field])
        except ValidationError as error:
            raise ValidationError([f"{about}. {message}" for message in error.messages]) from None
    return rows


def stage_ratings(sheet: Model, relation: str, rows: Iterable[Any]) -> None:
    """In place of those that it had."""
    ratings = [staging.new(row) for row in rows]
    for rating in ratings:
        rating.sheet = sheet
    staging.hold(sheet, relation, ratings)

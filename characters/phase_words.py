"""A phase in words, for GMs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from rpgcombat.community.styled.reading import read, words

from .models.phases import PhaseFields, When
from .system import NamedEffect


@dataclass(frozen=True)
class PhaseWords:
    id: int
    condition: str
    text: str
    consequences: list[str]


def phase_words(
    phase: PhaseFields, effects: Mapping[str, NamedEffect], called: Iterable[tuple[str, int]]
) -> PhaseWords:
    """`called` gives the names of those whom it brings in, with their numbers."""
    consequences = [_("Becomes {name}").format(name=phase.becomes.name)] if phase.becomes else []
    consequences += [_("Health refilled")] if phase.refill else []
    lists = (
        (_("Loses: {names}"), [effects[one].name for one in phase.take_off if one in effects]),
        (_("Gains: {names}"), [effects[one].name for one in phase.put_on if one in effects]),
        (
            _("Brings in: {names}"),
            [f"{name} ×\u00a0{count}" if count > 1 else name for name, count in called],
        ),
    )
    consequences += [label.format(names=", ".join(names)) for label, names in lists if names]
    text = words(read(phase.text)) if phase.styled else phase.text
    return PhaseWords(phase.pk, _condition(phase), text, consequences)


def _condition(phase: PhaseFields) -> str:
    conditions: dict[str, str] = {
        When.HP: _("At {number}% health or less"),
        When.ROUND: _("At the start of round {number}"),
    }
    return conditions.get(phase.when, str(When(phase.when).label)).format(number=phase.number)

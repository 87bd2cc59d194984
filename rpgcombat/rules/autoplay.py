"""Playing with nobody at the table: what the odds of an action and the simulator share."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from .fight import Fight
from .state import A, Answer, F, S
from .system import System

T = TypeVar("T")


def best_choice(system: System[S, F, A], state: S) -> str:
    """The likeliest protection of the fighter that the question is about; nothing if it has no choices."""
    assert state.question
    own = [choice for choice in system.choices(state) if choice.fighter == state.question.fighter]
    return max(own, key=lambda choice: (choice.protects, choice.chance or 0)).key if own else ""


def answer_question(system: System[S, F, A], fight: Fight[S]) -> None:
    """The fighter asked takes its `best_choice`. The GM's answer is empty: no penalty, no effect."""
    state = fight.state
    question = state.question
    assert question
    assert state.turn
    best = best_choice(system, state)
    state.question, fight.actor = None, state.turn.fighter
    system.answer(fight, question, Answer(choice=best))


def copier(value: T) -> Callable[[], T]:
    """Makes copies as `State.copy` does, but looks for what can change only once."""
    return _copier(value) or (lambda: value)


def _copier(value: Any) -> Callable[[], Any] | None:
    """Nothing for a value that copies can share."""
    if isinstance(value, list):
        items = [copier(item) for item in value]
        return (lambda: [item() for item in items]) if any(map(_can_change, value)) else value.copy
    if isinstance(value, dict):
        entries = {key: copier(item) for key, item in value.items()}
        deep = any(map(_can_change, value.values()))
        return (lambda: {key: item() for key, item in entries.items()}) if deep else value.copy
    if not _can_change(value):
        return None
    fields = [(name, copy) for name in value.__struct_fields__ if (copy := _copier(getattr(value, name)))]
    return lambda: replace(value, **{name: copy() for name, copy in fields})


def _can_change(value: object) -> bool:
    return not value.__struct_config__.frozen if isinstance(value, Struct) else isinstance(value, list | dict)

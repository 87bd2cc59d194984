"""C4: why something is not allowed, as a code that narration puts into words."""

from msgspec import Struct


class Refusal(Struct, frozen=True, omit_defaults=True):
    code: str
    number: int = 0
    """The figure that the reason mentions, if it has one: a cost, a limit."""
    name: str = ""
    """What the reason is about, if a ruleset names it: a gauge, an effect."""


class RefusedError(Exception):
    """A command was refused, and changed nothing."""

    def __init__(self, code: str, number: int = 0) -> None:
        super().__init__(code)
        self.refusal = Refusal(code, number)

"""Reads the address of a sealed die: see docs/sealed-dice.md."""

from typing import NamedTuple


class Address(NamedTuple):
    format: int
    round: int
    actor: int
    purpose: str
    receiver: int
    nth: int
    die: int

    @classmethod
    def read(cls, text: str) -> "Address":
        version, round_number, actor, purpose, receiver, nth, die = text.split("/")
        return cls(int(version), int(round_number), int(actor), purpose, int(receiver), int(nth), int(die))

    def __str__(self) -> str:
        return "/".join(map(str, self))


def roll_of(address: str) -> str:
    """What the dice of one roll have in common."""
    return address.rpartition("/")[0]

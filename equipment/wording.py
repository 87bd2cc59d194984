"""The pieces of a one-line summary, in every system."""

from collections.abc import Iterable

from django.utils.text import capfirst


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def line(parts: Iterable[str]) -> str:
    return capfirst(" · ".join(parts))

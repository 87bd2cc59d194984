"""Which rounds a page of the public log shows, and where it leads."""

from dataclasses import dataclass

from .log import ROUNDS_A_PAGE


@dataclass(frozen=True)
class LogPage:
    latest: int
    first: int
    last: int | None = None
    """None on the page of the latest round, which follows the combat."""

    @property
    def is_past(self) -> bool:
        """Whether it shows one older round, with the fighters as that round left them."""
        return self.first == self.last

    @property
    def is_story(self) -> bool:
        return self.last is not None and self.first < self.last

    @property
    def numbers(self) -> range:
        return range(1, self.latest + 1)

    @property
    def chapters(self) -> list[tuple[int, int]]:
        """The whole story, cut only if it is too long for one page. What follows a round is in the next."""
        return [(start, start + ROUNDS_A_PAGE - 1) for start in range(1, self.latest + 2, ROUNDS_A_PAGE)]


def log_page(latest: int, first: int, last: int) -> LogPage:
    """`first` and `last` are what the address asks for, or 0."""
    if 0 < first < last and first <= latest + 1:
        return LogPage(latest, first, min(last, first + ROUNDS_A_PAGE - 1))
    return LogPage(latest, first, first) if 0 < first < latest else LogPage(latest, latest)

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
        """The rounds that the menu lists: at most a page of them, around this one."""
        start = max(min(self.first - ROUNDS_A_PAGE // 2, self.latest - ROUNDS_A_PAGE + 1), 1)
        return range(start, min(start + ROUNDS_A_PAGE, self.latest + 1))

    @property
    def lists_every_round(self) -> bool:
        return self.latest <= ROUNDS_A_PAGE

    @property
    def chapters(self) -> list[tuple[int, int]]:
        """Pages of the whole story: the first, the last, this round's and those on either side of it.

        What follows a round is in the next.
        """
        here, end = (self.first - 1) // ROUNDS_A_PAGE, self.latest // ROUNDS_A_PAGE
        ranks = sorted(rank for rank in {0, here - 1, here, here + 1, end} if 0 <= rank <= end)
        return [(rank * ROUNDS_A_PAGE + 1, (rank + 1) * ROUNDS_A_PAGE) for rank in ranks]


def log_page(latest: int, first: int, last: int) -> LogPage:
    """`first` and `last` are what the address asks for, or 0."""
    if 0 < first < last and first <= latest + 1:
        return LogPage(latest, first, min(last, first + ROUNDS_A_PAGE - 1))
    return LogPage(latest, first, first) if 0 < first < latest else LogPage(latest, latest)

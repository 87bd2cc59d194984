"""What an import does, or would do."""

import hashlib
from dataclasses import dataclass, field

import msgspec
from django.utils.translation import gettext as _

from .grids import Remark


@dataclass(frozen=True, slots=True)
class Difference:
    header: str
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Outcome:
    row: int
    name: str
    is_new: bool = False
    differences: tuple[Difference, ...] = ()


@dataclass
class Report:
    outcomes: list[Outcome] = field(default_factory=list)
    errors: list[Remark] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)
    """As the file writes them, for the rows that have an error or a warning."""
    tabs: tuple[str, ...] = ()
    """Those among which to choose, if the file cannot be read until one is."""
    applied: bool = False

    def keep_first_errors(self, most: int) -> None:
        if len(self.errors) >= most:
            self.errors[most:] = [Remark(_("There may be more errors. Correct these first."))]

    def name_in(self, remark: Remark) -> str:
        return self.names.get(remark.row or 0, "")

    @property
    def new(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.is_new]

    @property
    def changed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.differences and not outcome.is_new]

    @property
    def unchanged(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not (outcome.differences or outcome.is_new)]

    @property
    def has_work(self) -> bool:
        return any(outcome.is_new or outcome.differences for outcome in self.outcomes)

    @property
    def fingerprint(self) -> str:
        """Differs as soon as a preview would."""
        return hashlib.sha256(
            msgspec.json.encode((self.outcomes, sorted(map(str, self.warnings))))
        ).hexdigest()

    @property
    def summary(self) -> str:
        return _("New: {new}. Changed: {changed}. Unchanged: {unchanged}.").format(
            new=len(self.new), changed=len(self.changed), unchanged=len(self.unchanged)
        )

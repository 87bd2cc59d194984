"""An import is planned by reading only, which is its preview, then applied in one short transaction."""

from collections.abc import Callable
from enum import StrEnum, auto
from functools import partial

from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection, transaction
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from . import planning
from .grids import RefusedFileError, Remark
from .headers import TableFinder
from .kind import SpreadsheetKind
from .planning import Plan
from .reports import Report

_ATTEMPTS = 3
_ADVISORY_KEY = int.from_bytes(b"imports")


class Step(StrEnum):
    READING = auto()
    CHECKING = auto()
    WRITING = auto()


Progress = Callable[[Step, int, int], None]
"""Is told the step that begins, how many lines are checked, and of how many."""


def run(
    kind: SpreadsheetKind,
    content: bytes,
    *,
    author: Member | None = None,
    tab: str = "",
    apply: bool = False,
    previewed: str | None = None,
    progress: Progress = lambda step, done, total: None,
) -> Report:
    """With `apply`, write it all if there is no error, and if it still has the fingerprint `previewed`."""
    for _attempt in range(_ATTEMPTS):
        try:
            plan = _planned(kind, content, author, tab, progress)
        except RefusedFileError as refusal:
            return Report(errors=[refusal.remark], tabs=refusal.tabs)
        report = plan.report
        if not apply or report.errors or (previewed is not None and previewed != report.fingerprint):
            return report
        progress(Step.WRITING, len(report.outcomes), len(report.outcomes))
        try:
            report.applied = not report.has_work or _apply(plan)
        except ValidationError as error:
            return Report(errors=[Remark(text) for text in error.messages])
        if report.applied:
            return report
        del plan, report  # not to hold two at once
    return Report(errors=[Remark(_("The site kept changing while this file was checked. Try again."))])


def _planned(
    kind: SpreadsheetKind, content: bytes, author: Member | None, tab: str, progress: Progress
) -> Plan:
    progress(Step.READING, 0, 0)
    batch = kind.batch(author)  # first, since it notes what all the rest will be read from
    columns = kind.columns()
    plan = Plan(kind, batch, columns, TableFinder(kind, columns).table_in(content, tab))
    report = plan.report
    if not report.errors:
        plan.work_out(partial(progress, Step.CHECKING))
    for remarks in (report.errors, report.warnings):
        remarks.sort(key=lambda remark: (remark.row or 0, remark.column or 0))
    report.keep_first_errors(planning.MAX_ERRORS)
    return plan


def _apply(plan: Plan) -> bool:
    """False, with nothing written, if what it was planned on has changed."""
    try:
        with transaction.atomic():
            _wait_for_other_imports()
            plan.batch.lock(plan.changed_keys)
            plan.batch.check_author()
            if not plan.is_current():
                return False
            plan.writes.run()
            plan.batch.finish()
    except IntegrityError:  # on PostgreSQL, a row that was not locked may just have come or gone
        if plan.is_current():
            raise
        return False
    return True


def _wait_for_other_imports() -> None:
    """Or two could add the same name. SQLite has only one writer anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_KEY])

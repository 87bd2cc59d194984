"""Previews and imports from the page. A long one runs in its own process, and outlasts the request."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from filelock import FileLock

from equipment.spreadsheets import files, importing
from equipment.spreadsheets.importing import Step
from equipment.spreadsheets.reports import Report
from rpgcombat import children
from rpgcombat.community.models import Member
from rpgcombat.community.views import not_saved
from rpgcombat.write_failures import cause_of

from .drafts import Draft, Job
from .kinds import every_kind

logger = logging.getLogger(__name__)

SHORT_ROWS, SHORT_BYTES = 200, 300_000
"""A file within both is done in about a second, so within its request."""


class _TooLongError(Exception):
    pass


def start(draft: Draft, *, language: str, tab: str, confirmed: str | None = None) -> None:
    """It does nothing if the draft is being worked on, or was imported: a double click does no harm."""
    if not (lock := draft.claim(patience=0.2)):  # a page holds it for an instant, to see whether it is free
        return
    with ExitStack() as held:
        held.callback(lock.release)
        if not (former := draft.job()) or former.applied:
            return
        job = Job(
            file_name=former.file_name,
            language=language,
            asked_at=timezone.now(),
            tab=tab,
            confirmed=confirmed,
        )
        draft.store(job)
        with suppress(_TooLongError):
            if files.unpacked_size(draft.file.read_bytes()) <= SHORT_BYTES:
                work(draft, most_rows=SHORT_ROWS)
                return
        draft.store(job)
        threading.Thread(target=_supervise, args=[draft, held.pop_all().close], daemon=True).start()


def _supervise(draft: Draft, release: Callable[[], None]) -> None:
    """One process at a time for the whole site, which bounds the memory that imports take."""
    arguments = draft.member_id, draft.kind_key, draft.token.hex
    try:
        with (
            FileLock(Path(settings.DATA_DIR) / "importing.lock"),
            children.start(f"{__package__}.worker", *arguments) as child,
        ):
            child.wait()
    finally:
        release()


def work(draft: Draft, most_rows: int | None = None) -> None:
    """Does the draft's job, noting how far it has got. It stops if the draft is removed."""
    if not (job := draft.job()):
        return

    def tell(step: Step, done: int, total: int) -> None:
        if most_rows is not None and total > most_rows:
            raise _TooLongError
        job.step, job.done, job.total = step, done, total
        draft.store(job)

    with translation.override(job.language), suppress(FileNotFoundError):
        report = None
        try:
            report = _report(draft, job, tell)
        except PermissionDenied:
            job.failure = _("You may no longer import this kind of file.")
        except (DatabaseError, OSError) as error:
            if not (cause := cause_of(error)):
                raise
            logger.warning("An import failed, %s: %s", cause, error)
            job.failure = str(not_saved.words(cause, is_a_write=False)["reason"])
        # The page then says that it was interrupted, where an error would say that nothing was saved.
        with suppress(OSError):
            _conclude(draft, job, report)


def _conclude(draft: Draft, job: Job, report: Report | None) -> None:
    job.finished, job.applied = True, bool(report and report.applied and report.has_work)
    if report:
        draft.store(report)
    draft.store(job)
    if job.applied:
        draft.file.unlink()


def _report(draft: Draft, job: Job, tell: importing.Progress) -> Report:
    author, kind = Member.objects.get(pk=draft.member_id), every_kind().get(draft.kind_key)
    if not (kind and author.is_active and kind.open_to(author)):
        raise PermissionDenied
    return importing.run(
        kind,
        draft.file.read_bytes(),
        author=author,
        tab=job.tab,
        apply=job.confirmed is not None,
        previewed=job.confirmed,
        progress=tell,
    )

"""What a simulation's page receives: one line of JSON each time it has something new to show."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial

from asgiref.sync import sync_to_async
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rpgcombat.rules.state import DEAD

from ..access import session_runs
from ..audiences.scene import Scene
from . import runs
from .reports import report
from .worker import Job, Progress

HEADERS = {"X-Accel-Buffering": "no"}  # or nginx would hold the progress back


def line(status: str, *, done: bool = True, **more: object) -> str:
    return json.dumps({"status": status, "done": done, **more}) + "\n"


def stream(scene: Scene, session_key: str | None) -> AsyncGenerator[str]:
    """Reads the combat and the language now, since neither is at hand while the response is sent."""
    job = runs.job_for(scene)
    return follow(scene, job, partial(_progress_line, scene, job, translation.get_language()), session_key)


def follow(
    scene: Scene, job: Job, show: Callable[[Progress], str], session_key: str | None
) -> AsyncGenerator[str]:
    busy = line(_("The server is busy with other simulations. Try again in a moment."))
    withdrawn = line(_("This page no longer has access to the combat."))

    async def lines() -> AsyncGenerator[str]:
        try:
            async with aclosing(runs.follow(job)) as run:
                async for progress in run:
                    if not await sync_to_async(session_runs)(session_key, scene.combat.pk):
                        yield withdrawn
                        return
                    yield await asyncio.to_thread(show, progress)
        except runs.BusyError:
            yield busy

    return lines()


def _progress_line(scene: Scene, job: Job, language: str | None, progress: Progress) -> str:
    assert progress.tally
    fights = progress.tally.fights
    with translation.override(language):
        if not progress.done:
            status = _("Playing…")
        elif fights < job.fights:
            status = _("Stopped at the time limit: this fight is a long one to play.")
        else:
            status = ngettext("Done: {count} fight played.", "Done: {count} fights played.", fights)
        shown = number_format(fights, force_grouping=True)
        context = {
            "report": report(progress.tally, scene.state, job.leaders),
            "deadly": DEAD in scene.presenter.statuses,
        }
        html = render_to_string("combats/odds/report.html", context)
    return line(status.format(count=shown), done=progress.done, fights=fights, html=html)

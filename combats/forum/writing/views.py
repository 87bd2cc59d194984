from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rpgcombat.community.access import MemberRequest, absolute_url, members_only
from rpgcombat.community.models import Forum

from ...access import combat_run_by
from ...audiences.scene import Scene
from ...models import Combat
from ...views.replies import is_htmx
from . import bookmarks
from .forms import PostForm
from .markups import MARKUPS
from .posts import Writer
from .splitting import split


@require_safe
@never_cache
@members_only
def post(request: MemberRequest, pk: int) -> HttpResponse:
    scene, forum = Scene(combat_run_by(request.user, pk), gm=True), Forum.current()
    form = PostForm(request.GET.dict(), scene, forum)
    written = {}
    if form.is_valid():
        with translation.override(forum.language):
            written = _write(request, scene.combat, form.cleaned_data, forum.post_limit)
    frame = "combats/dialogs/frame.html" if is_htmx(request) else "combats/dialogs/page.html"
    context = {
        "frame": frame,
        "combat": scene.heading,
        "form": form,
        "post_language": forum.language,
        **written,
    }
    return render(request, "combats/posts/dialog.html", context, status=422 if form.errors else 200)


def _write(request: MemberRequest, combat: Combat, asked: dict[str, Any], limit: int) -> dict[str, Any]:
    copied = bookmarks.copied(request, combat)
    writer = Writer(combat, partial(absolute_url, request), copied, repeat=asked["repeat"])
    if asked["kind"] == "reminder" and not writer.late():
        return {"nobody_late": True}
    kinds = {
        "result": lambda: writer.result(asked["round"]),
        "opening": writer.opening,
        "reminder": writer.reminder,
        "correction": writer.correction,
        "closing": writer.closing,
    }
    draft = kinds[asked["kind"]]()
    bookmarks.remember(request, combat, draft.chapter.bookmarks)
    return {
        "parts": split(draft.post, MARKUPS[asked["format"]], limit),
        "can_repeat": asked["repeat"] or bool(draft.chapter.left_out),
    }

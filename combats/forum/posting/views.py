from functools import partial

import msgspec
from django.contrib import messages
from django.core.signing import BadSignature, Signer
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from rpgcombat.community.access import MemberRequest, absolute_url, members_only
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.models import Forum
from rpgcombat.community.repeats import repeatable

from ...access import combat_run_by
from ...audiences.scene import Scene
from ...models import Combat
from ...services import copying
from ...services.authors import GM
from ...services.copying import Contents, Receipt
from ...services.forum_names import set_forum_names
from ...services.locked import DeclinedError
from ...views import replies
from ...views.replies import is_htmx, posted_number
from . import framing
from .forms import PostForm
from .mentions import ForumNamesForm
from .news import News
from .posts import Writer


@require_safe
@never_cache
@members_only
def post(request: MemberRequest, pk: int) -> HttpResponse:
    """A preview, which records nothing."""
    scene, forum = Scene(combat_run_by(request.user, pk), gm=True), forum_of(request)
    form = PostForm(request.GET.dict(), News(scene, _lost(request)), forum)
    written = _write(request, form, forum) if form.is_valid() else {}
    frame = "combats/dialogs/frame.html" if is_htmx(request) else "combats/dialogs/page.html"
    context = {
        "frame": frame,
        "combat": scene.heading,
        "form": form,
        "post_language": forum.language,
        **written,
    }
    return render(request, "combats/posts/dialog.html", context, status=422 if form.errors else 200)


@repeatable
@require_POST
@members_only
def copied(request: MemberRequest, pk: int) -> HttpResponse:
    combat = combat_run_by(request.user, pk)
    try:
        receipt = msgspec.convert(_signer(combat).unsign_object(request.POST.get("receipt", "")), Receipt)
        copying.record(combat, GM(request.user), receipt, posted_number(request, "part"))
    except (BadSignature, DeclinedError):
        if is_htmx(request):
            return HttpResponseBadRequest()
        messages.error(
            request, _("The server refused to record this copy. Reload the page, then copy again.")
        )
        return redirect("combats:post", pk)
    if is_htmx(request):
        return HttpResponse(status=204)
    return redirect(reverse("combats:post", args=[pk], query={"format": receipt.format}))


@never_cache
@members_only
def forum_names(request: MemberRequest, pk: int) -> HttpResponse:
    scene = Scene(combat := combat_run_by(request.user, pk), gm=True)
    form = ForumNamesForm(replies.posted(request), scene)

    def save(by: GM) -> HttpResponse:
        set_forum_names(combat, by, form.names())
        return redirect(reverse("combats:post", args=[pk], query={"kind": "reminder"}))

    intro = _(
        "A reminder mentions each late player by this name. A character keeps it from one combat to the next."
    )
    return replies.dialog(
        request, scene, form, save, title=_("Names on the forum"), intro=intro, submit=_("Save")
    )


def _signer(combat: Combat) -> Signer:
    return Signer(salt=f"combats.copied.{combat.slug}")


def _lost(request: MemberRequest) -> int | None:
    """The box belongs to what is new, but is still sent when the GM picks another post."""
    text = request.GET.get("lost", "") if request.GET.get("kind", "news") == "news" else ""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def _write(request: MemberRequest, form: PostForm, forum: Forum) -> dict[str, object]:
    news, contents, format = form.news, form.contents(), form.cleaned_data["format"]
    combat = news.scene.combat
    writer = Writer(combat, partial(absolute_url, request), news.scene.history)
    if not contents and not writer.late():
        return {"nobody_late": True}
    with translation.override(forum.language):
        whole = writer.post(contents) if contents else writer.reminder()
        parts, lost_its_frame = framing.write(whole, forum, writer.style, format)
    written: dict[str, object] = {"parts": parts, "lost_its_frame": lost_its_frame}
    if not contents:
        late = writer.late_on_the_forum().items()
        unnamed = [news.scene.state.fighter(fighter).name for fighter, name in late if not name]
        return written | {"next_part": 1, "held": combat.is_held, "reminds": True, "unnamed": unnamed}
    written |= _progress(news, contents, format, len(parts))
    if form.cleaned_data["kind"] == "news":
        before = news.before(contents)
        written["previous"] = news.lost[0] if news.lost else before and before.pk
    return written


def _progress(news: News, contents: Contents, format: str, parts: int) -> dict[str, object]:
    """How much of this post has been copied, and what its page sends back when more is."""
    combat, copy = news.scene.combat, news.copy_of(contents)
    assert combat.published
    shown: dict[str, object] = {
        "held": contents.at > combat.published.number,
        "lost": bool(news.lost),
        "next_part": 1,
    }
    key = news.key(contents)
    if not news.is_new(contents):
        shown |= {"again": True, "copy": copy if copy and copy.complete else None}
        if not news.lost:
            return shown
        key = copy.key if copy else key  # copying it again records that the later posts were lost
    receipt = Receipt(key, contents, format, parts, news.lost)
    done = copy.parts.get(receipt.cut, []) if copy and copy.key == receipt.key else []
    return shown | {
        "receipt": _signer(combat).sign_object(msgspec.to_builtins(receipt), compress=True),
        "copied_parts": done,
        "next_part": min(set(range(1, parts + 1)) - set(done), default=1),
        "repeats_unfinished": news.repeats_unfinished(contents),
    }

from csp.constants import NONE, SELF, UNSAFE_INLINE
from csp.decorators import csp
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_sameorigin

from rpgcombat.community.access import MemberRequest, site_address, staff_only
from rpgcombat.community.markup.formats import MARKUPS
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.models import Forum
from rpgcombat.community.repeats import repeatable

from ....models import PostStyle
from ..framing import NAMES
from ..splitting import size
from .forms import PostStyleForm
from .showing import as_shown

# The preview holds the staff's own markup: it may have styles and the forum's images, but can run nothing.
_SANDBOX = {
    "sandbox": ["allow-same-origin"],
    "default-src": [NONE],
    "style-src": [SELF, UNSAFE_INLINE],
    "img-src": [SELF, "https:", "http:"],
    "base-uri": [NONE],
    "form-action": [NONE],
    "frame-ancestors": [SELF],
}


def _form(request: MemberRequest, forum: Forum) -> PostStyleForm:
    data = request.POST if request.method == "POST" else None
    return PostStyleForm(data, PostStyle.current(), forum, site_address(request))


def _stylesheet(style: PostStyle) -> str:
    return render_to_string("combats/posts/style/starter.css", {"colours": style.colours})


@never_cache
@staff_only
def edit(request: MemberRequest) -> HttpResponse:
    with transaction.atomic():
        forum = Forum.locked() if request.method == "POST" else forum_of(request)
        form = _form(request, forum)
        if form.is_valid():
            form.save()
            messages.success(request, _("The style of posts has been saved."))
            return redirect("combats:post_style")
    saved = PostStyle.current()
    context = {
        "form": form,
        "syntax": MARKUPS[forum.post_format].syntax,
        "names": NAMES if get_language() == "fr" else {name: name for name in NAMES},
        "is_outdated": bool(saved.header or saved.footer) and not saved.frames(forum.post_format),
        "stylesheet": _stylesheet(saved),
    }
    return render(request, "combats/posts/style/page.html", context)


@repeatable
@csp(_SANDBOX)
@xframe_options_sameorigin
@never_cache
@staff_only
def preview(request: MemberRequest) -> HttpResponse:
    """Of what the form holds, or else of what is saved. It saves nothing."""
    forum = forum_of(request)
    form = _form(request, forum)
    context = {"form": form, "is_dark": request.POST.get("background") == "dark"}
    if not form.errors:
        parts = form.text_of_the_sample()
        context |= {
            "parts": [(as_shown(text, forum.post_format), size(text)) for text in parts],
            "stylesheet": _stylesheet(form.instance),
        }
    return render(request, "combats/posts/style/preview.html", context)

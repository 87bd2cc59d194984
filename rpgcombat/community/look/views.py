"""The staff's page for the look, a visitor's choice of scheme, and the files that pages link to."""

from csp.constants import SELF
from csp.decorators import csp_update
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from ..access import MemberRequest, staff_only
from ..cookies import set_cookie
from ..middleware import forum_of
from ..models import Forum
from . import files, palette, styles
from .forms import ColourField, ColoursForm, PicturesForm, adjustments

_FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}

previews_files = csp_update({"img-src": [SELF, "blob:"]})
"""For a page that shows a chosen file before it is sent."""


@never_cache
@previews_files
@staff_only
def edit(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        form, pictures = ColoursForm(instance=Forum.current()), PicturesForm()
    else:
        pictures = PicturesForm(request.POST, request.FILES)
        decoded = pictures.is_valid()
        with transaction.atomic():
            form = ColoursForm(request.POST, instance=(forum := Forum.locked()))
            if form.is_valid() and decoded:
                for field, content in pictures.changes().items():
                    files.replace(forum, field, content)
                form.save()
                messages.success(request, _("The look has been saved."))
                return redirect("community:look")
        pictures.ask_again()
    context = {"form": form, "pictures": pictures, "notes": adjustments(forum_of(request).accent)}
    return render(request, "community/look.html", context, status=422 if form.is_bound else 200)


@staff_only
@require_safe
def colours(request: MemberRequest) -> HttpResponse:
    """For the preview."""
    try:
        accent = ColourField(required=False).clean(request.GET.get("accent"))
    except ValidationError as error:
        return JsonResponse({"variables": {}, "notes": error.messages})
    shown = {"accent": accent, "variables": palette.variables(accent), "notes": adjustments(accent)}
    return JsonResponse(shown)


@require_POST
def choose_scheme(request: HttpRequest) -> HttpResponse:
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    response = redirect(back if is_ours else "/")
    if (chosen := request.POST.get("scheme", "")) in Forum.Scheme.values:
        set_cookie(response, styles.SCHEME_COOKIE, chosen)
    return response


@require_safe
def stylesheet(request: HttpRequest) -> HttpResponse:
    text = styles.stylesheet(request.GET.get("accent", ""), request.GET.get("banner", ""))
    return HttpResponse(text, content_type="text/css", headers=_FOR_GOOD)


@require_safe
def picture(request: HttpRequest, name: str) -> HttpResponse:
    if not (content := files.read(name)):
        raise Http404
    return HttpResponse(content, content_type="image/webp", headers=_FOR_GOOD)

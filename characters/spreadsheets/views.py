"""Choose a kind, send a file, read its preview, confirm."""

from functools import partial
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.datastructures import MultiValueDict
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from equipment.rulebooks import usable_rulebooks
from equipment.spreadsheets import exporting, grids, importing
from equipment.spreadsheets.kind import SpreadsheetKind
from rpgcombat.community.access import MemberRequest, gms_only
from rpgcombat.community.middleware import forum_of

from . import drafts
from .kinds import every_kind, kinds_of

page_with_form = require_http_methods(["GET", "HEAD", "POST"])

# SQLite makes other writes wait, and fail after 20 s. A confirmation has longer, to finish what fitted.
PREVIEW_SECONDS, CONFIRMATION_SECONDS = 10, 13


class UploadForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("CSV or XLSX file"),
        help_text=gettext_lazy("At most 10,000 rows and 10 MB. Nothing changes until you confirm."),
    )

    def __init__(
        self, data: QueryDict | None = None, files: "MultiValueDict[str, UploadedFile[bytes]] | None" = None
    ) -> None:
        super().__init__(data, files, label_suffix="")

    def clean_file(self) -> bytes:
        content: bytes = self.cleaned_data["file"].read(grids.MAX_BYTES + 1)
        if len(content) > grids.MAX_BYTES:
            raise forms.ValidationError(str(grids.too_large()))
        return content


def _offered(request: MemberRequest) -> dict[str, SpreadsheetKind]:
    books = usable_rulebooks(forum_of(request), request.user).values()
    return {kind.key: kind for book in books for kind in kinds_of(book)}


def _kind_for(request: MemberRequest, key: str) -> SpreadsheetKind:
    if not (kind := _offered(request).get(key)):
        if not ((other := every_kind().get(key)) and other.rulebook.is_published):
            raise Http404
        raise PermissionDenied(_("This forum does not use that rule system."))
    if not kind.open_to(request.user):
        raise PermissionDenied(_("Only staff can do this."))
    return kind


@require_safe
@gms_only
def index(request: MemberRequest) -> HttpResponse:
    kinds = [kind for kind in _offered(request).values() if kind.open_to(request.user)]
    return render(request, "spreadsheets/index.html", {"kinds": kinds})


@page_with_form
@gms_only
def upload(request: MemberRequest, key: str) -> HttpResponse:
    kind = _kind_for(request, key)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        return redirect(
            "spreadsheets:preview", key, drafts.keep(request.user, kind, form.cleaned_data["file"])
        )
    return render(request, "spreadsheets/upload.html", {"kind": kind, "form": form})


@page_with_form
@never_cache
@gms_only
def preview(request: MemberRequest, key: str, token: UUID) -> HttpResponse:
    kind = _kind_for(request, key)
    if (content := drafts.find(request.user, kind, token)) is None:
        messages.info(request, _("This file has already been imported, or its preview has expired."))
        return redirect("spreadsheets:upload", key)
    confirmed = request.method == "POST"
    report = importing.run(
        kind,
        content,
        author=request.user,
        tab=request.GET.get("tab", ""),
        apply=confirmed,
        previewed=request.POST.get("fingerprint", ""),
        seconds=CONFIRMATION_SECONDS if confirmed else PREVIEW_SECONDS,
    )
    if report.applied:
        transaction.on_commit(partial(drafts.discard, request.user, kind, token))
    # The same preview, confirmed in a second tab, finds its work done, which is no failure.
    undone = not report.applied and bool(report.errors or report.new or report.changed)
    outdated = confirmed and undone and not report.out_of_time
    context = {"kind": kind, "report": report, "outdated": outdated, "form": UploadForm()}
    return render(request, "spreadsheets/preview.html", context, status=409 if outdated else 200)


@require_safe
@never_cache
@gms_only
def download(request: MemberRequest, key: str, extension: str, blank: bool) -> HttpResponse:
    kind = _kind_for(request, key)
    if extension not in exporting.CONTENT_TYPES:
        raise Http404
    name = _("{kind}-template").format(kind=key) if blank else key
    return HttpResponse(
        exporting.file_of(kind, extension, blank),
        content_type=exporting.CONTENT_TYPES[extension],
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")},
    )

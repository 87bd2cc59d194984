"""Choose a kind, send a file, read its preview, confirm."""

from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.datastructures import MultiValueDict
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from equipment.rulebooks import usable_rulebooks
from equipment.spreadsheets import csv_files, exporting, grids
from equipment.spreadsheets.kind import SpreadsheetKind
from rpgcombat.community.access import MemberRequest, gms_only
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.repeats import repeatable

from . import drafts, jobs, report_pages
from .drafts import Draft, Job
from .kinds import every_kind, kinds_of

page_with_form = require_http_methods(["GET", "HEAD", "POST"])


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
@never_cache
@gms_only
def index(request: MemberRequest) -> HttpResponse:
    kinds = {key: kind for key, kind in _offered(request).items() if kind.open_to(request.user)}
    recent = [
        (kinds[draft.kind_key], draft, job, draft.is_busy())
        for draft, job in drafts.of(request.user)
        if draft.kind_key in kinds
    ]
    return render(request, "spreadsheets/index.html", {"kinds": list(kinds.values()), "recent": recent})


@repeatable  # it writes nothing to the database
@page_with_form
@gms_only
def upload(request: MemberRequest, key: str) -> HttpResponse:
    kind = _kind_for(request, key)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if not form.is_valid():
        return render(request, "spreadsheets/upload.html", {"kind": kind, "form": form})
    name = grids.brief(str(request.FILES["file"]))
    job = Job(file_name=name, language=request.LANGUAGE_CODE, asked_at=timezone.now())
    draft = drafts.keep(request.user, key, form.cleaned_data["file"], job)
    jobs.start(draft, language=job.language, tab="")
    return redirect(draft)


@repeatable  # a draft is imported once, and only its last step may take the write lock
@page_with_form
@never_cache
@gms_only
def preview(request: MemberRequest, key: str, token: UUID) -> HttpResponse:
    """A draft's page, from its first progress to the report of its import."""
    kind, draft = _kind_for(request, key), Draft(request.user.pk, key, token)
    if not (job := draft.job()):
        messages.info(request, _("This file is no longer kept here. To import it, send it again."))
        address = reverse("spreadsheets:upload", args=[key])
        return HttpResponseClientRedirect(address) if "HX-Request" in request.headers else redirect(address)
    if request.method == "POST":
        _obey(request, draft, job)
        return redirect(draft)
    if "tab" in request.GET:
        if request.GET["tab"] != job.tab:
            jobs.start(draft, language=request.LANGUAGE_CODE, tab=request.GET["tab"])
        return redirect(draft)
    if job.finished and job.confirmed is None and job.language != request.LANGUAGE_CODE:
        jobs.start(draft, language=request.LANGUAGE_CODE, tab=job.tab)
    is_busy = draft.is_busy()
    job = draft.job() or job  # after that, or one that has just finished would seem interrupted
    # Even a finished job is under way until its process ends: a confirmation would start nothing.
    return _page_of(request, {"kind": kind, "draft": draft, "job": job}, is_busy)


def _obey(request: MemberRequest, draft: Draft, job: Job) -> None:
    """A confirmation is checked in the language of its preview, since a fingerprint is one of texts."""
    tab, language = request.POST.get("tab", job.tab), request.POST.get("language", "")
    if "again" in request.POST:
        jobs.start(draft, language=request.LANGUAGE_CODE, tab=tab)
    else:
        language = language if language in dict(settings.LANGUAGES) else job.language
        jobs.start(draft, language=language, tab=tab, confirmed=request.POST.get("fingerprint", ""))


def _page_of(request: MemberRequest, context: dict[str, Any], is_working: bool) -> HttpResponse:
    job, is_poll = context["job"], "HX-Request" in request.headers
    if is_working:
        return render(request, f"spreadsheets/{'progress' if is_poll else 'working'}.html", context)
    if is_poll:
        return HttpResponseClientRefresh()
    if job.failure or not job.finished:
        return render(request, "spreadsheets/stopped.html", context)
    report = context["draft"].report()
    lists = report_pages.listings(report, request.GET)
    # The same file, imported meanwhile from another preview, finds its work done, which is no failure.
    outdated = job.confirmed not in (None, report.fingerprint) and bool(report.errors or report.has_work)
    is_long = any(one.total > report_pages.PER_PAGE for one in lists.values())
    context |= {"report": report, "lists": lists, "outdated": outdated, "is_long": is_long}
    status = 409 if outdated else 200
    return render(request, "spreadsheets/preview.html", context | {"form": UploadForm()}, status=status)


@require_safe
@never_cache
@gms_only
def whole_report(request: MemberRequest, key: str, token: UUID) -> HttpResponse:
    draft = Draft(request.user.pk, _kind_for(request, key).key, token)
    if not ((job := draft.job()) and job.finished) or job.failure:
        return redirect(draft)
    content = csv_files.write(report_pages.as_table(draft.report())).encode("utf-8-sig")
    return _attachment(content, _("{kind}-report").format(kind=key), "csv")


@require_safe
@never_cache
@gms_only
def download(request: MemberRequest, key: str, extension: str, blank: bool) -> HttpResponse:
    kind = _kind_for(request, key)
    if extension not in exporting.CONTENT_TYPES:
        raise Http404
    name = _("{kind}-template").format(kind=key) if blank else key
    return _attachment(exporting.file_of(kind, extension, blank), name, extension)


def _attachment(content: bytes, name: str, extension: str) -> HttpResponse:
    return HttpResponse(
        content,
        content_type=exporting.CONTENT_TYPES[extension],
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")},
    )

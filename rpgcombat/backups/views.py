"""Staff's page about backups. It offers no download: a backup opens more than staff may see."""

import datetime
import shlex
import shutil

from django.conf import settings
from django.http import HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from ..community.access import MemberRequest, staff_only
from . import automatic, daily, schedule

MOST_LISTED = 14


@never_cache
@staff_only
def page(request: MemberRequest) -> HttpResponse:
    status, folder, kept = schedule.status(), automatic.folder(), daily.kept()
    context = {
        "status": status,
        "kept": kept[:MOST_LISTED],
        "more": len(kept[MOST_LISTED:]),
        "number": settings.DAILY_BACKUPS,
        "hour": datetime.time(daily.HOUR),
        "folder": folder,
        "free": shutil.disk_usage(folder if folder.is_dir() else settings.DATA_DIR).free,
        "host": split_domain_port(request.get_host())[0],
        "example": shlex.quote(str(status.last.file if status.last else folder / "daily-….zip")),
    }
    return render(request, "backups/page.html", context)

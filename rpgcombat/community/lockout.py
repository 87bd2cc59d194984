"""What django-axes asks of us when it counts wrong passwords."""

import logging

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from . import names
from .forms import SignInForm

logger = logging.getLogger(__name__)


def pseudonym(request: HttpRequest, credentials: dict[str, str | None] | None) -> str:
    """Every spelling that opens an account counts against it."""
    typed = (credentials or request.POST).get("username") or ""
    return names.fold(typed)[:255]  # folding can lengthen a name, and axes' column ends here


def refusal(request: HttpRequest, *_: object) -> HttpResponse:
    # Not the pseudonym: people type their password there by mistake.
    logger.warning(
        "Sign-in from %s refused: too many wrong passwords", getattr(request, "axes_ip_address", "")
    )
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    context = {
        "form": SignInForm(initial={"username": request.POST.get("username", "")}),
        "next": request.POST.get("next", ""),
        "locked_minutes": seconds // 60,
    }
    response = render(request, "community/sign_in.html", context, status=429)
    response["Retry-After"] = seconds
    return response

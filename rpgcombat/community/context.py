from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from .models import Forum


def forum(request: HttpRequest) -> dict[str, Any]:
    return {"forum": getattr(request, "forum", None) or SimpleLazyObject(Forum.current)}

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from ..access import MemberRequest, members_only
from ..repeats import repeatable
from ..styled.html import on_a_page
from ..styled.reading import read

LONGEST = 10_000
"""More than any box accepts."""


@repeatable
@require_POST
@members_only
def preview(request: MemberRequest) -> HttpResponse:
    """What a GM is typing, as the log would show it."""
    return HttpResponse(on_a_page(read(request.POST.get("text", "")[:LONGEST])))

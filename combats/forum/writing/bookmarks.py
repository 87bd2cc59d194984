"""Remembers, in the GM's session, the steps that have ended a post: see `chapters`.

Forgetting one only means that the next post tells it again.
"""

from collections.abc import Iterable

from django.http import HttpRequest

from ...models import Combat

KEY = "copied_steps"
KEPT = 500


def copied(request: HttpRequest, combat: Combat) -> set[int]:
    return {number for pk, number in request.session.get(KEY, ()) if pk == combat.pk}


def remember(request: HttpRequest, combat: Combat, numbers: Iterable[int]) -> None:
    if new := sorted(set(numbers) - copied(request, combat)):
        request.session[KEY] = [*request.session.get(KEY, ()), *([combat.pk, one] for one in new)][-KEPT:]

"""Who a request comes from, and which character it is about."""

from django.db.models import QuerySet
from django.http import HttpRequest

from characters.models import Character
from rpgcombat.community.access import member_of
from rpgcombat.community.numbers import is_id

from ..devices import characters_played
from ..services.entrants import Visitor


def visitor_of(request: HttpRequest) -> Visitor:
    return Visitor(member_of(request), characters_played(request))


def named(request: HttpRequest, field: str, among: list[Character]) -> Character | None:
    """The character whose id the form, or else the address, gives in that field."""
    pk = request.POST.get(field) or request.GET.get(field)
    return next((one for one in among if str(one.pk) == pk), None)


def sheet_named(request: HttpRequest, field: str) -> QuerySet[Character]:
    """The same among all sheets: one, or none."""
    pk = request.POST.get(field) or request.GET.get(field, "")
    return Character.objects.filter(pk=pk) if is_id(pk) else Character.objects.none()


def own_first(request: HttpRequest, characters: list[Character]) -> list[Character]:
    """The member's own, then those that are only played by their link."""
    return sorted(characters, key=lambda one: not one.owner_id or one.owner_id != request.user.pk)

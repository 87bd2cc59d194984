from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from equipment.rulesets import Ruleset
from rpgcombat.community.access import MemberRequest, View, staff_only


def with_ruleset(view: Callable[..., HttpResponse]) -> View:
    """For staff. The view gets the ruleset in place of its slug."""

    @never_cache
    @staff_only
    @wraps(view)
    def guarded(request: MemberRequest, slug: str, **more: object) -> HttpResponse:
        try:
            return view(request, Ruleset.objects.select_related("newest").get(slug=slug), **more)
        except Ruleset.DoesNotExist:  # it may also go while the view waits for its lock
            raise Http404(_("This system has been deleted.")) from None

    return guarded

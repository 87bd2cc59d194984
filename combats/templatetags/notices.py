from django import template
from django.http import HttpRequest

from rpgcombat.community.models import Member

from ..notices import visitors, webhooks

register = template.Library()

PRIVATE_PAGES = ("combats:play", "combats:player_home", "combats:notices")


def _token(request: HttpRequest | None) -> str:
    """Of the private link in the page's address."""
    page = request.resolver_match if request else None
    if not page or not page.view_name.startswith(PRIVATE_PAGES):
        return ""
    return str(page.kwargs.get("token", ""))


@register.simple_tag(takes_context=True)
def manifest_url(context: template.Context) -> str:
    return visitors.address("manifest", _token(context.get("request")))


@register.filter
def can_be_told(request: HttpRequest) -> bool:
    return visitors.can_be_told(request, _token(request))


@register.inclusion_tag("combats/notices/switch.html", takes_context=True)
def notify_me(context: template.Context, *, with_link: bool = True) -> dict[str, object]:
    request: HttpRequest = context["request"]
    token = _token(request)
    return {
        "switch": visitors.switch(request, token),
        "with_link": with_link,
        "is_member": request.user.is_authenticated,
        "needs_account": request.user.is_authenticated and not token,
    }


@register.inclusion_tag("combats/notices/broken.html")
def broken_webhooks(member: Member) -> dict[str, object]:
    return {"combats": webhooks.broken_for(member).order_by("pk").values_list("combat", "combat__title")}

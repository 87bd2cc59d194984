"""Links between the pages of a list."""

from django import template
from django.http import HttpRequest

register = template.Library()


@register.simple_tag
def page_link(request: HttpRequest, parameter: str, number: int) -> str:
    """Like Django's `querystring`, which needs to be given the parameter's name in the template."""
    asked = request.GET.copy()
    asked[parameter or "page"] = str(number)
    return f"?{asked.urlencode()}"

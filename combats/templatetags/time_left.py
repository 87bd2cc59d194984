from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.translation import ngettext

register = template.Library()


@register.inclusion_tag("combats/time_left.html")
def time_left(deadline: datetime) -> dict[str, object]:
    """Rounded down, as static/js/time-left.js goes on doing while the page is open."""
    seconds = int((deadline - timezone.now()).total_seconds())
    minutes = max(seconds // 60, 1)
    if days := minutes // 1440:
        left = ngettext("{count} day", "{count} days", days).format(count=days)
    elif hours := minutes // 60:
        left = ngettext("{count} hour", "{count} hours", hours).format(count=hours)
    else:
        left = ngettext("{count} minute", "{count} minutes", minutes).format(count=minutes)
    return {"deadline": deadline, "left": left if seconds >= 0 else ""}

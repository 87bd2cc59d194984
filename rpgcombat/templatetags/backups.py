from django import template

from ..backups import schedule

register = template.Library()


@register.inclusion_tag("backups/warning.html")
def backup_warning() -> dict[str, object]:
    return {"status": schedule.status(), "with_link": True}

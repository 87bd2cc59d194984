"""What a page says while a forum's own rules are still being written."""

from django import template

from ..rulebooks import offered_rulebooks

register = template.Library()


@register.inclusion_tag("site/awaited_rules.html", takes_context=True)
def awaited_rules(context: template.Context, *, remind_staff: bool = False) -> dict[str, bool]:
    """It shows if there is nothing to play. If `remind_staff`, they see it even beside other systems."""
    forum, is_staff = context["forum"], context["user"].is_staff
    if not forum.writes_its_rules:
        return {}
    books = offered_rulebooks(forum).values()
    reminds = remind_staff and is_staff and not any(book.ruleset for book in books)
    return {"shown": reminds or not books, "is_staff": is_staff}

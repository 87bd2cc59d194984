"""A character's combats, for its sheet: that page belongs to a lower app, which cannot import this one."""

from django import template

from ..audiences.overview import fought_by

register = template.Library()
register.simple_tag(fought_by)

"""Dates as French writes them: Django has no format for the “1er” of a month.

The settings make `date` a built-in filter, so it replaces Django's in every template, the admin's included.
"""

import datetime
import re

from django import template
from django.template import defaultfilters
from django.utils.formats import get_format
from django.utils.translation import get_language

register = template.Library()

_DAY_BEFORE_MONTH = re.compile(r"(?<!\\)j(?= [FMNbE])")


@register.filter("date", expects_localtime=True)
def written_date(moment: datetime.date | None, pattern: str = "DATE_FORMAT") -> str:
    """`pattern` is a format of Django's, or the name of one."""
    if isinstance(moment, datetime.date) and moment.day == 1 and get_language() == "fr":
        pattern = _DAY_BEFORE_MONTH.sub(r"j\\e\\r", get_format(pattern))
    return defaultfilters.date(moment, pattern)

"""What a page needs of the look: its scheme, and a stylesheet, since no style may be inline."""

import re
from urllib.parse import urlencode
from zlib import crc32

from django.http import HttpRequest
from django.urls import reverse

from ..middleware import forum_of
from ..models import Forum
from . import files, palette

SCHEME_COOKIE = "scheme"


def scheme_of(request: HttpRequest) -> str:
    """The visitor's choice, or else the forum's."""
    chosen = request.COOKIES.get(SCHEME_COOKIE, "")
    return chosen if chosen in Forum.Scheme.values else forum_of(request).scheme


def stylesheet(accent: str, banner: str) -> str:
    """Both come from its address, so whatever is not a colour or a picture's name is left out."""
    variables = palette.variables(accent) if re.fullmatch(palette.PATTERN, accent) else {}
    if re.fullmatch(files.PATTERN, banner):
        variables["--picture"] = f'var(--scrim), url("{files.url_of(banner)}")'
    return ":root {" + "".join(f" {name}: {value};" for name, value in variables.items()) + " }\n"


def stylesheet_url(accent: str, banner: str) -> str:
    """Empty if there is nothing to change. It is cached for good, so it follows the sheet's own text."""
    if not (accent or banner):
        return ""
    query = {"accent": accent, "banner": banner, "v": crc32(stylesheet(accent, banner).encode())}
    return f"{reverse('community:look_stylesheet')}?{urlencode(query)}"

"""What a tag's option means, as people type it and as each forum's editor writes it."""

import re
from urllib.parse import urlsplit

from PIL import ImageColor

BARE_ADDRESS = re.compile(r"(?i)(?<![\w/.@-])(?:https?://|www\.)[^\s\[\]<>\"«»“”…]+")
_QUOTED = re.compile(r"""\s*(?:"([^"]*)"|'(.*?)'(?!\S)|[“«]([^”»]*)[”»])""")
_NAMED = re.compile(r"(?i)\s(?:author|name)(=.*)")
_AFTER_A_NAME = re.compile(r",\s*post:.*|;n?\d+$|\s\w+=.*")


def value_of(option: str) -> str:
    """`option` is all that follows the tag's name."""
    if not option.lstrip().startswith("="):
        return ""
    typed = option.lstrip()[1:]
    quoted = _QUOTED.match(typed)
    return (quoted[quoted.lastindex or 0] if quoted else typed).strip()


def author_in(option: str) -> str:
    """Without the number of the post that was quoted."""
    named = _NAMED.match(option)
    return " ".join(_AFTER_A_NAME.sub("", value_of(named[1] if named else option)).split())


def colour_in(option: str) -> str | None:
    """As `#rrggbb`. Pillow lets a channel go out of range at either end."""
    typed = re.sub(r"(?i)^(?=(?:[0-9a-f]{3}){1,2}$)", "#", value_of(option))
    try:
        channels = ImageColor.getrgb(typed)[:3]
    except ValueError:
        return None
    return "#" + "".join(f"{min(max(channel, 0), 255):02x}" for channel in channels)


def web_address(typed: str) -> str | None:
    """Only of http and https."""
    address = re.sub(r"(?i)^(?=www\.)", "https://", typed.strip())
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    is_sound = parts.scheme in ("http", "https") and re.search(r"\w", parts.hostname or "")
    if not is_sound or not address.isprintable() or re.search(r"[\s\\]", parts.netloc):
        return None
    return parts.scheme + address[len(parts.scheme) :]


def without_punctuation(address: str) -> str:
    """What ends a sentence is no part of an address in it, nor is a bracket that it did not open."""
    spare = address.count(")") - address.count("(")
    while address[-1] in ".,;:!?'’*" or (address[-1] == ")" and spare > 0):
        spare -= address[-1] == ")"
        address = address[:-1]
    return address

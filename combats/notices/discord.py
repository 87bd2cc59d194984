"""News as one message in a Discord channel. Anyone may read it there, so it holds only public links."""

import json
import re
from collections.abc import Sequence

from rpgcombat.community.markup.escaping import ZERO_WIDTH

from ..models.notices import Contact
from . import contacts
from .calling import Call
from .news import News, Topic

LONGEST = 2000
MOST_MENTIONS = 40
"""For one piece of news, so that it always fits."""
NO_PREVIEWS = 4


def escape(text: str) -> str:
    """Keeps it from becoming a style, a link, a mention, an emoji or a new line."""
    text = re.sub(r"[\\`*_~|\[\]<>#-]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"[@:](?=\S)|\.(?=[^\W\d]\w)", rf"\g<0>{ZERO_WIDTH}", text)


class Channel:
    def __init__(self, address: str, site: str, news: Sequence[News]) -> None:
        self.address, self.site = address, site
        readers = (reader for one in news for reader in one.readers)
        known = contacts.in_force(contacts.reaching(readers).filter(browser=None))
        self.mentions = {one.key: _ids(one, known) for one in news}

    def fits(self, news: Sequence[News]) -> bool:
        """Each mention takes twenty characters or more, so Discord's limit of a hundred is kept too."""
        return len(self._content(news).encode("utf-16-le")) // 2 <= LONGEST

    def call(self, news: Sequence[News]) -> Call:
        users = list(dict.fromkeys(user for one in news for user in self.mentions[one.key]))
        message = {
            "content": self._content(news),
            "allowed_mentions": {"parse": [], "users": users},
            "flags": NO_PREVIEWS,
        }
        headers = {"Content-Type": "application/json", "User-Agent": f"DiscordBot ({self.site}, 1) rpgcombat"}
        # Without `wait`, Discord also answers yes for a message that it did not save.
        address = f"{self.address}{'&' if '?' in self.address else '?'}wait=true"
        return Call(address, headers, json.dumps(message).encode())

    def _content(self, news: Sequence[News]) -> str:
        pages: dict[tuple[str, str], dict[str, list[str]]] = {}
        for one in news:
            called = pages.setdefault((one.title, one.public_page), {}).setdefault(one.sentence, [])
            mentions = (f"<@{user}>" for user in self.mentions[one.key])
            called.append(" ".join([f"**{escape(one.name)}**", *mentions] if one.name else mentions))
        blocks = []
        for (title, page), sentences in pages.items():
            lines = (
                " — ".join(filter(None, [", ".join(to), escape(said)])) for said, to in sentences.items()
            )
            blocks.append("\n".join([f"**{escape(title)}**", *lines, f"<{self.site}{page}>"]))
        return "\n\n".join(blocks)


def _ids(news: News, known: list[Contact]) -> list[str]:
    """For each reader, the id that was given last. Results ask nothing of anyone, so they ping nobody."""
    readers = () if news.topic is Topic.RESULTS else news.readers
    found = (
        next((one.discord_id for one in known if contacts.reaches(one, reader)), "") for reader in readers
    )
    return list(dict.fromkeys(filter(None, found)))[:MOST_MENTIONS]

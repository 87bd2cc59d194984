"""The preview of a post, and the requests that its page makes when a part is copied."""

import html
import re

from tests.combats.table import text_of

HTMX = {"HX-Request": "true"}


def bare(text):
    return re.sub(r"\[/?(b|i|color)\b[^]]*]|\u200b", "", text).replace("\u00a0", " ")


class Preview:
    def __init__(self, browser, table, **asked):
        self.browser, self.table = browser, table
        response = browser.get(table.url("post"), asked, headers=HTMX)
        assert response.status_code == 200
        self.page, self.words = response.text, text_of(response)
        self.parts = [html.unescape(one) for one in re.findall(r"<textarea[^>]*>(.*?)</", self.page, re.S)]
        self.receipt = self._find(r'name="receipt" value="([^"]+)"')
        self.previous = self._find(r'name="lost" value="(\d+)"')
        self.next_part = int(self._find(r'data-part="(\d+)" data-next') or 0)

    def _find(self, pattern):
        return (found := re.search(pattern, self.page)) and found[1]

    @property
    def text(self):
        """The whole post, without its tags."""
        return bare("\n".join(self.parts))

    def copy(self, *parts):
        """All of its parts, unless some are named."""
        for part in (parts or range(1, len(self.parts) + 1)) if self.receipt else ():
            fields = {"receipt": self.receipt, "part": part}
            assert self.browser.post(self.table.url("post_copied"), fields, headers=HTMX).status_code == 204
        return self

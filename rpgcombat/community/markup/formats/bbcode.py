import re

from ..document import Block, PostRow, Quote, Run
from ..escaping import escape_bbcode
from .base import BOLD, GAUGE_COLOURS, Markup, fold_dice


class BBCode(Markup):
    syntax = "bbcode"
    SMALL = {"phpbb": "[size=85]{}[/size]", "mybb": "[size=x-small]{}[/size]", "xenforo": "[size=2]{}[/size]"}
    """The unit of `size` differs by engine: one's small print is huge on another."""
    SPOILER = "[spoiler]{}[/spoiler]"

    def escape(self, text: str) -> str:
        return escape_bbcode(text)

    def dress(self, text: str, run: Run) -> str:
        if run.bold or run.style in BOLD:
            text = f"[b]{text}[/b]"
        if run.italic or run.style == "story":
            text = f"[i]{text}[/i]"
        colour = run.colour or self.colours.get(GAUGE_COLOURS.get(run.style, run.style))
        return f"[color={colour}]{text}[/color]" if colour else text

    def link(self, label: str, address: str) -> str:
        return f"[url={address}]{label}[/url]" if label else f"[url]{address}[/url]"

    def image(self, description: str, address: str) -> str:
        return f"[img]{address}[/img]"

    def quote(self, lines: list[str], quote: Quote) -> str:
        return f"[quote{self.option(quote.author)}]{self.paragraph(lines)}[/quote]"

    def block(self, block: Block) -> str:
        text = super().block(block)
        return self.small(text) if block.layout == "small" else text

    def option(self, text: str) -> str:
        """No engine can escape what would end a tag's option."""
        text = self.escape(re.sub(r'[][\\"]', "", text).replace("'", "’")).strip()
        return f'="{text}"' if text else ""


class Forumactif(BBCode):
    """The gauges are a table, and the dice fold away in a spoiler."""

    def arrange(self, blocks: list[Block]) -> list[Block]:
        return fold_dice(blocks)

    def mention(self, name: str) -> str:
        return '@"{}"'.format(self.escape(name.replace('"', "")))

    def rows(self, block: Block, rows: list[PostRow]) -> str:
        if block.layout != "table":
            return super().rows(block, rows)
        # The engine gives cells no padding.
        cells = ("".join(f"[td]{self.line(cell)}\u00a0\u00a0[/td]" for cell in row.cells) for row in rows)
        return "".join(f"[tr]{one}[/tr]" for one in cells)

    def block(self, block: Block) -> str:
        if block.layout == "lines":
            return super().block(block)
        rows = self.rows(block, block.rows)
        if block.layout == "spoiler":
            return f"[spoiler{self.option(block.title)}]{rows}[/spoiler]"
        return f"{self.line([Run(block.title, 'heading')])}\n[table]{rows}[/table]"

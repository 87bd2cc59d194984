from collections.abc import Iterable
from html import escape

from ..document import Block, PostRow, Quote, Run
from ..escaping import escape_bbcode
from .base import BOLD, Markup, fold_dice


class HTML(Markup):
    """Classes carry the looks. It is all on one line, since a forum turns each line break into a `br`."""

    syntax = "html"
    line_break = "<br>"
    block_break = ""

    def escape(self, text: str) -> str:
        """A forum that allows HTML still reads BBCode and smileys, such as the `;)` of `&gt;)`."""
        return escape_bbcode(escape(text, quote=False))

    def dress(self, text: str, run: Run) -> str:
        if run.bold:
            text = f"<b>{text}</b>"
        if run.italic:
            text = f"<i>{text}</i>"
        if run.colour:
            text = f'<span style="color: {run.colour}">{text}</span>'
        if run.style == "text":
            return text
        tag = "b" if run.style in BOLD else {"story": "i", "faint": "small"}.get(run.style, "span")
        name = "story" if run.style == "upright" else run.style
        return f'<{tag} class="rpgc-{name}">{text}</{tag}>'

    def link(self, label: str, address: str) -> str:
        return f'<a href="{escape(address)}">{label or escape(address)}</a>'

    def image(self, description: str, address: str) -> str:
        described = description.replace('"', "&quot;")
        return f'<img class="rpgc-image" src="{escape(address)}" alt="{described}">'

    def quote(self, lines: list[str], quote: Quote) -> str:
        author = f"<cite>{self.escape(quote.author)}</cite>" if quote.author else ""
        return f'<blockquote class="rpgc-quote">{author}{self.paragraph(lines)}</blockquote>'

    def paragraph(self, lines: list[str]) -> str:
        return f"<p>{super().paragraph(lines)}</p>"

    def arrange(self, blocks: list[Block]) -> list[Block]:
        return fold_dice(blocks)

    def rows(self, block: Block, rows: list[PostRow]) -> str:
        if block.layout != "table":
            return "".join(self.passages(block, rows))
        cells = ("".join(f"<td>{self.line(cell)} </td>" for cell in row.cells) for row in rows)
        return "".join(f"<tr>{one}</tr>" for one in cells)

    def block(self, block: Block) -> str:
        tag, title, rows = "div", self.escape(block.title), self.rows(block, block.rows)
        if block.layout == "spoiler":
            tag, title = "details", f"<summary>{title}</summary>"
        elif title:
            title = f'<p><b class="rpgc-heading">{title}</b></p>'
        if block.layout == "table":
            rows = f"<table>{rows}</table>"
        return f'<{tag} class="rpgc-{block.role}">{title}{rows}</{tag}>'

    def write(self, blocks: Iterable[Block]) -> str:
        return f'<div class="rpgc">{super().write(blocks)}</div>'

    def raw(self, text: str) -> str:
        return " ".join(line.strip() for line in text.splitlines())

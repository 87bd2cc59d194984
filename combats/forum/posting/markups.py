"""The formats that forums read. Every run is escaped: names and prose stay text."""

import re
from abc import ABC, abstractmethod
from dataclasses import replace

from django.utils.translation import gettext as _

from characters import bbcode
from rpgcombat.community.models import Forum

from .document import Block, PostRow, Run, Runs, Style, merged


class Markup(ABC):
    line_break = "\n"

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def dress(self, run: Run) -> str:
        """A run that is escaped, and has no space at either end."""

    def line(self, runs: Runs) -> str:
        written = []
        for run in merged(runs):
            text = self.escape(run.text)
            before, words, after = text.partition(text.strip() or text)
            written.append(before + self.dress(run._replace(text=words)) + after if words.strip() else words)
        return "".join(written).strip()

    def arrange(self, blocks: list[Block]) -> list[Block]:
        """The blocks in the layouts that this format has."""
        return [replace(block, layout="lines") for block in blocks]

    def row(self, block: Block, row: PostRow) -> str:
        return self.line_break.join(map(self.line, [row.runs, row.dice] if row.dice else [row.runs]))

    def block(self, block: Block) -> str:
        title = [self.line([Run(block.title, "strong")])] if block.title else []
        return self.line_break.join(title + [self.row(block, row) for row in block.rows])


class BBCode(Markup):
    """No `size`, whose unit differs by engine. The colours read on light themes and on dark ones."""

    TAGS: dict[Style, str] = {
        "text": "{}",
        "strong": "[b]{}[/b]",
        "story": "[i]{}[/i]",
        "faint": "[color=#808080]{}[/color]",
        "harm": "[color=#d9434a][b]{}[/b][/color]",
        "heal": "[color=#2b9350][b]{}[/b][/color]",
        "magic": "[color=#447ddb][b]{}[/b][/color]",
        "notable": "[color=#b3780a][b]{}[/b][/color]",
        "good": "[color=#2b9350]{}[/color]",
        "warn": "[color=#b3780a]{}[/color]",
        "bad": "[color=#d9434a]{}[/color]",
        "link": "[url={url}]{}[/url]",
    }

    def escape(self, text: str) -> str:
        return bbcode.escape(text)

    def dress(self, run: Run) -> str:
        return self.TAGS[run.style].format(run.text, url=run.url)


class Forumactif(BBCode):
    """The gauges are a table, and the dice fold away in a spoiler."""

    def arrange(self, blocks: list[Block]) -> list[Block]:
        arranged = []
        for block in blocks:
            arranged.append(replace(block, rows=[PostRow(row.cells) for row in block.rows]))
            if dice := [PostRow([self._first_name(row), row.dice]) for row in block.rows if row.dice]:
                arranged.append(Block(dice, _("The dice"), "spoiler"))
        return arranged

    @staticmethod
    def _first_name(row: PostRow) -> Runs:
        return [run for run in row.runs if run.style == "strong"][:1]

    def row(self, block: Block, row: PostRow) -> str:
        if block.layout != "table":
            return super().row(block, row)
        # The engine gives cells no padding.
        return "[tr]" + "".join(f"[td]{self.line(cell)}\u00a0\u00a0[/td]" for cell in row.cells) + "[/tr]"

    def block(self, block: Block) -> str:
        if block.layout == "lines":
            return super().block(block)
        rows = [self.row(block, row) for row in block.rows]
        if block.layout == "spoiler":
            return f'[spoiler="{block.title}"]{self.line_break.join(rows)}[/spoiler]'
        return f"{self.line([Run(block.title, 'strong')])}\n[table]{''.join(rows)}[/table]"


class Markdown(Markup):
    """What Discord and Discourse both read, so no tables."""

    line_break = "  \n"
    BOLD = ("strong", "harm", "heal", "magic", "notable")

    def escape(self, text: str) -> str:
        return bbcode.defuse(re.sub(r"[\\`*_~|\[<>#&$]", r"\\\g<0>", text))

    def dress(self, run: Run) -> str:
        text = run.text
        if run.style == "link":
            return f"[{text}]({run.url})"
        return f"**{text}**" if run.style in self.BOLD else f"*{text}*" if run.style == "story" else text

    def line(self, runs: Runs) -> str:
        # At the start of a line, these would begin a list or underline a heading.
        return re.sub(r"^(?:(?=[-+=])|\d+(?=[.)]))", r"\g<0>\\", super().line(runs))


MARKUPS: dict[str, Markup] = {
    Forum.PostFormat.BBCODE: BBCode(),
    Forum.PostFormat.FORUMACTIF: Forumactif(),
    Forum.PostFormat.MARKDOWN: Markdown(),
}

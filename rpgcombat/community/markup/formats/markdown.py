import re

from ..document import Quote, Run, Runs
from ..escaping import defuse
from .base import BOLD, Markup


class Markdown(Markup):
    """What Discord and Discourse both read, so no tables and no colours."""

    line_break = "  \n"

    def escape(self, text: str) -> str:
        return defuse(re.sub(r"[\\`*_~|\[<>#&$]", r"\\\g<0>", text))

    def dress(self, text: str, run: Run) -> str:
        stars = "**" * (run.bold or run.style in BOLD) + "*" * (run.italic or run.style == "story")
        return f"{stars}{text}{stars}"

    def link(self, label: str, address: str) -> str:
        return "[{}]({})".format(label.replace("]", "\\]"), address) if label else f"<{address}>"

    def image(self, description: str, address: str) -> str:
        return "![{}]({})".format(description.replace("]", "\\]"), address)

    def quote(self, lines: list[str], quote: Quote) -> str:
        """It ends with a blank line, or what follows would join it."""
        author = [self.line([Run(quote.author, "strong")])] if quote.author else []
        return self.paragraph([f"> {line}" for line in author + lines]) + "\n"

    def line(self, runs: Runs) -> str:
        # At the start of a line, these would begin a list or underline a heading.
        return re.sub(r"^(?:(?=[-+=])|\d+(?=[.)]))", r"\g<0>\\", super().line(runs))

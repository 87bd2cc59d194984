"""Writes docs/rules/ from the rules' pages, as a new site shows them: `python -m tests.rule_docs`."""

import os
import re
from pathlib import Path

import django
from bs4 import BeautifulSoup
from django.core.management import call_command
from django.test import Client
from django.test.utils import setup_test_environment
from markdownify import MarkdownConverter

from rpgcombat.rules.registry import KEYS, SYSTEMS

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "rules"
ADDRESSES = {
    "common": "/rules/",
    **{key: f"/rules/{key}/" for key in KEYS if not SYSTEMS[key].plays_rulesets},
}
COLONS = {"en": ":", "fr": "\u00a0:"}
NOTICES = {
    "en": "This is a copy of the site’s page `{address}`. Here, “this forum” means a new site, with the "
    "starter catalogue and the default options. See also [the index](README.md), and "
    "[this page in French]({name}.fr.md).",
    "fr": "Ceci est une copie de la page `{address}` du site. Ici, «\u00a0le forum\u00a0» désigne un site "
    "neuf, avec le catalogue de départ et les options par défaut. Voir aussi "
    "[cette page en anglais]({name}.md).",
}


def file_name(name, language):
    return f"{name}.md" if language == "en" else f"{name}.{language}.md"


class RulesConverter(MarkdownConverter):
    """Markdown has no folds, lists of definitions or site addresses."""

    def convert_hN(self, n, el, text, parent_tags):
        return f'\n\n{"#" * n} <a id="{el["id"]}"></a>{el.get_text()}\n\n'

    def convert_a(self, el, text, parent_tags):
        if el.parent.name == "dt" and el.parent.get_text() == text:  # an effect's link to itself
            return text
        address, _, anchor = el["href"].partition("#")
        names = {value: name for name, value in ADDRESSES.items()}
        page = file_name(names[address], self.options["language"]) if address else ""
        return f"[{text}]({page}#{anchor})"

    def convert_summary(self, el, text, parent_tags):
        return f"\n\n#### {text}\n\n"

    def convert_dl(self, el, text, parent_tags):
        colon = COLONS[self.options["language"]]
        items = (
            f"- **{self._on_one_line(term)}**{colon} {self._on_one_line(term.find_next_sibling('dd'))}\n"
            for term in el.find_all("dt")
        )
        return f"\n\n{''.join(items)}\n"

    def _on_one_line(self, el):
        text = "".join(self.process_element(child, parent_tags=set()) for child in el.children)
        return re.sub(r"[ \n]+", " ", text).strip()

    def convert_br(self, el, text, parent_tags):
        return "<br>"


def markdown_of(name, language):
    address = ADDRESSES[name]
    html = Client(headers={"accept-language": language}).get(address).text
    page = BeautifulSoup(re.sub(r"[ \n]+", " ", html), "html.parser")
    converter = RulesConverter(bullets="-", language=language)
    blocks = [
        f"<!-- Made from templates/systems/{name}/rules.{language}.html: edit that, then `make rules`. -->",
        f"# {page.h1.get_text()}",
        NOTICES[language].format(address=address, name=name),
        *(converter.convert_soup(section).strip() for section in page.select(".prose > section")),
    ]
    return re.sub(r"\n[ \n]*\n", "\n\n", "\n\n".join(blocks)) + "\n"


def documents():
    """The text of each file. It needs a database that holds the starter catalogue and nothing else."""
    return {
        FOLDER / file_name(name, language): markdown_of(name, language)
        for name in ADDRESSES
        for language in NOTICES
    }


def main():
    # These settings use an empty data folder, so no real site is read or migrated.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ.pop("TEST_DATABASE_URL", None)
    django.setup()
    setup_test_environment()
    call_command("migrate", verbosity=0)
    for path, text in documents().items():
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()

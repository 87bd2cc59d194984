"""Checks the French catalogue against the source, changing nothing. With --update, rebuilds it first."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ["rpgcombat", "combats", "characters", "equipment", "templates"]
CATALOGUE = Path("rpgcombat/locale/fr/LC_MESSAGES/django.po")
PLACEHOLDER = re.compile(r"%%|%(?:\(\w+\))?[.\d]*[sdifr]|\{[^{}]*\}")
CODE = re.compile(r"<code>.*?</code>|<[^<>]+>|https?://\S*|\w+\(\d[^()]*\)")
NAME = r"(?:\{|%\()(?:names?|actor|target|fighter|boss|guard|ward|bearer|member|author|effect|title)[})]"
STYLE = {
    r"'|\.\.\.|[\"“”]": "write ’, … and « »",
    r" [:;?!»]|[\w})…][;?!»]|[\w})]:(?!\S)|«(?![\xa0\u202f])": "put a no-break space by : ; ? ! « »",
    r"(?:\d|\}|\)s) ?%(?![(sd])": "put a no-break space before %",
    rf"(?i)\b(?:de|que) {NAME}": "“de Éléonore” would need an elision: turn the sentence, or quote the name",
    r"\w\(e\)|\w·e\b": "turn the sentence so that it needs no gender",
    r"(?i)\bpseudonymes?\b": "write “pseudo”",
    r"(?i)\bà nouveau\b": "write “de nouveau”",
    r"(?i)\bdéfaire\b": "write “annuler”",
    r"(?i)(?<![{(])\brounds?\b": "write “tour”",
    r"(?i)\bmaîtres? du jeu\b": "write “MJ”",
    r"[%}] du temps": "write “des cas”",
}


def extract():
    """The catalogue as `makemessages` would leave it, made in a copy of the source."""
    with tempfile.TemporaryDirectory() as folder:
        for source in SOURCES:
            shutil.copytree(ROOT / source, Path(folder, source), ignore=shutil.ignore_patterns("__pycache__"))
        env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        command = ["makemessages", "--locale=fr", "--no-location", "--no-obsolete", "--verbosity=0"]
        Path(folder, "locale").symlink_to(Path(folder, "rpgcombat/locale"))
        subprocess.run([sys.executable, "-m", "django", *command], cwd=folder, env=env, check=True)
        return polib.pofile(Path(folder, CATALOGUE).read_text(encoding="utf-8"), wrapwidth=0)


def french(entry):
    return [entry.msgstr_plural.get(form, "") for form in (0, 1)] if entry.msgid_plural else [entry.msgstr]


def placeholders(text):
    return set(PLACEHOLDER.findall(text)) - {"%%"}


def faults(catalogue):
    for entry in catalogue:
        if entry.fuzzy or not all(french(entry)):
            yield f"No French for {entry.msgid!r}"
            continue
        *singular, last = map(placeholders, french(entry))
        wanted = placeholders(entry.msgid_plural or entry.msgid)
        if last != wanted or any(form not in (wanted, placeholders(entry.msgid)) for form in singular):
            yield f"The French for {entry.msgid!r} has other placeholders"


def slips(catalogue):
    """Where the French breaks a rule of typography, or strays from the glossary."""
    for entry in catalogue:
        prose = [CODE.sub("x", text) for text in french(entry)]
        for pattern, advice in STYLE.items():
            if any(re.search(pattern, text) for text in prose):
                yield f"In {french(entry)[-1]!r}, {advice}"


def compiled_is_stale(po):
    def contents(entries):
        return {(entry.msgctxt, entry.msgid): french(entry) for entry in entries}

    mo = po.with_suffix(".mo")
    translated = polib.pofile(str(po)).translated_entries()
    return not mo.exists() or contents(polib.mofile(str(mo))) != contents(translated)


def main():
    if not shutil.which("xgettext"):
        sys.exit("Translations were not checked: this needs GNU gettext (on Debian: apt install gettext).")
    po = ROOT / CATALOGUE
    catalogue = extract()
    if "--update" in sys.argv:
        catalogue.metadata.pop("POT-Creation-Date", None)
        catalogue.save(str(po))
        catalogue.save_as_mofile(str(po.with_suffix(".mo")))
    found = [*faults(catalogue), *slips(catalogue)]
    if compiled_is_stale(po):
        found.append("django.mo is out of date")
    if found:
        sys.exit("\n".join([*found, f"Run `make messages`, complete {CATALOGUE}, and run it again."]))
    print(f"All {len(catalogue)} messages have their French.")


if __name__ == "__main__":
    main()

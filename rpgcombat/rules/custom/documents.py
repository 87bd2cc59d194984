"""A ruleset's TOML text, to and from plain tables. Decimals are read exactly as they are written."""

from decimal import Decimal
from typing import Any

import tomli_w

from ..formulas.mistakes import Mistake
from ..text_files import decode, toml_tables
from .mistakes import RulesetError

FORMAT = 1
MAX_BYTES = 2_000_000

Document = dict[str, Any]
"""The tables of a file, whether or not they make a valid ruleset."""


def text_of_file(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise RulesetError([Mistake("file_too_large", limit=MAX_BYTES)])
    return decode(content)


def read(text: str) -> Document:
    try:
        return toml_tables(text, parse_float=Decimal)
    except ValueError as error:
        raise RulesetError([Mistake("not_toml", detail=str(error)[:200])]) from None


def write(document: Document) -> str:
    return tomli_w.dumps(document, indent=2)

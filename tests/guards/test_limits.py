"""docs/limits.md and docs/settings.md say what the code does. Each form's own tests try its refusals."""

import re

import pytest
from django.conf import settings

from characters.models import phases
from combats import models
from combats.forms import recruits, tools
from combats.services import undoing
from rpgcombat import settings as shipped
from rpgcombat.rules import commands, dice
from rpgcombat.rules.state import MAX_TURNS
from tests.servers import ROOT


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        ("a request's body", settings.BODY_LIMIT_MB),
        ("a form", settings.DATA_UPLOAD_MAX_NUMBER_FIELDS),
        ("requests from one address", shipped.RATE_LIMIT),
        ("[wrong passwords]", settings.AXES_FAILURE_LIMIT),
        ("fighters in a combat", commands.MAX_FIGHTERS),
        ("copies of a monster", recruits.MAX_COPIES),
        ("turns that a monster", MAX_TURNS),
        ("[phases]", phases.MAX_PHASES),
        ("phases in a combat", models.phases.MAX_PHASES),
        ("the text of a phase", phases.MAX_TEXT),
        ("dice in one roll", dice.MAX_COUNT),
        ("faces of a die", dice.MAX_SIDES),
        ("fixed amount", dice.MAX_BONUS),
        ("steps undone", undoing.MAX_STEPS),
        ("a pseudonym", models.MAX_NAME),
        ("a narration", tools.MAX_PROSE),
    ],
)
def test_the_stated_limit_is_the_real_one(row, limit):
    (line,) = (
        one for one in (ROOT / "docs/limits.md").read_text().splitlines() if one.startswith(f"| {row}")
    )
    assert f"{limit:,}" in re.findall(r"\d+(?:,\d+)*", line.split("|")[2])


def test_every_variable_is_documented():
    source = (ROOT / "rpgcombat/settings.py").read_text() + (ROOT / "rpgcombat/data_folder.py").read_text()
    read = set(re.findall(r'(?:env\.\w+|environ\.get|_count|_origins)\("([A-Z_]+)"', source))
    assert read == set(
        re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    )

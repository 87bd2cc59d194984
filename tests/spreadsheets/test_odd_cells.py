import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.registry import SYSTEMS
from characters.services.samples import sample_sheets
from characters.spreadsheets.kinds import KINDS
from equipment.spreadsheets import exporting

from .files import attempt

ODD = st.one_of(
    st.sampled_from(
        [
            *(
                "",
                "-",
                "0",
                "-1",
                "1e99",
                "9" * 20,
                "²",
                "٣",
                "0/0",
                "-1/-1",
                "1/",
                "d",
                "0d0",
                "1d6-9",
                "\u200b",
                ",;,",
            ),
            *(
                "Dague",
                "Dague +0",
                "Dague P0",
                "Dague x0",
                "Dague x2",
                "Potion",
                "Épées -1",
                "Épées 99999",
                "oui",
            ),
            *("Grimoire général", "Targe +1", "Coup 0 magic", "a 1d6 aucun", "KO", "x" * 300, "Pavois"),
        ]
    ),
    st.text(st.characters(codec="utf-8", min_codepoint=9), max_size=8),
)


@pytest.mark.parametrize("key", KINDS)
def test_an_odd_cell_is_taken_or_refused_at_its_row(gm, key):
    if key.endswith("characters"):
        sample_sheets(next(system for system in SYSTEMS if key.startswith(system)), gm)
    header, row = exporting.table_of(KINDS[key])[:2]

    @settings(max_examples=15)
    @given(st.dictionaries(st.integers(0, len(header) - 1), ODD, min_size=1, max_size=2))
    def check(changes):
        text = io.StringIO()
        csv.writer(text).writerows([header, [changes.get(place, cell) for place, cell in enumerate(row)]])
        report = attempt(text.getvalue(), key, apply=False)
        assert report.outcomes or report.errors or report.warnings
        assert {error.row for error in report.errors} <= {1, 2}

    check()

import pytest

from .pastes import POSTS
from .voices import score

# Raise a figure when the reader does better. held-out.toml is left out, so that nothing is tuned to it.
READ_OUTRIGHT = {
    "voices-1": 62,
    "voices-2": 94,
    "voices-3": 84,
    "voices-4": 83,
    "voices-5": 78,
    "voices-6": 77,
    "voices-7": 83,
    "voices-8": 80,
    "voices-9": 97,
    "voices-10": 130,
    "voices-11": 109,
    "voices-12": 127,
    "voices-13": 121,
    "voices-14": 119,
    "voices-15": 104,
    "voices-16": 105,
    "crypt": 80,
    "traps": 46,
    "memtis": 11,
    "kiukuni": 16,
}


@pytest.mark.parametrize("name", sorted({path.stem for path in POSTS.glob("voices/*.toml")} - {"held-out"}))
def test_clear_posts_are_read_and_none_is_misread_or_passed_over(name):
    outcomes = score(name)
    assert outcomes["misread"] == outcomes["passed over"] == []
    assert len(outcomes["read"]) >= READ_OUTRIGHT[name], outcomes["asked"]

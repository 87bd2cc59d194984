import pytest

from .pastes import POSTS
from .voices import score

# Raise a figure when the reader does better. held-out.toml is left out, so that nothing is tuned to it.
READ_OUTRIGHT = {
    "voices-1": 62,
    "voices-2": 90,
    "voices-3": 84,
    "voices-4": 83,
    "voices-5": 78,
    "voices-6": 75,
    "voices-7": 80,
    "voices-8": 77,
    "voices-9": 97,
    "crypt": 79,
    "traps": 45,
    "memtis": 11,
    "kiukuni": 16,
}


@pytest.mark.parametrize("name", sorted({path.stem for path in POSTS.glob("voices/*.toml")} - {"held-out"}))
def test_clear_posts_are_read_and_none_is_misread_or_passed_over(name):
    outcomes = score(name)
    assert outcomes["misread"] == outcomes["passed over"] == []
    assert len(outcomes["read"]) >= READ_OUTRIGHT[name], outcomes["asked"]

"""Every combat that a test makes has the same secret, and so the same dice at each run."""

from unittest.mock import patch

from combats.models import Combat

SECRET = "5ec2e7" * 10 + "abcd"
_FIELD = Combat._meta.get_field("secret")


def same_dice(secret=SECRET):
    """A duel rolls its toss as it is made, so its secret must be fixed beforehand."""
    return patch.object(_FIELD, "get_default", lambda: secret)


def real_dice():
    return patch.object(_FIELD, "get_default", _FIELD.default)

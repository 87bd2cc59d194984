"""The site's limits on the time that something takes, which a busy machine could reach in any test."""

from rpgcombat.community import heavy_work, pictures
from tests.services import PATIENCE


def lengthen():
    """A test of one of them sets it itself."""
    heavy_work.WAIT_SECONDS = pictures.MAX_SECONDS = PATIENCE

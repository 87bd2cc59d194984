import pytest


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    """Uploads wait in the data folder."""
    settings.DATA_DIR = tmp_path

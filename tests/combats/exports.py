import msgspec

from combats.records import download, format


def export(scene):
    """The file that a reader would download, decoded."""
    return msgspec.json.decode(b"".join(download._pieces(scene)), type=format.Export)

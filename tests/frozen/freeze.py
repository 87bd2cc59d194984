"""Makes a site in today's format for `test_frozen`: `python -m tests.frozen.freeze NAME`."""

import json
import os
import sys
import tempfile
from pathlib import Path

from tests.servers import Server

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    backup = Path(__file__).with_name(f"{sys.argv[1]}.zip")
    if backup.exists():
        sys.exit(f"{backup.name} is frozen: choose another name.")
    with tempfile.TemporaryDirectory() as folder:
        site = Server(Path(folder) / "site")
        made = site.run(
            "shell", "--verbosity", "0", "--command", "from tests.frozen.contents import main; main()"
        )
        backup.with_suffix(".json").write_text(json.dumps(json.loads(made.stdout), indent=1) + "\n")
        site.run("backup", str(backup))

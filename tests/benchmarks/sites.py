"""A site to measure, run by this checkout or by another commit."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from copy import deepcopy
from secrets import token_hex

from tests.hosting.visitors import GM
from tests.servers import ROOT, ColdServer


def checkout(commit, folder):
    folder.mkdir()
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


class Site(ColdServer):
    """`wanted` gives, by name, the (fighters, round) of some fights. The code in `root` makes them."""

    def __init__(self, name, root, folder, wanted):
        super().__init__(folder / "site", {"PYTHONPATH": str(root)}, migrated=False, postgresql="")
        self.name, self.root, self._original = name, root, folder / "original"
        folder.mkdir()
        self.run("migrate")
        self.gm = GM(self)
        self._fights = {key: self._make_fights(shapes) for key, shapes in wanted.items()}
        with self:
            self.gm.sign_in()
        shutil.copytree(self.data, self._original)

    def _launch(self, args, rig=None, **how):
        return subprocess.Popen([sys.executable, self.root / "manage.py", *args], **how | {"cwd": self.root})

    def _make_fights(self, shapes):
        code = f"from tests.benchmarks.long_fights import make; make({shapes})"
        command = ["shell", "--verbosity", "0", "--command", code]
        with self._launch(command, env=self.env, stdout=subprocess.PIPE) as process:  # `run` would time out
            return json.load(process.stdout)

    @contextmanager
    def afresh(self):
        """A new process, on the data as it was made. Gives the fights."""
        shutil.rmtree(self.data)
        shutil.copytree(self._original, self.data)
        with self:
            yield deepcopy(self._fights)

    def resolve(self, fight):
        """The dashboard's own request."""
        headers = {"HX-Request": "true", "Press-Id": token_hex(16)}
        response = self.gm.ask(fight["gm"] + "resolve/", {"revision": fight["revision"]}, **headers)
        assert response.status == 204, response.text
        fight["revision"] += 1

    def read(self, path):
        assert self.gm.ask(path).status == 200

"""Installs the wheel in a new environment, and runs a round with it far from the checkout.

`python -m tests.check_wheel --git` does the same with `pip install git+file://…`, for the last commit.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import contextmanager
from pathlib import Path

from tests.guards.visitor import PATIENCE, Visitor

ROOT = Path(__file__).resolve().parent.parent


def install(folder, from_git):
    venv.create(folder / "venv", with_pip=True)
    pip = [folder / "venv/bin/pip", "--quiet", "--disable-pip-version-check"]
    if from_git:
        package = f"git+{ROOT.as_uri()}"
    else:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        (package,) = folder.glob("*.whl")
    subprocess.run([*pip, "install", "--constraint", ROOT / "constraints.txt", package], check=True)


def rpgcombat(folder, *args):
    """The arguments with which to start the installed command, with nothing of this environment."""
    environment = {"PATH": os.defpath, "RPGCOMBAT_DATA": str(folder / "data")}
    return {"args": [folder / "venv/bin/rpgcombat", *args], "cwd": folder, "env": environment}


@contextmanager
def serving(folder):
    log = folder / "serve.log"
    with log.open("w") as output:
        process = subprocess.Popen(**rpgcombat(folder, "serve", "--port", "0"), stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (started := re.search(r"running at http://127.0.0.1:(\d+)/", log.read_text())):
            assert process.poll() is None, "the server stopped"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.1)
        yield int(started[1])
    except BaseException:
        print(log.read_text(), file=sys.stderr)
        raise
    finally:
        process.terminate()
        process.wait(PATIENCE)


def page(visitor, path):
    answer = visitor.get(path)
    assert answer.status == 200, f"{path} answered {answer.status}"
    return answer.text


def check_site(port, demo):
    gm = Visitor(port, headers={"Accept-Language": "fr"})
    assert page(gm, "/health/") == "ok\n"
    assert gm.submit(demo["sign_in"]).status == 302
    assert "Loup" in page(gm, "/bestiary/"), "the starter catalogue is missing"
    for file in (ROOT / "static").rglob("*.*"):
        assert gm.get(f"/static/{file.relative_to(ROOT / 'static')}").content == file.read_bytes(), file
    for combat in demo["combats"]:
        for name in ("gm", "player", "log"):
            for address in re.findall(r'"(/static/[^"]+)"', page(gm, combat[name])):
                assert gm.get(address).status == 200, address
        assert gm.get(combat["log"] + "card.png").content.startswith(b"\x89PNG")

    assert all('data-status="turn"' in page(Visitor(port), path) for path in demo["duel"]["players"])
    combat = next(one for one in demo["combats"] if one["system"] == "paliers")
    assert "Résoudre le" in page(gm, combat["gm"]), "the French is missing"
    revision = json.loads(page(gm, combat["gm"] + "now/"))["revision"]
    assert gm.post(combat["gm"] + "resolve/", {"revision": revision}).status == 302
    assert json.loads(page(Visitor(port), combat["log"] + "now/"))["round"] == 2


def main():
    if sys.argv[1:] not in ([], ["--git"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="rpgcombat-wheel-") as name:
        folder = Path(name)
        install(folder, from_git="--git" in sys.argv)
        with serving(folder) as port:
            demo = subprocess.check_output(**rpgcombat(folder, "demo", "--json"))
            check_site(port, json.loads(demo))
    print("The installed package serves, speaks French and resolves a round.")


if __name__ == "__main__":
    main()

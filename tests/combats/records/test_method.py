"""docs/sealed-dice.md is enough to compute the dice again."""

import hashlib
import re
from pathlib import Path

from bs4 import BeautifulSoup
from msgspec.structs import replace

from combats.models import Profile
from combats.records.digest import digest_of
from combats.services.locking import lock
from rpgcombat.rules import codec
from rpgcombat.rules.commands import Refresh
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.paliers.profile import Armour
from rpgcombat.rules.rollers import SealedDie, seal_of, sealed_face

DOC = (Path(__file__).parents[3] / "docs/sealed-dice.md").read_text(encoding="utf-8")
VECTOR = dict(re.findall(r"\| ([\w ]+) \| `([0-9a-f]{64})` \|", DOC))
DICE = [
    SealedDie(at, int(sides), int(face))
    for at, sides, face in re.findall(r"^(1/\S+) (\d+) (\d+)$", DOC, re.M)
]


def keyed_hash(secret, address):
    """RFC 2104 by hand, so that it shares only SHA-256 with the product. The secret fills one block."""
    inner = hashlib.sha256(bytes(byte ^ 0x36 for byte in secret.encode()) + address.encode()).digest()
    return hashlib.sha256(bytes(byte ^ 0x5C for byte in secret.encode()) + inner).hexdigest()


def test_the_vector_is_right_by_an_independent_implementation():
    secret = VECTOR["secret"]
    lines = [
        f"{at} {sides} {int(keyed_hash(secret, at), 16) * sides // 2**256 + 1}\n" for at, sides, _ in DICE
    ]

    assert len(lines) == 4
    assert "".join(lines) in DOC
    assert keyed_hash(secret, DICE[0].address) == VECTOR["HMAC of the first address"]
    assert hashlib.sha256("".join(lines).encode()).hexdigest() == VECTOR["digest"]
    assert hashlib.sha256(secret.encode()).hexdigest() == VECTOR["seal"]


def test_the_product_gives_the_vector():
    assert [sealed_face(VECTOR["secret"], die.address, die.sides) for die in DICE] == [
        die.face for die in DICE
    ]
    assert (seal_of(VECTOR["secret"]), digest_of(DICE)) == (VECTOR["seal"], VECTOR["digest"])


def test_the_code_in_the_docs_gives_the_digest_of_a_real_combat(table, client):
    table.resolve()
    table.undo()
    table.resolve()
    table.end()
    export, names = client.get(f"{table.combat.log_url}export.json").json(), {}
    exec(re.search(r"```python\n(.*?)```", DOC, re.S)[1], names)
    dice = [(die["address"], die["sides"]) for step in export["steps"] for die in step["dice"]]

    assert dice
    assert names["digest"](export["secret"], dice) == export["digest"]


def test_the_code_on_the_page_gives_the_dice_of_a_real_combat(table, client):
    table.resolve()
    dice, names = table.combat.head.dice, {}
    page = BeautifulSoup(client.get(f"{table.combat.log_url}dice/").text, "html.parser")
    exec(page.select_one(".method").text, names)

    assert dice
    assert [
        [at, sides, names["sealed_face"](table.combat.secret, at, sides)] for at, sides, _ in dice
    ] == dice
    assert names["seal_of"](table.combat.secret) == table.combat.seal


def test_adding_a_forgotten_armour_leaves_every_other_die_as_it_was(empty_table):
    table = empty_table
    table.improvise("Garde", side="Ville", hp=500)
    table.improvise("Rat", count=4)
    table.resolve()
    before, guard = table.combat.head.dice, table["Garde"]
    table.undo()
    profile = replace(guard.profile, armour=Armour(stops=Dice(1, 4)))
    row = Profile.objects.create(seat=table.seat("Garde"), content=codec.dump(profile))
    with lock(table.combat, table.by_gm) as write:
        write.run(Refresh(guard.id, profile, row.pk))
    table.resolve()
    after = table.combat.head.dice

    assert len(after) > len(before)
    assert [die for die in after if "/armour/" not in die[0]] == before

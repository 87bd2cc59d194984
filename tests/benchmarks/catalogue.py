"""Times a round under a ruleset with 5,000 rows, beside the same one with 50: see docs/benchmarks.md."""

import os
import sys
import time
from statistics import median

import django

FEW, MANY, ROUNDS = 50, 5000, 60
MOST_RATIO = 1.1  # "no slower", with room for noise


def combat_with(rows, gm):
    from combats.services import creating, roster
    from combats.services.authors import GM
    from equipment.custom import services
    from tests import rulesets

    document = rulesets.document() | {"name": f"rows {rows}"}
    document["gauges"]["pv"]["max"] = 999_999
    techniques = {f"Technique {number}": {"puissance": f"2d6 + {number}"} for number in range(rows - 1)}
    document["catalogue"]["technique"] = techniques
    ruleset = services.start(document, None)
    services.publish(ruleset, None)
    keys = {"gear": {"arme": "Katana"}, "spells": list(techniques)[:5], "defence": "esquiver"}
    ninja = rulesets.sheet(ruleset, "Ninja", is_monster=True, **keys)
    combat = creating.create(gm, "Rows", ninja.rulebook.key)
    roster.add(combat, GM(gm), [roster.recruit(ninja, side, count=5) for side in ("East", "West")])
    return combat


def seconds_to_resolve(combat, gm):
    """With the page that follows, as the GM waits for both."""
    from django.test import Client

    from combats.services import playing
    from combats.services.authors import GM

    client = Client()
    client.force_login(gm)
    start = time.process_time()
    playing.resolve(combat, GM(gm))
    assert client.get(combat.get_absolute_url()).status_code == 200
    return time.process_time() - start


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection
    from django.test.utils import setup_test_environment

    from combats.services import playing
    from combats.services.authors import GM
    from rpgcombat.community.models import Member
    from rpgcombat.rules.commands import Open

    setup_test_environment()
    connection.creation.create_test_db(verbosity=0)
    gm = Member.objects.create_user("GM", is_gm=True)
    combats = [combat_with(rows, gm) for rows in (FEW, MANY)]
    for combat in combats:
        playing.decide(combat, GM(gm), Open())
    rounds = [[seconds_to_resolve(combat, gm) for combat in combats] for _ in range(ROUNDS)]
    few, many = (1000 * median(times) for times in zip(*rounds, strict=True))
    ratio = median(second / first for first, second in rounds)
    print(
        f"Ten fighters' round: {few:.1f} ms with {FEW} rows, {many:.1f} ms with {MANY:,}. Ratio {ratio:.2f}"
    )
    if ratio > MOST_RATIO:
        sys.exit("A round must not cost more with a large catalogue.")


if __name__ == "__main__":
    main()

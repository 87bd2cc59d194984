"""The demo's lich, whose secrets must reach nobody before their time."""

import re

import pytest
from django.urls import reverse

from characters.models import Character
from characters.paliers.sample_boss import AWAKENING, LAST_WORDS
from combats import samples
from combats.audiences.fragments import snapshot
from combats.audiences.recap import recap
from combats.forum.posting.sections import PHASE_RULE
from combats.narration.lines import plain
from combats.notices import news
from combats.services import phases
from tests.combats.fights import table_of
from tests.dice import same_dice

BEFORE = ["éveillée", "Squelette", AWAKENING[:20]]
THROUGHOUT = [LAST_WORDS[:20], "Le plafond cède"]


@pytest.fixture
def crypt(gm):
    return table_of(samples.make_sample_boss_fight(gm))


def everything_public(table, visit, gm):
    """Pages, pushes, posts, images, notices and exports."""
    slug, player = table.combat.slug, table.link("Nightmare")
    records = [
        reverse(name, args=[slug])
        for name in (
            "combats:image",
            "combats:summary",
            "combats:dice",
            "combats:export",
            "combats:feed",
            "combats:card",
        )
    ]
    paths = [table.combat.log_url, player, f"{player}now/", f"{player}sheet/", *records]
    answers = [visit().get(path) for path in paths] + [visit(gm).get(table.url("post"))]
    assert [one.status_code for one in answers] == [200] * len(answers)
    texts = [one.content.decode(errors="replace") for one in answers]
    texts += [repr(snapshot(table.scene(gm=False))), repr(news.of_combat(table.combat))]
    return [re.sub(r'name="(csrfmiddlewaretoken|revision)" value="\w+"', "", text) for text in texts]


def test_its_secrets_reach_nobody_until_their_phase(crypt, visit, gm):
    untouched = everything_public(crypt, visit, gm)[:8]
    phases.save(crypt.combat, crypt.by_gm, {"when": "hand", "text": THROUGHOUT[1]})
    assert everything_public(crypt, visit, gm)[:8] == untouched
    backstage = visit(gm).get(crypt.url("dashboard")).text
    assert [secret for secret in BEFORE + THROUGHOUT if secret not in backstage] == []
    public = "".join(everything_public(crypt, visit, gm))
    assert [secret for secret in [*BEFORE, *THROUGHOUT, "Étreinte", "turn 2"] if secret in public] == []

    crypt.resolve()
    public = "".join(everything_public(crypt, visit, gm))
    assert [secret for secret in BEFORE + THROUGHOUT if secret in public] == BEFORE


@pytest.mark.parametrize("secret", ["0" * 64, "1" * 64, "2" * 64])
def test_it_awakens_in_its_first_round_whatever_the_dice(gm, secret):
    with same_dice(secret):
        table = table_of(samples.make_sample_boss_fight(gm))
    assert not table.scene().awaited.undeclared
    table.resolve()
    assert [one.name for one in table.state.fighters[4:]] == [
        "Liche éveillée",
        "Squelette A",
        "Squelette B",
        "Squelette C",
    ]


def test_a_second_demo_makes_no_second_lich(gm):
    assert samples.make_sample_boss_fight(gm) != samples.make_sample_boss_fight(gm)
    assert Character.objects.get(name__startswith="Liche", phases__when="hp").phases.count() == 1


def test_the_awakening_stands_apart_in_the_post_and_is_on_every_players_recap(crypt, visit, gm):
    crypt.resolve()
    [told] = recap(crypt.scene(gm=False), crypt["Ysée"]).latest
    _before, phase, *_after = visit(gm).get(crypt.url("post")).text.split(PHASE_RULE)
    assert all(secret in phase for secret in BEFORE)
    assert "Liche becomes Liche éveillée!" in [plain(line.sentence) for line in told.lines]

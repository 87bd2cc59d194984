"""Two people, or two tabs, at the same moment."""

from functools import partial

import pytest
from django.conf import settings
from django.utils import translation

from characters.models import Character
from combats.models import Combat
from combats.models.challenges import Challenge
from combats.services import challenges, duels, ending, referees, training
from combats.services.authors import Referee
from combats.services.locked import DeclinedError
from tests.combats.fights import play_sensibly
from tests.combats.services.test_rounds import at_once

pytestmark = pytest.mark.django_db(transaction=True)


def refusals(*jobs):
    return [one.code for one in at_once(*jobs) if isinstance(one, DeclinedError)]


def test_answers_start_one_duel_and_the_limits_hold(aude, basile, denis, monkeypatch):
    aude.challenges(basile, foes=[denis.sheet.pk])
    answers = [
        partial(challenges.accept, Challenge.objects.get(), one.visitor) for one in (basile, denis) * 2
    ]
    assert set(refusals(*answers)) <= {"accepted"}
    assert Combat.objects.count() == 1

    monkeypatch.setattr(challenges, "MAX_OPEN", 1)
    monkeypatch.setattr(training, "MAX_OPEN", 1)
    send = partial(challenges.send, aude.visitor, [aude.sheet], terms=challenges.Terms())
    assert refusals(*(partial(send, [one.sheet]) for one in (basile, denis))) == ["too_many"]
    Character.objects.update(open_for_training=True)
    Character.objects.filter(pk=denis.sheet.pk).update(owner=aude.member)
    wolf = {Character.objects.get(key="paliers-loup").pk: 1}
    own = Character.objects.filter(owner=aude.member)
    assert refusals(*(partial(training.start, aude.visitor, sheet, wolf) for sheet in own)) == ["too_many"]


def test_one_gm_gets_the_call_and_the_stakes_are_applied_once(aude, basile, gm, other_gm):
    table, both = aude.duels(basile, real_stakes=True), [Referee(gm), Referee(other_gm)]
    referees.call(table.combat, table.by_player("Nightmare"))
    assert refusals(*(partial(referees.answer_call, table.combat, one) for one in both)) == ["answered"]

    while table["Nightmare"].hp == 121:
        play_sensibly(table, table.scene().awaited.holding_up[0])
    duels.forfeit(table.combat, table.by_player("Nightmare"), table["Nightmare"].id)
    with translation.override(settings.LANGUAGE_CODE):  # as the other threads will word it
        seen = ending.fingerprint(referees.preview_stakes(table.combat, both[0]))
    assert refusals(*(partial(referees.approve_stakes, table.combat, one, seen) for one in both)) == [
        "no_change"
    ]
    assert Character.objects.get(pk=aude.sheet.pk).figures.hp == table["Nightmare"].hp


def test_a_character_gets_one_challenge_from_a_rival_and_one_duel_with_real_stakes(
    aude, basile, chloe, denis
):
    real = challenges.Terms(real_stakes=True)
    pairs = ((aude, basile), (basile, aude))
    sends = (partial(challenges.send, one.visitor, [one.sheet], [other.sheet], real) for one, other in pairs)
    assert refusals(*sends) == ["already_open"]

    rivals = [(aude.challenges(one, real_stakes=True), one.visitor) for one in (chloe, denis)]
    assert refusals(*(partial(challenges.accept, *one) for one in rivals)) == ["obstacle"]
    assert Combat.objects.count() == 1

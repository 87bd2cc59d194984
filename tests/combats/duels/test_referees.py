from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from characters.models import Character
from combats.models import Combat
from combats.services import creating, ending, playing, referees, roster, sequels, timing
from combats.services.authors import GM, Referee, Staff
from combats.services.links import link_of
from combats.services.locked import DeclinedError
from rpgcombat.community.models import Member
from rpgcombat.rules.commands import Narrate, Remove
from tests.combats.duels.people import answer_from
from tests.combats.fights import miss_the_deadline, play_sensibly, table_of
from tests.combats.table import text_of
from tests.equipment.page_forms import submit, values_on


def page_of(table):
    return reverse("combats:referee", args=[table.combat.pk])


def on_sheets():
    return {one.name: one.figures.hp for one in Character.objects.filter(name__in=["Nightmare", "Éléonore"])}


def in_the_fight(table):
    return {one.name: one.hp for one in table.state.fighters}


def draw_blood(table):
    while in_the_fight(table) == on_sheets():
        play_sensibly(table, table.scene().awaited.holding_up[0])


def call_in(table, gm):
    referees.call(table.combat, table.by_player(table.state.fighters[0].name))
    referees.answer_call(table.combat, Referee(gm))


def leave_waiting(table):
    table.combat.steps.update(created_at=(days_ago := timezone.now() - timedelta(days=5)))
    Combat.objects.update(waiting_since=days_ago)


@pytest.fixture
def real(aude, basile):
    """A duel with real stakes, in which someone is hurt."""
    draw_blood(table := aude.duels(basile, real_stakes=True))
    return table


@pytest.fixture
def ended(real, basile):
    basile.browser.post(real.link("Éléonore") + "forfeit/")
    return real


def test_the_first_gm_to_answer_a_call_runs_the_duel_and_free_actions_open(aude, basile, gm, other_gm, visit):
    table, first, second = aude.duels(basile), visit(gm), visit(other_gm)
    own = table.link("Nightmare")
    assert "Something else" not in aude.reads(own)
    assert "Nobody is calling" in text_of(first.post(page_of(table), {"answer": "run"}, follow=True))
    aude.browser.post(own + "call/")
    assert "A GM has been called" in basile.reads(table.link("Éléonore"))
    assert all(page_of(table) in one.get("/").text for one in (first, second))
    assert first.get(table.url("dashboard")).status_code == 403

    assert first.post(page_of(table), {"answer": "run"}).url == table.url("dashboard")
    assert "Maëlle already runs" in text_of(second.post(page_of(table), {"answer": "run"}, follow=True))

    assert table.combat.gm == gm
    assert page_of(table) not in second.get("/").text
    page = aude.reads(own)
    assert ("Something else" in page, "Maëlle is the GM" in page, "Call a GM" in page) == (True, True, False)
    assert "already has a GM" in text_of(aude.browser.post(own + "call/", follow=True))


def test_a_call_can_be_withdrawn_and_made_again_once_its_gm_has_lost_the_role(
    aude, basile, gm, other_gm, visit
):
    table = aude.duels(basile)
    call = table.link("Nightmare") + "call/"
    aude.browser.post(call)
    assert "Withdraw the call" in aude.reads(call)
    aude.browser.post(call, {"cancel": "on"})
    assert page_of(table) not in visit(gm).get("/").text
    aude.browser.post(call)
    referees.answer_call(table.combat, Referee(gm))
    Member.objects.filter(pk=gm.pk).update(is_gm=False)
    aude.browser.post(call)
    referees.answer_call(table.combat, Referee(other_gm))
    assert table.combat.gm == other_gm


def test_a_call_has_a_reason_for_gms_only_and_only_its_author_withdraws_it(aude, basile, gm, visit):
    table = aude.duels(basile)
    hers, his = table.link("Nightmare") + "call/", table.link("Éléonore") + "call/"
    too_long = aude.browser.post(hers, {"reason": "a" * 301})
    assert (too_long.status_code, table.combat.gm_called_at) == (422, None)
    assert "a" * 301 in too_long.text
    aude.browser.post(hers, {"reason": "<b>Du sable</b> aux yeux ?"})
    assert "<b>Du sable</b> aux yeux ?" in text_of(visit(gm).get(page_of(table)))
    assert all(words in aude.reads(hers) for words in ("The duel goes on", "Your reason <b>Du sable"))
    assert not any("sable" in basile.reads(page) for page in (his, table.link("Éléonore")))

    assert "no call to withdraw" in text_of(basile.browser.post(his, {"cancel": "on"}, follow=True))
    basile.browser.post(his)
    basile.browser.post(his, {"cancel": "on"})
    assert table.combat.gm_called_at
    aude.browser.post(hers, {"cancel": "on"})
    assert not table.combat.gm_called_at


def test_an_overdue_gm_who_comes_back_answers_the_call(aude, basile, gm, other_gm, visit):
    table = aude.duels(basile)
    own = table.link("Nightmare")
    call_in(table, gm)
    timing.pause(table.combat, GM(gm))
    leave_waiting(table)
    aude.browser.post(own + "call/")
    assert "Maëlle is the GM of this fight. After a long wait" in text_of(visit(other_gm).get(page_of(table)))

    timing.resume(table.combat, GM(gm))
    assert "long wait" not in aude.reads(own)
    assert page_of(table) not in visit(other_gm).get("/").text


def test_players_can_call_again_when_their_gm_holds_back_a_duel_that_silence_has_paused(aude, basile, gm):
    table = aude.duels(basile)
    call_in(table, gm)
    miss_the_deadline(table)
    creating.configure(table.combat, GM(gm), hold_back=True)
    miss_the_deadline(table)
    assert (table.combat.pause, table.combat.is_held) == ("silence", True)

    leave_waiting(table)
    assert "has gone to the GMs" in text_of(aude.browser.post(table.link("Nightmare") + "call/", follow=True))


def test_players_can_call_again_when_their_gm_keeps_the_duel_waiting(aude, basile, gm, other_gm, visit):
    table = aude.duels(basile)
    call = table.link("Nightmare") + "call/"
    aude.browser.post(call)
    referees.answer_call(table.combat, Referee(gm))
    assert call not in aude.browser.get(table.link("Nightmare")).text
    timing.pause(table.combat, GM(gm))
    assert aude.browser.get(call).url == table.link("Nightmare")
    assert "already has a GM" in text_of(aude.browser.post(call, follow=True))

    leave_waiting(table)
    assert f'href="{call}">' in aude.browser.get(table.link("Nightmare")).text
    assert "The duel goes on" not in aude.reads(call)
    aude.browser.post(call)
    assert table.combat.gm == gm
    assert page_of(table) in visit(other_gm).get("/").text
    visit(other_gm).post(page_of(table), {"answer": "run"})
    assert (table.combat.gm, [*table.combat.co_gms.all()]) == (other_gm, [gm])
    assert "already has a GM" in text_of(aude.browser.post(call, follow=True))


def test_real_stakes_are_previewed_then_reach_the_sheets_once(ended, aude, gm, other_gm, visit):
    before, first, second = on_sheets(), visit(gm), visit(other_gm)
    assert "The stakes wait for a GM" in aude.reads(ended.link("Nightmare"))
    assert "Stakes to approve" in text_of(first.get("/"))
    preview, revision = first.get(page_of(ended)), ended.combat.revision
    hurt = next(name for name, hp in in_the_fight(ended).items() if hp != before[name])
    assert f"{before[hurt]} → {in_the_fight(ended)[hurt]}" in text_of(preview)
    typed = values_on(second.get(page_of(ended)))
    assert (on_sheets(), ended.combat.revision) == (before, revision)

    first.post(page_of(ended), values_on(preview) | {"answer": "approve"})
    for answer in ("approve", "refuse"):
        assert "Nothing was done" in text_of(
            second.post(page_of(ended), typed | {"answer": answer}, follow=True)
        )

    assert on_sheets() == in_the_fight(ended) != before
    for url in (ended.link("Nightmare"), ended.combat.log_url):
        assert "Maëlle approved the stakes" in aude.reads(url)
    assert "Stakes to approve" not in text_of(second.get("/"))


def test_the_dashboard_of_a_duel_that_ended_by_itself_leads_to_its_stakes(real, basile, gm, visit):
    call_in(real, gm)
    basile.browser.post(real.link("Éléonore") + "forfeit/")
    assert page_of(real) in visit(gm).get(real.url("dashboard")).text
    assert page_of(real) not in basile.browser.get(real.link("Éléonore")).text


def test_a_duel_is_continued_only_once_its_stakes_are_decided(real, basile, gm, visit):
    call_in(real, gm)
    basile.browser.post(real.link("Éléonore") + "forfeit/")
    assert real.url("continue") not in visit(gm).get(real.url("dashboard")).text
    with pytest.raises(DeclinedError, match="stakes first"):
        sequels.carry_on(real.combat, GM(gm))

    previewed = ending.fingerprint(referees.preview_stakes(real.combat, Referee(gm)))
    referees.approve_stakes(real.combat, Referee(gm), previewed)
    assert real.url("continue") in visit(gm).get(real.url("dashboard")).text
    assert in_the_fight(table_of(sequels.carry_on(real.combat, GM(gm)))) == in_the_fight(real)


def test_a_gm_cannot_add_to_real_stakes_a_character_whose_sheet_awaits_others(ended, aude, chloe, denis, gm):
    table = chloe.duels(denis, real_stakes=True)
    call_in(table, gm)
    newcomer = [roster.recruit(aude.sheet, table[chloe.sheet.name].side)]
    with pytest.raises(DeclinedError, match="The stakes of the last duel of Nightmare wait for a GM"):
        roster.add(table.combat, GM(gm), newcomer)

    referees.refuse_stakes(ended.combat, Referee(gm))
    roster.add(table.combat, GM(gm), newcomer)
    playing.decide(table.combat, GM(gm), Remove(table["Nightmare"].id))
    roster.add(table.combat, GM(gm), newcomer)  # this duel's own stakes are no obstacle
    assert not table["Nightmare"].removed


def test_a_reserve_has_nothing_at_stake_until_it_enters(aude, basile, chloe, denis, gm):
    table = aude.duels(basile, real_stakes=True)
    call_in(table, gm)
    roster.add(table.combat, GM(gm), [roster.recruit(chloe.sheet, "Nightmare", visibility=roster.RESERVE)])
    assert chloe.duels(denis, real_stakes=True).combat.has_real_stakes
    with pytest.raises(DeclinedError, match="Brann is already in a duel with real stakes"):
        roster.bring_in(table.combat, GM(gm), table.combat.seats.get(reserve=True).pk)


def test_stakes_are_not_applied_if_a_sheet_has_changed_since_the_preview(ended, gm, visit):
    browser = visit(gm)
    typed = values_on(browser.get(page_of(ended))) | {"answer": "approve"}
    for sheet in Character.objects.filter(name__in=on_sheets()):
        type(sheet.figures).objects.filter(character=sheet).update(hp=100)
    assert "what would go to the sheets has changed" in text_of(
        browser.post(page_of(ended), typed, follow=True)
    )
    assert (set(on_sheets().values()), ended.combat.awaits_approval) == ({100}, True)


def test_refused_stakes_change_no_sheet(ended, aude, gm, visit):
    before = on_sheets()
    submit(visit(gm), page_of(ended), answer="refuse")
    assert on_sheets() == before
    assert "Maëlle refused the stakes" in aude.reads(ended.combat.log_url)


@pytest.mark.parametrize("outcome", ["approved", "refused"])
def test_a_gm_who_ends_a_duel_from_the_dashboard_decides_its_stakes(real, aude, gm, visit, outcome):
    before, browser = on_sheets(), visit(gm)
    call_in(real, gm)
    submit(browser, real.url("end"), **({"refuse": "1"} if outcome == "refused" else {}))
    assert on_sheets() == (before if outcome == "refused" else in_the_fight(real))
    assert f"Maëlle {outcome} the stakes" in aude.reads(real.combat.log_url)
    assert page_of(real) not in browser.get("/").text


def test_a_friendly_starts_whole_and_changes_no_sheet_whoever_ends_it(aude, basile, gm, visit):
    type(aude.sheet.figures).objects.filter(character=aude.sheet).update(hp=7)
    before, browser = on_sheets(), visit(gm)
    for by_gm in (False, True):
        table = aude.duels(basile)
        assert table["Nightmare"].hp == 121
        aude.browser.post(table.link("Nightmare") + "call/")
        if by_gm:
            referees.answer_call(table.combat, Referee(gm))
            submit(browser, table.url("end"))
        else:
            aude.browser.post(table.link("Nightmare") + "forfeit/")
        assert table.combat.ended_at
        assert on_sheets() == before
        assert page_of(table) not in browser.get("/").text


@pytest.mark.parametrize("how", ["owns the sheet", "gave the sheet away", "plays by its link"])
def test_staff_who_play_in_a_duel_have_no_power_over_it(aude, basile, gm, other_gm, visit, how):
    Member.objects.filter(username="Aude").update(is_staff=True, is_superuser=True, is_gm=True)
    me, sheet = Member.objects.get(username="Aude"), Character.objects.filter(pk=aude.sheet.pk)
    if how == "plays by its link":
        sheet.update(owner=None)
        aude.browser.cookies["links"] = link_of(aude.sheet).token
    table = aude.duels(basile, real_stakes=True, title="Le pont")
    if how == "gave the sheet away":
        sheet.update(owner=None)

    def refused():
        assert page_of(table) not in aude.browser.get("/").text
        for answer in ("run", "approve", "refuse"):
            assert aude.browser.post(page_of(table), {"answer": answer}).status_code == 403
        assert aude.browser.get(table.url("dashboard")).status_code == 403

    referees.call(table.combat, table.by_player("Nightmare"))
    refused()
    referees.answer_call(table.combat, Referee(gm))
    admin = reverse("admin:combats_combat_change", args=[table.pk])
    aude.browser.post(admin, {"title": "À moi", "gm": other_gm.pk})
    aude.browser.post(reverse("combats:hand_over", args=[gm.pk]), {"combats": table.pk, "heir": other_gm.pk})
    assert "Le pont" not in aude.reads(reverse("community:member", args=[gm.pk]))
    for author, changes in ((Staff(me), {"gm": other_gm}), (GM(gm), {"gm": me}), (GM(gm), {"co_gms": [me]})):
        with pytest.raises(DeclinedError):
            creating.configure(table.combat, author, **changes)
    assert (table.combat.title, table.combat.gm, table.combat.co_gms.count()) == ("Le pont", gm, 0)

    Combat.objects.update(gm=me)
    with pytest.raises(DeclinedError):
        playing.decide(table.combat, GM(me), Narrate("Je gagne."))
    basile.browser.post(table.link("Éléonore") + "forfeit/")
    refused()
    with pytest.raises(DeclinedError):
        referees.refuse_stakes(table.combat, Referee(me))
    assert table.combat.awaits_approval


def test_players_and_strangers_get_no_referees_page(ended, chloe, visit):
    assert chloe.browser.post(page_of(ended), {"answer": "refuse"}).status_code == 403
    assert visit().post(page_of(ended), {"answer": "refuse"}).status_code == 302
    assert ended.combat.awaits_approval


def test_an_ordinary_combat_has_no_referees_page(table, other_gm, visit):
    for pk in (table.pk, 10**30):
        assert visit(other_gm).get(reverse("combats:referee", args=[pk])).status_code == 404


@pytest.mark.parametrize("pace", ["declared", "gm"])
def test_a_duellist_who_is_waited_for_in_mid_round_can_declare(aude, basile, gm, pace):
    table = aude.duels(basile, pace="turns")
    first, second = table.scene().awaited.undeclared
    play_sensibly(table, first)
    call_in(table, gm)
    creating.configure(table.combat, GM(gm), pace=pace)
    assert table.scene().awaited.holding_up == (second,)
    play_sensibly(table, second)
    if pace == "gm":
        with pytest.raises(DeclinedError, match="The round has begun"):
            table.declare(table.state.fighter(second).name, "wait")
    else:
        assert table.state.round == 2


def test_accepting_again_signed_out_does_not_make_a_gm_neutral(aude, basile, visit):
    Member.objects.filter(username="Aude").update(is_gm=True)
    Character.objects.filter(pk=aude.sheet.pk).update(owner=None)
    signed_out = visit()
    signed_out.cookies["links"] = aude.browser.cookies["links"] = link_of(aude.sheet).token
    challenge = aude.challenges(basile)
    answer_from(signed_out, challenge)
    basile.answers(challenge)
    assert Referee(aude.member).why_barred(challenge.combat)

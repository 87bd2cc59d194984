import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Character
from characters.services.samples import sample_sheets
from combats.models import Combat
from combats.models.challenges import Challenge
from combats.services import challenges, duels, referees
from combats.services.authors import Referee
from combats.services.links import link_of
from combats.services.locked import DeclinedError
from rpgcombat.community.models import Forum, Member
from tests.combats.duels.people import answer_from
from tests.combats.fights import table_of
from tests.combats.table import text_of
from tests.equipment.page_forms import values_on

NEW = reverse("combats:new_challenge")


def change(person, **columns):
    Character.objects.filter(pk=person.sheet.pk).update(**columns)


def test_a_challenge_from_a_sheet_takes_one_press_and_its_link_leads_everyone_to_their_page(
    aude, basile, visit
):
    assert f'href="{NEW}?character={aude.sheet.pk}"' in aude.browser.get(aude.sheet.get_absolute_url()).text
    form = f"{NEW}?opponent={basile.sheet.pk}"
    assert f'href="{form}"' in aude.browser.get(basile.sheet.get_absolute_url()).text
    link = aude.browser.post(form, values_on(aude.browser.get(form))).url
    assert f'value="http://testserver{link}"' in aude.browser.get(link).text
    assert "Nightmare contre Éléonore Waiting for: Éléonore" in aude.reads("/")
    assert "Nightmare contre Éléonore A challenge to answer" in basile.reads("/")

    basile.answers(challenge := Challenge.objects.get())

    table = table_of(challenge.combat)
    assert (table.combat.gm, table.combat.flashback, table.combat.pace) == (None, True, "declared")
    assert [one.get(link).url for one in (aude.browser, basile.browser, visit())] == [
        table.link("Nightmare"),
        table.link("Éléonore"),
        table.combat.log_url,
    ]
    assert "If you play in it, sign in" in text_of(visit().get(link, follow=True))
    assert "A challenge to answer" not in basile.reads("/")


def test_the_terms_are_shown_before_accepting_then_on_the_players_page_and_the_log(aude, basile, visit):
    terms = {"real_stakes": True, "ends_at": 25, "pace": "turns", "days_a_round": 9, "absence": "repeat"}
    challenge = aude.challenges(basile, title="<b>À l'aube</b>", **terms)
    pages = [text_of(visit().get(challenge.get_absolute_url())), basile.answers(challenge)]
    pages.append(text_of(visit().get(challenge.combat.log_url)))
    for words in (
        "<b>À l'aube</b>",
        "Real: wounds",
        "down to 25",
        "Turn by turn",
        "9 days",
        "Repeat the last",
    ):
        assert all(words in page for page in pages), words


def test_only_who_plays_a_character_answers_for_it(aude, basile, chloe, staff, visit):
    challenge = aude.challenges(basile)
    for browser in (chloe.browser, visit(staff), visit()):
        assert 'name="answer"' not in browser.get(challenge.get_absolute_url()).text
        for answer in ("accept", "decline", "withdraw", "", "\0"):
            answer_from(browser, challenge, answer)
    aude.answers(challenge)
    assert "Only the member who sent" in basile.answers(challenge, "withdraw")
    assert (challenge.status, Combat.objects.count()) == ("open", 0)


def test_a_private_link_answers_with_no_account_until_it_is_replaced(aude, basile, visit):
    challenge, old, new = aude.challenges(basile), visit(), visit()
    old.get(link_of(basile.sheet).get_absolute_url())
    assert "A challenge to answer" in text_of(old.get("/"))
    basile.browser.post(reverse("combats:replace_player_link", args=[basile.sheet.pk]))
    assert "Only those who play" in answer_from(old, challenge)
    new.get(link_of(basile.sheet).get_absolute_url())
    answer_from(new, challenge)
    assert new.get(challenge.get_absolute_url()).url == table_of(challenge.combat).link("Éléonore")


def test_a_signed_out_visitor_signs_in_and_comes_back(aude, basile, visit):
    link, browser = aude.challenges(basile).get_absolute_url(), visit()
    basile.member.set_password("un secret")
    basile.member.save()
    sign_in = f"{reverse('community:sign_in')}?next={link}"
    assert f'href="{sign_in}"' in browser.get(link).text
    typed = values_on(browser.get(sign_in)) | {"username": "Basile", "password": "un secret"}
    assert "Accept for Éléonore" in text_of(browser.post(sign_in, typed, follow=True))
    assert visit().get(f"{NEW}?opponent=1").url.endswith("next=/challenges/new/%3Fopponent%3D1")


def test_nobody_plays_on_both_sides(aude, basile, chloe, denis, visit):
    challenge, shared = aude.challenges(basile), visit()
    aude.browser.cookies["links"] = link_of(basile.sheet).token
    shared.cookies["links"] = f"{link_of(aude.sheet).token}.{link_of(basile.sheet).token}"
    aude.answers(challenge)
    assert "Nobody can play on both sides" in answer_from(shared, challenge)
    assert challenge.is_open

    chloe.browser.cookies["links"] = link_of(denis.sheet).token
    assert "Nobody can play on both sides" in text_of(chloe.sends(denis))
    change(chloe, owner=basile.member)
    assert "Nobody can play on both sides" in text_of(denis.sends(basile, allies=[chloe.sheet.pk]))
    assert "on only one side" in text_of(denis.sends(basile, allies=[basile.sheet.pk]))
    assert Challenge.objects.count() == 1


def test_teams_start_once_all_have_agreed_and_the_waiting_page_is_told(aude, basile, chloe, denis):
    challenge = aude.challenges(basile, allies=[chloe.sheet.pk], foes=[denis.sheet.pk])
    for person in (basile, denis, chloe):
        key = aude.browser.get(challenge.get_absolute_url()).context["challenge"].key
        watch = f"{challenge.get_absolute_url()}now/?key={key}"
        assert (aude.browser.get(watch).status_code, challenge.combat) == (204, None)
        person.answers(challenge)
        assert aude.browser.get(watch)["HX-Refresh"] == "true"
    sides = {one.name: one.side for one in table_of(challenge.combat).state.fighters}
    assert sides["Brann"] == sides["Nightmare"] == "Nightmare et Brann"
    assert sides["Ysée"] == sides["Éléonore"] == "Éléonore et Ysée"


@pytest.mark.parametrize(("answer", "outcome"), [("decline", "declined"), ("withdraw", "withdrawn")])
def test_a_closed_challenge_stays_closed(aude, basile, answer, outcome):
    challenge = aude.challenges(basile)
    assert f"This challenge was {outcome}." in (basile if answer == "decline" else aude).answers(
        challenge, answer
    )
    assert f"had already been {outcome}" in basile.answers(challenge)
    assert not Combat.objects.exists()
    assert ("Declined" in aude.reads("/"), "contre" in basile.reads("/")) == (answer == "decline", False)


def test_accepting_twice_starts_one_duel_and_it_can_no_longer_be_withdrawn(aude, basile):
    challenge = aude.challenges(basile)
    stale = Challenge.objects.get()
    basile.answers(challenge)
    with pytest.raises(DeclinedError):
        challenges.accept(stale, basile.visitor)
    assert "already begun" not in basile.answers(challenge)
    assert "already begun" in aude.answers(challenge, "withdraw")
    assert (challenge.status, Combat.objects.count()) == ("accepted", 1)


SPOILERS = {
    "has been retired": lambda aude, basile: change(aude, retired=True),
    "has not been approved": lambda aude, basile: change(basile, approved=False),
    "sent this challenge is closed": lambda aude, basile: Member.objects.filter(username="Aude").update(
        is_active=False
    ),
    "Nightmare no longer exists": lambda aude, basile: aude.sheet.delete(),
    "both sides": lambda aude, basile: change(aude, owner=basile.member),
    "does not use that rule system": lambda aude, basile: Forum(systems=["memtis"]).save(),
    "Too badly hurt to begin this duel: Nightmare": lambda aude, basile: (
        type(aude.sheet.figures).objects.filter(character=aude.sheet).update(hp=1)
    ),
}


@pytest.mark.parametrize("reason", SPOILERS)
def test_what_has_changed_since_the_challenge_keeps_it_from_starting(aude, basile, reason):
    challenge = aude.challenges(basile, real_stakes=True, ends_at=50)
    SPOILERS[reason](aude, basile)
    assert reason in basile.answers(challenge)
    assert (challenge.status, Combat.objects.count()) == ("open", 0)
    assert "Nightmare contre Éléonore" in basile.reads("/")


def test_a_sheets_new_owner_must_agree_anew_and_the_former_no_longer_answers(aude, basile, chloe, denis):
    challenge = aude.challenges(basile)
    change(aude, owner=chloe.member)
    change(basile, owner=denis.member)
    assert "Only those who play" in basile.answers(challenge)
    denis.answers(challenge)
    assert challenge.is_open
    chloe.answers(challenge)
    assert aude.browser.get(challenge.get_absolute_url()).url == challenge.combat.log_url


def test_only_characters_that_can_fight_are_offered_or_taken(aude, basile, chloe, denis):
    change(basile, retired=True)
    Member.objects.filter(username="Chloé").update(is_active=False)
    foreigner, wolf = sample_sheets("memtis", None)[0][0], Character.objects.get(key="paliers-loup")
    offered = aude.browser.get(NEW).context["form"].fields["opponent"].choices
    assert [label for _pk, label in offered] == ["—", "Ysée (Denis)"]
    assert 'id="challenge"' not in aude.browser.get(basile.sheet.get_absolute_url()).text
    assert 'id="challenge"' not in aude.browser.get(foreigner.get_absolute_url()).text
    for sheet in (basile.sheet, chloe.sheet, foreigner, wolf, aude.sheet):
        with pytest.raises(DeclinedError):
            challenges.send(aude.visitor, [aude.sheet], [sheet], challenges.Terms())
    with pytest.raises(DeclinedError, match="a character that you play"):
        challenges.send(aude.visitor, [denis.sheet], [aude.sheet], challenges.Terms())
    assert not Challenge.objects.exists()


def test_the_dead_do_not_duel_even_as_friends(aude):
    first, second = sample_sheets("memtis", None)[0][:2]
    Character.objects.filter(pk=first.pk).update(owner=aude.member)
    type(second.figures).objects.filter(character=second).update(hp=0, dead=True)
    with pytest.raises(DeclinedError, match="no longer alive"):
        challenges.send(aude.visitor, [first], [second], challenges.Terms())


def test_a_mistake_is_explained_and_keeps_what_was_typed(aude, basile):
    for wrong in (
        {"opponent": ""},
        {"opponent": "9" * 30},
        {"character": basile.sheet.pk},
        {"foes": ["\0"]},
        {"pace": "gm"},
        {"ends_at": 100},
        {"days_a_round": 366},
    ):
        response = aude.sends(basile, title="Revanche", **wrong)
        assert response.status_code == 422, wrong
        assert "errorlist" in response.text
        assert 'value="Revanche"' in response.text
    assert aude.browser.get(f"{NEW}?character=%00&opponent={'9' * 30}").status_code == 200
    assert aude.browser.get("/challenges/none/").status_code == 404
    assert not Challenge.objects.exists()


def test_a_member_with_no_character_is_told_what_is_needed(people, player, visit):
    assert "You have no character" in text_of(visit(player).get(NEW))
    assert "Challenge someone" not in text_of(visit(player).get("/"))


def test_namesakes_and_long_names_make_two_sides_that_can_be_told_apart(people):
    sheets = [one.sheet for one in people]
    for name in ("Brann", "B" * 60):
        Character.objects.filter(pk__in=[one.pk for one in sheets]).update(name=name)
        sheets = list(Character.objects.filter(name=name))
        for teams in ((sheets[:1], sheets[1:2]), (sheets[:2], sheets[2:])):
            friendly = duels.start("Duel", duels.sides_of(*teams), 0, pace="declared", flashback=True)
            state = table_of(friendly).state
            assert len({one.name for one in state.fighters}) == 2 * len(teams[0])
            assert len(state.standing_sides()) == 2
            assert name != "Brann" or all(one.name in one.side for one in state.fighters)
    assert len(people[0].challenges(people[1]).title) <= 120


def test_open_challenges_are_limited_and_listed_in_as_many_queries_as_one(
    aude, basile, chloe, denis, monkeypatch
):
    def queries():
        with CaptureQueriesContext(connection) as made:
            aude.browser.get("/")
        return len(made)

    monkeypatch.setattr(challenges, "MAX_OPEN", 3)
    first, for_one = aude.challenges(basile), queries()
    aude.challenges(denis, real_stakes=True)
    aude.challenges(chloe)
    assert queries() == for_one
    assert "You already have 3 challenges" in text_of(
        aude.sends(basile, foes=[chloe.sheet.pk, denis.sheet.pk])
    )
    aude.answers(first, "withdraw")
    assert aude.sends(basile).status_code == 302


def test_a_character_has_real_stakes_in_one_duel_until_a_gm_has_decided_them(aude, basile, chloe, denis, gm):
    waiting = chloe.challenges(aude, real_stakes=True)
    table = aude.duels(basile, real_stakes=True)

    def is_refused(reason):
        assert reason in text_of(aude.sends(denis, real_stakes=True))
        assert reason in text_of(denis.sends(aude, real_stakes=True))
        assert reason in aude.reads(waiting.get_absolute_url())
        assert "Cannot be accepted for now" in chloe.reads("/")
        aude.answers(waiting)
        return waiting.is_open

    assert is_refused("Nightmare is already in a duel with real stakes.")
    assert aude.duels(denis).combat.flashback
    duels.forfeit(table.combat, table.by_player("Éléonore"), table["Éléonore"].id)
    assert is_refused("The stakes of the last duel of Nightmare wait for a GM.")
    referees.refuse_stakes(table.combat, Referee(gm))
    aude.answers(waiting)
    assert waiting.combat.has_real_stakes


def test_a_second_challenge_between_the_same_characters_leads_to_the_first(aude, basile, chloe, denis):
    first = aude.challenges(basile)
    for sender, other, advice in ((aude, basile, "withdraw it first"), (basile, aude, "decline it first")):
        assert sender.sends(other, ends_at=50).url == first.get_absolute_url()
        assert advice in sender.reads(first.get_absolute_url())
    with pytest.raises(DeclinedError, match="a character that you play"):  # and so gets no link
        challenges.send(chloe.visitor, [aude.sheet], [basile.sheet], challenges.Terms())
    assert Challenge.objects.get().ends_at == 0

    assert aude.challenges(basile, foes=[chloe.sheet.pk, denis.sheet.pk]) != first
    assert "Waiting for: Éléonore, Brann and Ysée" in aude.reads("/")
    aude.answers(first, "withdraw")
    assert aude.challenges(basile, ends_at=50).ends_at == 50


def test_a_private_link_is_told_that_sending_a_challenge_needs_an_account(aude, visit):
    browser, link = visit(), link_of(aude.sheet).get_absolute_url()
    for page in (link, "/"):
        text = text_of(browser.get(page, follow=True))
        assert "To send one, you need an account." in text
        assert "Challenge someone" not in text
    assert "you need an account" not in aude.reads("/")

import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from characters.models import Character
from combats.forum.reading.reader import MAX_BYTES, MAX_MEGABYTES
from combats.models import Declaration
from rpgcombat.rules.commands import Open
from tests.combats.parties import attack, party
from tests.combats.table import Table, text_of

from .pastes import phpbb

PAGE = phpbb(("Brann", "Mon secret est bien gardé.\nJ'attaque le Loup B"), ("Éléonore", "Brasier → Loup A"))


def upload(text, kind="text/plain"):
    return SimpleUploadedFile("paste", text.encode() if isinstance(text, str) else text, kind)


def sent(response, *labels):
    """What the browser would send of this form, once the answers with these labels are chosen."""
    fields = {}
    for tag, label in re.findall(r"<input([^>]*)>([^<]*)", response.text):
        name, value = (html.unescape(re.search(f'{key}="([^"]*)"', tag)[1]) for key in ("name", "value"))
        if "hidden" in tag or (" checked" in tag and name not in fields) or html.unescape(label) in labels:
            fields[name] = value
    return fields


@pytest.fixture
def paste(table, visit, gm):
    browser = visit(gm)
    return lambda text, **fields: table.post(browser, "paste", paste=upload(text), **fields)


@pytest.fixture
def accept(table, visit, gm):
    browser = visit(gm)
    return lambda shown, *labels, **more: table.post(browser, "accept_paste", **sent(shown, *labels), **more)


@pytest.fixture
def memtis(gm):
    table = Table(gm, "memtis")
    table.improvise("Aude", "Héros", for_player=True)
    table.improvise("Rat")
    table.decide(Open())
    return table


def declared(table):
    scene = table.scene()
    return [
        (one.fighter.name, scene.presenter.describe(scene.state, one.fighter, one.declared[0]), one.source)
        for one in scene.intents.values()
        if one.declared
    ]


def test_a_paste_only_proposes_and_accepting_declares_in_the_order_of_the_posts(table, paste, accept):
    shown = paste(PAGE)
    assert "Brann Attack → Loup B J'attaque le Loup B" in text_of(shown)
    assert not declared(table)
    assert "2 declarations accepted" in text_of(accept(shown))
    assert declared(table) == [("Brann", "Attack → Loup B", "post"), ("Éléonore", "Brasier → Loup A", "post")]
    assert sorted(Declaration.objects.values_list("line", flat=True)) == [
        "Brasier → Loup A",
        "J'attaque le Loup B",
    ]


def test_a_question_is_answered_with_the_rest_or_stays_on_the_page(table, paste, accept):
    page = f"{PAGE}{phpbb(('Nightmare', 'Attaque → Loup'))}"
    left = accept(paste(page), paste=upload(page))
    assert "Which target is meant?" in text_of(left)
    assert "Brasier" not in text_of(left)
    assert "since the last paste" not in text_of(paste(page))
    accept(left, "Attack → Loup C")
    assert declared(table)[2] == ("Nightmare", "Attack → Loup C", "post")
    assert "Attack → Loup C Already answered" in text_of(paste(page))


def test_an_action_that_was_never_shown_is_offered_after_accepting(paste, accept):
    newer = f"{PAGE}{phpbb(('Nightmare', 'Attaque → Loup C'))}"
    assert "Nightmare Attack → Loup C" in text_of(accept(paste(PAGE), paste=upload(newer)))


def test_pasting_again_shows_what_changed(paste, accept):
    first = paste(PAGE)
    edited = PAGE.replace("Loup B", "Loup C") + "Nightmare — 21:30\nAttaque → Loup A"
    unaccepted = text_of(paste(edited, last=sent(first)["last"]))
    assert "which had: Attack → Loup B" in unaccepted
    assert unaccepted.count("since the last paste") == 2
    accept(first)
    again = text_of(paste(edited))
    assert "which had: J'attaque le Loup B" in again
    assert "Brasier → Loup A Already declared" in again
    assert "Attack → Loup A New since the last paste" in again


def test_the_same_line_and_a_post_with_no_action_are_not_said_to_have_changed(paste, accept):
    asked = paste(phpbb(("Brann", "Tour 7\nJ'attaque le Loup B")))
    assert "may be for another round" in text_of(asked)
    proposed = paste(PAGE, last=sent(asked)["last"])
    assert "Changed since" not in text_of(proposed)
    accept(proposed)
    silent = text_of(paste(phpbb(("Brann", "Il souffle.")), last=sent(proposed)["last"]))
    assert "No action was found in this post" in silent
    assert "Declared: Attack → Loup B" in silent
    assert "since the last paste" not in silent


def test_replacing_a_players_own_declaration_is_flagged(table, paste):
    table.declare("Brann", target="Loup A")
    assert "Would replace what was declared on the player's page: Attack → Loup A" in text_of(paste(PAGE))


def test_pasting_again_does_not_undo_a_change_made_by_hand(table, paste, accept):
    accept(paste(PAGE))
    table.declare("Brann", target="Loup C", as_gm=True)
    refused = accept(paste(PAGE))
    assert "Tick an action" in text_of(refused)
    assert declared(table)[0] == ("Brann", "Attack → Loup C", "gm")


@pytest.mark.parametrize(
    ("meanwhile", "reason"),
    [
        (lambda table: table.resolve(), "read for round 1, and we are now in round 2"),
        (lambda table: table.improvise("Ours"), "has moved on"),
        (lambda table: table.declare("Éléonore", "wait"), "declaration of Éléonore has changed"),
        (lambda table: table.end(), "combat is over"),
    ],
)
def test_stale_proposals_are_refused_whole(table, paste, accept, meanwhile, reason):
    shown = paste(PAGE)
    meanwhile(table)
    refused = accept(shown)
    assert (refused.status_code, reason in text_of(refused)) == (409, True)
    assert not Declaration.objects.filter(source="post")


def test_accepting_again_after_a_lost_answer_says_what_was_declared(table, paste, accept):
    shown = paste(PAGE)
    accept(shown)
    first = declared(table), dict(Declaration.objects.values_list("seat", "rank"))
    assert "2 declarations accepted" in text_of(accept(shown))
    assert (declared(table), dict(Declaration.objects.values_list("seat", "rank"))) == first


def test_another_fighters_declaration_does_not_make_proposals_stale(table, paste, accept):
    shown = paste(PAGE)
    table.declare("Nightmare", "wait")
    assert accept(shown).status_code == 200


def test_proposals_are_good_for_their_own_combat_only(gm, visit, paste):
    refused = Table(gm).post(visit(gm), "accept_paste", **sent(paste(PAGE)))
    assert "not for this combat" in text_of(refused)


def test_the_rules_and_the_reserve_limit_what_is_offered(table, paste):
    table.improvise("Assassin", visibility="reserve")
    shown = text_of(paste("Brann attaque → Assassin\nNightmare attaque → Nightmare"))
    assert "Attack → Assassin" not in shown
    assert "The rules refuse this. One cannot attack oneself." in shown


def test_a_line_stays_text(paste):
    assert "<img" not in paste("Brann attaque → Loup B <img src=x>").text


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (b" " * MAX_BYTES + b"x", 422, "the limit is 2 MB"),
        ("\nBrann attaque → Loup B".encode().rjust(MAX_BYTES), 200, "Attack → Loup B"),
        (b" \n", 422, "no text in this paste"),
        (b"\xff\0\xfe Bonjour", 200, "No action was found"),
    ],
    ids=["too large", "the limit", "blank", "not text"],
)
def test_pastes_at_the_edges(paste, content, status, words):
    response = paste(content)
    assert (response.status_code, words in text_of(response)) == (status, True)


def test_the_page_refuses_at_the_same_limit_as_the_server(table, visit, gm):
    page = visit(gm).get(table.url("dashboard")).text
    assert f'data-limit="{MAX_BYTES}"' in page
    assert f"the limit is {MAX_MEGABYTES} MB" in page


@pytest.mark.parametrize("system", ["memtis", "kiukuni"])
def test_a_round_must_be_open_to_read_for_it(gm, visit, system):
    table = Table(gm, system)
    table.improvise("Aude", "Héros", for_player=True)
    table.improvise("Rat")
    early = table.post(visit(gm), "paste", paste=upload("Aude attaque → Rat"))
    assert "Open the round first" in text_of(early)
    table.decide(Open())
    table.post(
        visit(gm), "accept_paste", **sent(table.post(visit(gm), "paste", paste=upload("Aude attaque → Rat")))
    )
    assert declared(table) == [("Aude", "Attack → Rat", "post")]


def test_other_names_are_read_and_follow_the_character(table, visit, gm, paste):
    assert (
        table.post(visit(gm), "other_names", **{"fighter-3": " le  Nain ;Kevin,, kevin"}).status_code == 204
    )
    assert "Brann Attack → Loup B" in text_of(paste(phpbb(("Kevin", "J'attaque le Loup B"))))
    sequel = Table(gm)
    sequel.add("Brann")
    assert 'value="le Nain, kevin"' in visit(gm).get(sequel.url("other_names")).text
    sequel.post(visit(gm), "other_names")
    assert "le Nain" not in visit(gm).get(sequel.url("other_names")).text


@pytest.mark.parametrize(("names", "error"), [("eleonore", "another fighter's name"), ("x" * 61, "at most")])
def test_a_bad_other_name_is_refused_and_kept(table, visit, gm, names, error):
    response = table.post(visit(gm), "other_names", **{"fighter-3": names})
    assert error in text_of(response)
    assert f'value="{names}"' in response.text
    assert table.seat("Brann").other_names is None


def test_the_owners_pseudonym_needs_no_typing(player, table, paste):
    Character.objects.filter(name="Brann").update(owner=player)
    assert "Brann Attack → Loup B" in text_of(paste(phpbb(("Joueuse", "J'attaque le Loup B"))))


def test_saying_whose_post_it_is_remembers_the_pseudonym(table, paste, accept):
    accept(paste(phpbb(("Kevin", "J'attaque le Loup B"))), "Brann: Attack → Loup B")
    assert declared(table) == [("Brann", "Attack → Loup B", "post")]
    assert table.seat("Brann").other_names == ["Kevin"]


def test_two_answers_for_one_fighter_are_refused(table, paste, accept):
    shown = paste(phpbb(("Kevin", "J'attaque le Loup B"), ("Léa", "J'attaque le Loup A")))
    assert "same fighter" in text_of(accept(shown, "Brann: Attack → Loup B", "Brann: Attack → Loup A"))
    assert not declared(table)


@pytest.mark.parametrize("route", ["paste", "accept_paste", "other_names"])
def test_only_the_combats_gms_get_in(table, visit, gm, other_gm, player, paste, route):
    def status(member):
        fields = sent(paste(PAGE)) | {"paste": upload(PAGE), "fighter-1": "Night"}
        return table.post(visit(member), route, **fields).status_code

    assert [status(member) for member in (other_gm, player, None)] == [403, 403, 403]
    assert not declared(table)
    assert table.seat("Nightmare").other_names is None
    table.configure(co_gms=[other_gm])
    assert status(other_gm) in (200, 204)


def test_the_players_line_follows_the_form_and_declares_nothing(table, visit, gm, other_gm, player):
    url, chosen = f"{table.link('Brann')}line/", {"round": 1, "queued": 0, "action": "attack"}
    for member in (gm, other_gm, player, None):
        assert (
            visit(member).post(url, chosen | {"target:attack": 5}).json()["line"] == "Brann attacks → Loup B"
        )
    assert "Choose an action" in visit().post(url, chosen | {"target:attack": "\0"}).json()["hint"]
    assert not declared(table)
    table.declare("Brann", target="Loup C")
    assert visit(language="fr").post(url).json()["line"] == "Brann attaque → Loup C"
    assert visit().post("/play/unknown/line/").status_code == 404


def test_the_players_line_tells_nothing_of_results_held_back(table, visit):
    table.configure(hold_back=True)
    table.resolve()
    table.declare("Brann", target="Loup C", as_gm=True)
    assert visit().post(f"{table.link('Brann')}line/").json() == {"line": "", "hint": ""}


def test_a_post_with_no_action_can_be_taken_as_a_free_action(table, paste, accept):
    shown = paste(phpbb(("Brann", "Le vent se lève.\nHRP : Brann protège Éléonore")))
    assert "Attack → Éléonore" not in text_of(shown)
    accept(shown, "Free action: Brann protège Éléonore")
    assert table.scene().intents[table["Brann"].id].declared[0].text == "Brann protège Éléonore"


def test_an_item_that_has_run_out_gets_its_reason_and_no_attack(table, paste):
    table.improvise("Aude", "Aventuriers", for_player=True)
    shown = text_of(paste(phpbb(("Aude", "Je bois une gorgée de ma fiole"))))
    assert "There is none left" in shown
    assert "Attack →" not in shown


def test_an_unknown_poster_gets_a_row_while_a_player_is_missing_but_the_gm_does_not(table, gm, paste, accept):
    story = "Il escalade la falaise à mains nues."
    assert story not in text_of(paste(phpbb((gm.username, story))))
    accept(paste(phpbb(("Kevin", story))), f"Brann: Free action: {story}")
    assert declared(table) == [("Brann", story, "post")]


def test_an_unknown_poster_is_still_asked_about_if_a_player_wrote_the_same_line(table, paste, accept):
    page = phpbb(("Nightmare", "Attaque → Loup B"), ("Kevin", "Attaque → Loup B"))
    left = accept(paste(page), paste=upload(page))
    assert "Kevin Whose action is this?" in text_of(left)
    accept(left, "Brann: Attack → Loup B")
    assert [name for name, *_rest in declared(table)] == ["Nightmare", "Brann"]


def test_a_question_settled_by_hand_does_not_come_back(table, visit, gm, paste):
    page, brann = phpbb(("Brann", "J'attaque le loup")), table["Brann"].id
    fields = {"round": 1, "queued": 0, "action": "attack", "target:attack": table["Loup A"].id}
    table.post(visit(gm), "declare", brann, line="J'attaque le loup", **fields)
    assert "Already answered" in text_of(paste(page))


def test_a_defence_is_accepted_with_the_action_unless_it_has_changed_meanwhile(memtis, gm, visit):
    table, browser = memtis, visit(gm)
    page = phpbb(("Aude", "J'attaque le Rat\nDéfense : parade"))
    shown = table.post(browser, "paste", paste=upload(page))
    table.post(browser, "stance", table["Aude"].id, stance="dodge")
    assert table.post(browser, "accept_paste", **sent(shown)).status_code == 409
    shown = table.post(browser, "paste", paste=upload(page))
    assert "Would replace the present defence" in text_of(shown)
    table.post(browser, "accept_paste", **sent(shown))
    assert (table.seat("Aude").stance, declared(table)) == ("parry", [("Aude", "Attack → Rat", "post")])
    assert "Already set" in text_of(table.post(browser, "paste", paste=upload(page)))


def test_a_question_about_a_defence_goes_once_it_is_answered(memtis, gm, visit):
    table, browser = memtis, visit(gm)
    page = phpbb(("Aude", "J'attaque le Rat\nDéfense : parade ou esquive"))
    shown = table.post(browser, "paste", paste=upload(page))
    left = table.post(browser, "accept_paste", **sent(shown, "Defence: Parry"), paste=upload(page))
    assert (table.seat("Aude").stance, "Defence" in text_of(left)) == ("parry", False)


def test_a_later_closed_spoiler_is_not_taken_for_the_question_that_was_answered(paste, accept):
    first = ("Brann", "J'attaque")
    accept(paste(phpbb(first)), "Attack → Loup A")
    shown = text_of(paste(phpbb(first, ("Brann", "Spoiler:"))))
    assert "Open the spoiler" in shown
    assert "Declared: Attack → Loup A" in shown


def test_pasting_again_leaves_a_defence_that_was_changed_by_hand(memtis, gm, visit):
    table, browser = memtis, visit(gm)
    page = phpbb(("Aude", "J'attaque le Rat\nDéfense : parade"), ("Aude", "Elle soupire longuement."))
    shown = table.post(browser, "paste", paste=upload(page))
    assert "A later post of this player says: Elle soupire longuement." in text_of(shown)
    table.post(browser, "accept_paste", **sent(shown))
    table.post(browser, "stance", table["Aude"].id, stance="dodge")
    again = table.post(browser, "paste", paste=upload(page), last=sent(shown)["last"])
    assert "Would replace the present defence" in text_of(again)
    assert " checked" not in again.text


@pytest.mark.parametrize("pace", ["declared", "turns"])
def test_posts_whose_acceptance_plays_the_round_are_not_offered_for_the_next(gm, visit, pace):
    table, browser = party(gm, pace=pace), visit(gm)
    table.improvise("Loup A")
    table.improvise("Loup B")

    def paste_and_accept(basiles):
        page = phpbb(("Aude", "Attaque → Ogre"), ("Basile", basiles))
        shown = table.post(browser, "paste", paste=upload(page))
        return text_of(table.post(browser, "accept_paste", **sent(shown), paste=upload(page)))

    assert paste_and_accept("Attaque → Ogre") == "2 declarations accepted. Round 1 has been played."
    attack(table, "Basile")
    left_out = " It was played without what these players posted: Basile." if pace == "declared" else ""
    assert paste_and_accept("Attaque → Loup") == f"1 declaration accepted. Round 2 has been played.{left_out}"

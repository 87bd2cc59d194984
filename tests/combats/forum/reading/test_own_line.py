import pytest
from msgspec.structs import replace

from combats.forum.reading.own_line import own_line
from combats.forum.reading.reader import read
from rpgcombat.rules import declaring
from rpgcombat.rules.state import Action

from .pastes import FILES, phpbb, roster

TEXT = "grimpe [b]sur le rocher[/b] : attaque → Loup A, si possible ~~ou pas~~ ?"


def allowed(known, fighter, before=()):
    system = known.phrasebook.system
    if not system.has_room(known.state, fighter, before):
        return
    for offer in declaring.offers(system, known.state, fighter, before):
        action = replace(offer.action, text=TEXT) if offer.action.do == "free" else offer.action
        if not offer.refusal and not offer.aims:
            yield (*before, action)
        yield from (
            (*before, replace(action, target=aim.target))
            for aim in offer.aims
            if aim.usual and not aim.refusal
        )


def read_back(known, fighter, line):
    story = f"Il lève les yeux vers le col.\n\n{line}"
    [finding] = read(phpbb(("Kevin", story)), known).findings
    assert (finding.fighter, finding.doubt) == (fighter.id, None)
    return finding.answers[0].actions


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize("system", FILES)
def test_every_choice_and_pair_of_choices_reads_back_exactly(system, language):
    known, count = roster(system), 0
    for fighter in known.state.fighters[:2]:
        for first in allowed(known, fighter):
            for queue in (first, *allowed(known, fighter, first)):
                line = own_line(known, fighter, queue, language)
                assert line, queue
                assert read_back(known, fighter, line) == queue, line
                count += 1
    assert count > 20


@pytest.mark.parametrize("language", ["fr", "en"])
def test_an_aimed_blow_reads_back_with_its_reason(language):
    known = roster("kiukuni")
    aude = known.state.fighter(1)
    blow = known.phrasebook.system.action_type(do="attack", strike="Estoc", target=5, part="l'œil", text=TEXT)
    assert read_back(known, aude, own_line(known, aude, [blow], language)) == (blow,)


@pytest.mark.parametrize(
    "name",
    [
        *("[b]", "[/quote]", "@everyone", ":D", "Si", "Pas de chance", "Dr. No"),
        *("Jo « la Hache »", "Soin", "Attaque", "Loup, le Terrible", "🐺", "Tour 2"),
        *("Re: moi", "Haut", "42", "Лев", "> Bob", "Action", "Le Borgne"),
    ],
)
def test_an_odd_name_reads_back_as_actor_and_as_target(name):
    known = roster()
    odd, brann = known.state.fighter(7), known.state.fighter(3)
    odd.name = name
    for actor, target in ((odd, brann), (brann, odd)):
        queue = (Action(do="attack", target=target.id),)
        assert read_back(known, actor, own_line(known, actor, queue, "fr")) == queue


def test_the_line_is_the_forums_own_form():
    known, attack = roster(), [Action(do="attack", target=5)]
    assert own_line(known, known.state.fighter(1), attack, "fr") == "Nightmare attaque → Monstre A"
    assert own_line(known, known.state.fighter(1), attack, "en") == "Nightmare attacks → Monstre A"


def test_no_line_is_offered_for_a_blow_at_a_friend():
    known = roster()
    assert own_line(known, known.state.fighter(1), [Action(do="attack", target=3)], "fr") == ""


def test_no_line_is_offered_that_would_be_misread():
    known = roster()
    known.state.fighter(8).name = "Loup-A"
    assert own_line(known, known.state.fighter(1), [Action(do="attack", target=7)], "fr") == ""

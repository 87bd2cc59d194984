"""How a page shows one line of the log."""

import json
import re

from msgspec.structs import replace

from characters.models import Character
from combats.audiences.round_html import round_parts
from combats.forum.posting.sections import story
from combats.narration.lines import Face, Line, Span, text_of
from rpgcombat.community.markup.formats import base
from rpgcombat.rules.paliers.profile import Spell
from rpgcombat.rules.state import Action
from tests.combats.bosses.test_phases import crypt, strike_it_awake


def items(table, *, gm=False):
    return re.findall("<li.*?</li>", "".join(round_parts(table.scene(gm=gm), 1).values()), re.DOTALL)


def give_portrait(name, portrait):
    Character.objects.filter(name=name).update(portrait=portrait)
    return Character.objects.get(name=name).portrait_url


def test_a_line_shows_its_actor_as_it_was_with_the_portrait_that_it_has_now(gm):
    table = crypt(gm)
    strike_it_awake(table)
    lich = f'data-actor="{table["Liche éveillée"].id}"'
    assert "<img" not in "".join(items(table))

    for version in "ab":
        asleep, awake = (
            give_portrait("Liche", version * 32),
            give_portrait("Liche éveillée", version * 31 + "c"),
        )
        own = [one for one in items(table) if lich in one]
        [turning] = [at for at, one in enumerate(own) if "becomes" in one]
        assert [(asleep in one, awake in one) for one in own] == [
            (at < turning, at >= turning) for at in range(len(own))
        ]
        assert 0 < turning < len(own) - 1
    assert any('class="story of-a-phase"' in one and "Elle rit." in one for one in items(table))


def test_a_line_carries_only_the_changes_that_its_reader_is_told(gm):
    table = crypt(gm)
    strike_it_awake(table)
    lich = table["Liche éveillée"].id

    def changes(line):
        return json.loads(re.search("data-changes='(.*?)'", line)[1])

    blow = next(one for one in items(table) if 'class="amounts"' in one)
    lost = int(re.search(r'"amounts"><b class="bad">−(\d+)', blow)[1])
    assert changes(blow) == [{"fighter": lich, "gauge": "hp", "amount": -lost}]
    assert changes(next(one for one in items(table, gm=True) if "goes from" in one))[0]["amount"] < 0
    assert "data-changes" not in next(one for one in items(table) if "set by hand" in one)


def test_a_spell_on_a_whole_side_is_labelled_with_that_side(gm):
    table = crypt(gm)
    scene, caster, target = table.scene(), table["Liche"], table["Aude"]
    spells = {"wide": Spell(name="Souffle", area=True), "dart": Spell(name="Dard")}
    caster.profile = replace(caster.profile, spells=spells)
    labels = [
        scene.presenter.describe(scene.state, caster, Action(do="cast", spell=key, target=target.id))
        for key in spells
    ]
    assert labels == ["Souffle → all of Héros", "Dard → Aude"]


def test_in_a_spoiler_dice_follow_the_name_of_their_roller_and_not_the_first_of_a_list():
    wolf, die = Span("name", "Loup A"), Span("die", "26")
    order = Line(1, text_of("Initiative: ", wolf), working=[text_of("Loup A ", die)])
    blow = Line(1, text_of(wolf, " hits."), working=[text_of("To hit ", die)], face=Face(1, "Loup A", 1))
    _, spoiler = base.fold_dice([story([order, blow])])
    assert ["".join(run.text for run in row.runs) for row in spoiler.rows] == [
        "Loup A [26]",
        "Loup A To hit [26]",
    ]

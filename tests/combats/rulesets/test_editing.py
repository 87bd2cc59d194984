from decimal import Decimal

import pytest

from combats.rulesets import editing
from combats.rulesets.drafts import Draft, RefusedEditError
from combats.rulesets.forms.nodes import Box, Button, show_mistakes
from combats.rulesets.parts import Part, every_part
from combats.rulesets.uses import InUseError
from equipment.custom.rows import ids_of
from equipment.rulesets import Ruleset
from rpgcombat.rules.custom import documents

ATTACK = "actions/attaque"


def leaves(raw, place=()):
    if isinstance(raw, dict | list) and raw:
        keys = raw if isinstance(raw, dict) else range(len(raw))
        return [leaf for key in keys for leaf in leaves(raw[key], (*place, key))]
    return [place] if raw not in ({}, []) else []


def test_every_key_of_the_format_has_a_box_and_every_page_opens(desk_for):
    desk = desk_for("everything")
    draft = desk.draft
    nodes = [node for part in every_part(draft) for node in part.form(draft).walk()]
    boxes = {node.place for node in nodes if isinstance(node, Box)}
    ticked = {node.place for node in nodes if node.kind == "row"}
    missing = [one for one in leaves(draft.document) if one not in boxes and one[:-1] not in ticked]
    assert [one for one in missing if one[-1] != "effect"] == [("format",)]
    assert {desk.client.get(part.url(draft)).status_code for part in every_part(draft)} == {200}
    assert desk.document == draft.document


@pytest.mark.parametrize("part_name", ["stats", "tables", "actions/spell", "defences/block", "effects/rage"])
def test_whatever_is_pressed_or_picked_the_page_can_still_be_drawn(desk_for, part_name):
    ruleset = desk_for("everything").ruleset
    [part] = [
        one for one in every_part(Draft.of(ruleset)) if f"{one.section}/{one.member}".strip("/") == part_name
    ]
    controls = [one for one in part.form(Draft.of(ruleset)).walk() if isinstance(one, Box | Button)]
    assert len({one.name for one in controls}) == len(controls)
    for name in [one.name for one in controls if one.kind in ("button", "select")][::2]:
        draft = Draft.of(ruleset)
        node = next(
            one for one in part.form(draft).walk() if one.name == name and isinstance(one, Box | Button)
        )
        try:
            if isinstance(node, Box):
                node.write([*node.options][-1], True)
            elif not node.is_disabled:
                node.run(True)
        except (RefusedEditError, InUseError):
            continue
        if part.spot(draft) is not None:
            show_mistakes(part.form(draft), part.mistakes(draft))
        assert documents.read(documents.write(draft.document)) == draft.document


def test_a_mistake_is_saved_and_shown_in_place_with_its_mend(desk):
    answer = desk.send(ATTACK, ("actions.it.values.1", "arme.degats + forse"))
    assert desk.document["actions"]["attaque"]["values"]["degats"] == "arme.degats + forse"
    assert "forse" not in desk.ruleset.sound_draft
    assert 'value="arme.degats + Force">Replace with “Force”' in answer["pieces"]["form"]
    assert "1 mistake" in answer["pieces"]["sidebar"]
    assert "from 1 to 100" in answer["pieces"]["form"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("agilte", "Agilité"), ("cible.pv_mx", "cible.PV_max"), ("Arme", "Arme.Dégâts"), ("nivau", "niveau")],
)
def test_a_mend_spells_a_name_as_its_label(desk, typed, offered):
    assert f"Replace with “{offered}”" in desk.send(ATTACK, ("actions.it.values.1", typed))["pieces"]["form"]


@pytest.mark.parametrize(
    ("typed", "kept"), [("1,5", Decimal("1.5")), ("−3", -3), ("50 %", Decimal("0.5")), ("abc", "abc")]
)
def test_numbers_are_read_as_people_type_them(desk, typed, kept):
    desk.send("stats", ("stats.1.default", typed))
    assert desk.document["stats"]["agilite"]["default"] == kept


def test_only_names_that_are_valid_there_are_offered(desk):
    def offered(page):
        return {word for names in desk.send(page)["state"]["names"] for word, _label in names}

    assert {"Force", "Arme.Dégâts", "target.PV_max", "Jet"} <= offered(ATTACK)
    assert {"Force", "PV_max"} <= offered("gauges")
    assert not {"PV", "Brûlure", "target.Force", "Jet"} & offered("gauges")


def test_an_old_page_changes_nothing_but_another_part_is_free(desk):
    seen, other = desk.seen(ATTACK), desk.seen("gauges")
    desk.send(ATTACK, ("actions.it.values.0", "1d20"))
    assert desk.send(ATTACK, ("actions.it.values.0", "2d6"), seen=seen)["stale"]
    assert not desk.send("gauges", ("gauges.1.default", "50"), seen=other)["stale"]
    assert desk.document["actions"]["attaque"]["values"]["jet"] == "1d20"


def test_a_page_is_never_behind_its_own_edit(desk):
    assert desk.send(ATTACK, ("actions.it.cooldown", "2"))["state"]["seen"] == desk.seen(ATTACK)


def test_a_label_typed_letter_by_letter_through_another_name_renames_only_its_own(desk):
    desk.send(ATTACK, ("actions.it.values.0", "1d100 + agi"))
    for end in range(len("Agilité vive") + 1):
        desk.send("stats", ("stats.0.label", "Agilité vive"[:end], False))
    document = desk.document
    assert list(document["stats"])[:2] == ["agilite_vive", "agilite"]
    assert document["actions"]["attaque"]["values"] == {
        "jet": "1d100 + agi",
        "degats": "arme.degats + Agilité_vive",
    }
    assert document["round"]["order"] == "1d20 + agilite"
    assert desk.ruleset.draft_ids["stats.agilite_vive"] == "force"


def test_a_value_keeps_its_accents_for_the_log(desk):
    desk.press(ATTACK, "actions.it.values:add")
    desk.send(ATTACK, ("actions.it.values.2:name", "Dé bonus"))
    desk.send(ATTACK, ("actions.it.outcomes.1.then.0.amount", "degats + de_bonus"))
    desk.publish()
    desk.ruleset.refresh_from_db()
    rules = ids_of(desk.ruleset.version).rules
    assert rules.value_label(rules.actions["attaque"], "de_bonus") == "Dé bonus"


def test_deleting_what_is_in_use_says_where_and_waits(desk):
    question = desk.press("effects/brulure", "delete")["question"]
    assert "Technique › Boule de feu › Effet" in question
    assert "Attaque › " in desk.press("stats", "stats.0:delete")["question"]
    assert "Boule de feu" not in desk.press("stats", "stats.0:delete")["question"]
    assert "brulure" in desk.document["effects"]
    desk.press("effects/brulure", "delete", insists=True)
    assert "The catalogue does not fit" in desk.publish()
    assert Ruleset.objects.get().version.number == 1


def test_a_deleted_defence_is_unticked_wherever_it_was_listed(desk_for):
    desk = desk_for("everything")
    assert "Strike" in desk.press("defences/block", "delete")["question"]
    desk.press("defences/block", "delete", insists=True)
    assert desk.document["effects"]["sleep"]["blocks"] == ["riposte"]
    assert not desk.draft.mistakes


def test_the_last_outcome_never_has_a_condition(desk):
    desk.press(ATTACK, "actions.it.outcomes:add")
    assert [one.get("when") for one in desk.document["actions"]["attaque"]["outcomes"]][2:] == ["", None]
    desk.press(ATTACK, "actions.it.outcomes.3:delete")
    assert not desk.draft.mistakes


@pytest.mark.parametrize("body", ["", "[]", '{"seen": 1}', '{"seen": "", "edits": [{"name": "\\ud800"}]}'])
def test_a_body_that_is_no_batch_is_refused(desk, body):
    assert desk.client.post(desk.url("stats"), body, "application/json").status_code == 400


def test_only_staff_reach_the_editor(desk, staff, gm, player, visit):
    pages = [
        "stats",
        ATTACK,
        "trial",
        "changes",
        "versions",
        "versions/1",
        "versions/1/export",
        "draft/export",
    ]
    posts = ["stats", "trial/duels", "trial/keep", "changes", "discard", "retire", "restore", "delete"]

    def statuses(client):
        opened = ["/rulesets/", "/rulesets/ninjas/", *map(desk.url, [*pages, "delete"])]
        sent = ["/rulesets/", *map(desk.url, posts)]
        return {one.status_code for one in (*map(client.get, opened), *map(client.post, sent))}

    assert statuses(visit(gm)) == statuses(visit(player)) == {403}
    type(staff).objects.filter(pk=staff.pk).update(is_active=False)
    assert statuses(visit()) == statuses(desk.client) == {302}
    assert desk.draft.ruleset.revision == 1


@pytest.mark.parametrize(
    ("other", "is_stale"), [(("gauges", "gauges.0.label"), False), (("stats", "stats.1.label"), True)]
)
def test_an_edit_takes_in_what_was_saved_before_it_got_the_lock(desk, staff, other, is_stale):
    batch = editing.Batch(desk.seen("stats"), [editing.Edit("stats.0.label", "Vigueur")])
    read_earlier = Ruleset.objects.get()
    desk.send(other[0], (other[1], "Vie"))
    assert editing.apply(read_earlier, staff, Part("stats"), batch).is_stale == is_stale
    assert "vie" in desk.document[other[0]]
    assert ("force" in desk.document["stats"]) == is_stale


def test_a_share_without_its_percent_sign_is_kept_and_warned_of(desk):
    def form(typed):
        return desk.send("defences/esquiver", ("defences.it.outcomes.0.through", typed))["pieces"]["form"]

    assert 'by 50. <button type="button" class="link" data-mends="defences.it.outcomes.0.through"' in form(
        "50"
    )
    assert 'value="50%">Replace with “50%”' in form("50")
    assert not desk.draft.mistakes
    for typed in ("50%", "150 %", "1", "0,5", "2 * force", ""):
        assert "multiplies" not in form(typed)


@pytest.mark.parametrize("stat", ["Force", "Roll"])
def test_a_new_defence_lets_the_whole_blow_through_when_it_fails(desk, stat):
    desk.send("stats", ("stats.0.label", stat))
    page = desk.press("stats", "new.defences")["opens"].split("/", 3)[3].removesuffix("/#new")
    desk.press(page, "defences.it.outcomes:add")
    assert "through" not in desk.document["defences"]["new_defence"]["outcomes"][-1]
    desk.send(page, ("defences.it.outcomes.1.when", "force > 9" if stat == "Force" else "roll > 9"))
    assert not desk.draft.mistakes


@pytest.mark.parametrize(
    ("page", "button", "asked"),
    [
        ("gear", "gear.0:delete", "is still used"),
        ("actions/technique", "delete", "is still used"),
        ("actions", "actions.0:delete", "and all that is in it?"),
    ],
)
def test_deleting_a_slot_or_an_action_asks_once(desk, page, button, asked):
    before = desk.document
    answer = desk.press(page, button)
    assert asked in answer["question"]
    assert "all that is in it" not in answer["pieces"]["form"]
    assert desk.document == before
    desk.press(page, button, insists=True)
    assert desk.document != before


def test_a_new_sheets_maximum_is_hidden_by_a_formula_unless_it_needs_mending(desk):
    def is_shown(default, maximum):
        edits = ("gauges.0.max", ""), ("gauges.0.default", default), ("gauges.0.max", maximum)
        return 'name="gauges.0.default"' in desk.send("gauges", *edits)["pieces"]["form"]

    assert [is_shown("20", ""), is_shown("20", "30"), is_shown("abc", "30")] == [True, False, True]

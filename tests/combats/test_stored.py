"""Step kinds and plans keep their stored values, and rows from a newer release are refused in words."""

import pytest

from combats.live.readings import Audience, read
from combats.models import Declaration, Profile, Step, StepKind
from combats.services import playing
from combats.services.locked import DeclinedError
from rpgcombat.rules import codec
from rpgcombat.rules.commands import Command
from tests.combats.table import Table, text_of

TOO_NEW = "saved by a newer version of rpgcombat"


def kinds_of(command):
    own = {command.kind} if hasattr(command, "kind") else set()
    return own.union(*map(kinds_of, command.__subclasses__()))


def test_every_command_of_every_system_has_a_kind_of_step():
    assert kinds_of(Command) | {"create", "round", "balance", "undo"} == set(StepKind.values)


def test_a_plan_is_stored_by_fighter_and_only_by_a_step_that_plays(empty_table):
    empty_table.improvise("Aude", for_player=True)
    empty_table.declare("Aude", "wait")
    empty_table.resolve()
    plans = [step.plan for step in empty_table.combat.steps.all()]
    assert plans == [{}, {}, {"actions": {"1": [{"do": "wait"}]}, "stances": {}}]


@pytest.mark.parametrize("model", [Step, Profile, Declaration])
def test_a_row_of_a_newer_format_is_refused_on_pages_in_commands_and_in_the_feed(table, visit, gm, model):
    table.declare("Brann", "wait")
    combat, link = table.combat, table.link("Brann")
    column = {Step: "state", Profile: "content", Declaration: "actions"}[model]
    model.objects.update(format=codec.FORMAT + 1, **{column: {"another": "shape"}})

    for page in (combat.get_absolute_url(), link, combat.log_url, combat.log_url + "now/"):
        response = visit(gm).get(page)
        assert (response.status_code, TOO_NEW in text_of(response)) == (403, True)
    with pytest.raises(DeclinedError, match=TOO_NEW) as declined:
        playing.resolve(combat, table.by_gm)
    assert declined.value.code == "newer_format"
    pushed = {}
    for gm in (True, False):
        pushed |= read(combat.pk, {Audience(gm, "en"): None}, ()).snapshots
    assert [TOO_NEW in snapshot.parts["agenda"] for snapshot in pushed.values()] == [True, True]


@pytest.mark.parametrize("model", [Step, Profile])
def test_one_combat_of_a_newer_format_leaves_the_lists_working(table, visit, gm, model):
    sheet = table.sheet("Brann")
    sheet.owner = gm
    sheet.save()
    model.objects.update(format=codec.FORMAT + 1, **{"state" if model is Step else "content": []})
    Table(gm, title="Plus ancien")
    home = text_of(visit(gm).get("/"))
    assert "Needs a newer version" in home
    assert "Fighters to add" in home
    assert visit(gm).get(sheet.get_absolute_url()).status_code == 200

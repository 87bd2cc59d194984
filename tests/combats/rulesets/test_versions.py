from pathlib import Path

import pytest
from django.core.exceptions import ValidationError

from characters.custom import starters
from characters.models import Character
from combats.rulesets import files
from equipment.custom import services
from equipment.rulesets import Ruleset
from rpgcombat.rules.custom import documents
from rpgcombat.rules.custom.ruleset import Rules
from tests import rulesets
from tests.combats.rulesets.conftest import Desk


def test_the_summary_tells_the_changes_and_what_they_do_to_sheets(desk):
    rulesets.sheet(desk.ruleset, "Kaito", level=2, stats={"force": 15})
    desk.send("gauges", ("gauges.0.label", "Vie"), ("gauges.0.max", "50 + 10 * niveau"))
    desk.send("stats", ("stats.0.max", "10"), ("stats.3.formula", "10 / (agilite - 5)"), ("stats:add",))
    text = desk.text("changes")
    for said in (
        "“PV” is now called “Vie”",
        "60 → 70",
        "outside its new bounds",
        "It divides by 0",
        "gets “New stat”",
    ):
        assert said in text
    assert "Attaque" not in text


def test_publishing_is_refused_if_the_draft_has_changed_since_the_summary(desk):
    desk.send("stats", ("stats.0.default", "6"))
    seen = desk.client.get(desk.url("changes")).context["seen"]
    desk.send("stats", ("stats.0.default", "7"))
    for page in ("changes", "discard"):
        assert "The draft has changed" in desk.client.post(desk.url(page), {"seen": seen}, follow=True).text
    assert "published as version 2" in desk.publish()
    assert "Nothing has changed" in desk.publish()
    assert "Force › By default: 5" in desk.text("versions/1")


def test_a_draft_can_be_discarded(desk):
    desk.send("stats", ("stats.0.label", "Vigueur"), ("stats.3.formula", "1 +"))
    assert "Mend the draft" in desk.publish()
    desk.client.post(desk.url("discard"), {"seen": desk.client.get(desk.url("changes")).context["seen"]})
    assert desk.draft.ruleset.draft == desk.ruleset.version.text


def test_a_stat_that_is_made_again_gets_its_values_back(desk):
    rulesets.sheet(desk.ruleset, "Kaito", stats={"force": 15})
    desk.send("actions/attaque", ("actions.it.values.1", "3"))
    desk.press("stats", "stats.0:delete")
    desk.publish()
    desk.send("stats", ("stats:add",))
    desk.send("stats", ("stats.3.label", "Force"))
    assert "“Force” comes back" in desk.text("changes")
    desk.publish()
    assert desk.draft.ids["stats.force"] == "force"


def test_a_ruleset_is_deleted_with_its_sheets_only_until_it_is_published(staff, visit):
    client = visit(staff)
    for name, template in (("Un", "chakra"), ("Deux", "blank")):
        assert client.post("/rulesets/", {"name": name, "template": template}, follow=True).status_code == 200
    assert "Another ruleset is called" in client.post("/rulesets/", {"name": "un", "template": "d20"}).text
    rulesets.published()
    for slug in ("un", "ninjas"):
        client.post(f"/rulesets/{slug}/delete/")
    client.post("/rulesets/ninjas/retire/")
    assert list(Ruleset.objects.values_list("name", "retired")) == [("Deux", False), ("Ninjas", True)]
    assert not Character.objects.filter(system="custom").exists()


def test_the_summary_and_the_trial_go_by_the_rows_that_a_file_brings(desk):
    rulesets.sheet(desk.ruleset, "Kaito", spells=["Boule de feu"], gear={"arme": "Katana"})
    rows = {"technique": {"Boule de feu": {"effet": "gel"}, "Katana": {}}}
    files.take_in(Rules.of(rulesets.document() | {"effects": {"gel": {}}, "catalogue": rows}), None)
    summary = desk.text("changes")
    assert "could not join a combat" not in summary
    assert "no longer fit, and are set aside" in summary
    assert "does not fit the draft" not in desk.text("trial")


@pytest.mark.parametrize("name", ["a\0", "\u200b", "\u0301"])
def test_a_name_that_cannot_be_seen_is_refused(db, name):
    for change in ({"name": name}, {"catalogue": {"arme": {name: {}}}}):
        with pytest.raises(ValidationError, match="invisible"):
            files.take_in(Rules.of(rulesets.document() | change), None)


def to_reread(desk):
    return {one.title: one for one in desk.client.get(desk.url("changes")).context["explanations"]}


@pytest.fixture
def d100(staff, visit):
    """Not yet published."""
    text = (Path(starters.__file__).parent / "en" / "d100.toml").read_text(encoding="utf-8")
    return Desk(visit(staff), services.start(documents.read(text), None))


def test_explanations_of_what_has_changed_are_shown_until_they_are_rewritten(d100):
    assert not to_reread(d100)
    d100.press("actions/attack", "actions.it.outcomes.0:delete")
    d100.press("defences/parry", "defences.it.cost.0:delete")
    assert list(to_reread(d100)) == ["Stamina", "Attack", "Parry", "Armour › Protection"]
    assert (
        f'href="{d100.url("defences/parry")}#box-defences.it.help">Parry</a> · It costs little'
        in d100.text("changes")
    )
    d100.send("defences/parry", ("defences.it.help", "It is free."))
    assert "Parry" not in to_reread(d100)
    d100.publish()
    assert not to_reread(d100)


def test_no_explanation_is_in_doubt_while_nothing_has_changed(desk_for):
    assert not to_reread(desk_for("everything"))


def test_renaming_puts_in_doubt_only_the_explanations_with_the_old_name(d100):
    d100.send("stats", ("stats.2.label", "Might"))
    d100.send("defences/dodge", ("defences.it.label", "Sidestep"))
    assert list(to_reread(d100)) == ["Stamina"]


def test_a_new_order_takes_one_line_unless_it_changes_which_gauge_is_health(d100):
    def told():
        return [one.lines for one in d100.client.get(d100.url("changes")).context["passages"]]

    d100.press("stats", "stats.0:down")
    assert told() == [[("", "New order: Agility, Combat, Strength.")]]
    d100.press("gauges", "gauges.0:down")
    assert ("added", "Stamina is health") in told()[0]

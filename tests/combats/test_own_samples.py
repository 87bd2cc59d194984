"""From ticking "Our own system" to a sample combat under it."""

import json

import pytest
from django.core.management import call_command

from characters.custom.starters import TEMPLATES, start_from
from combats.samples import make_samples
from combats.services import playing
from combats.services.authors import GM
from equipment.custom import services
from equipment.rulesets import Ruleset
from rpgcombat.community import links
from rpgcombat.community.models import Forum
from rpgcombat.rules.custom import documents
from rpgcombat.rules.custom.commands import SetEffect
from tests.rulesets import published


@pytest.fixture
def own_only(db):
    Forum(systems=["custom"]).save()


def from_template(key="chakra"):
    ruleset = start_from(key, None)
    services.publish(ruleset, None)
    return ruleset


def republish(ruleset, change):
    draft = documents.read(ruleset.draft)
    change(draft)
    services.store_draft(ruleset, draft, ruleset.draft_ids)
    services.publish(ruleset, None)


def test_a_new_site_offers_our_own_system_unticked_and_leads_to_the_templates(db, visit):
    browser, path = visit(language="fr"), links.first_account_path()
    form = browser.get(path).context["form"]
    assert ("custom", "Notre propre système") in [tuple(one) for one in form.fields["systems"].choices]
    assert "custom" not in form["systems"].value()
    password = {"password1": "un bon secret", "password2": "un bon secret"}
    answer = browser.post(path, {"username": "Ève", **password, "systems": ["custom"], "samples": "on"})
    assert answer.url == "/rulesets/"
    assert Forum.current().systems == ["custom"]


def test_ticking_it_in_the_settings_leads_to_the_templates_once(visit, staff):
    browser = visit(staff)
    sent = {"name": "F", "language": "fr", "time_zone": "UTC", "post_format": "bbcode", "post_limit": 9000}
    sent["systems"] = ["memtis", "custom"]
    assert [browser.post("/settings/", sent).url for _ in range(2)] == ["/rulesets/", "/settings/"]


@pytest.mark.parametrize(
    "path", ["/", "/rules/", "/catalogue/", "/combats/new/", "/characters/", "/bestiary/"]
)
def test_until_a_ruleset_is_published_pages_say_so(own_only, visit, staff, gm, path):
    ruleset = start_from("d20", None)
    assert "Write our own system" in visit(staff).get(path).text
    assert "as soon as staff publish it" in visit(gm).get(path).text
    services.publish(ruleset, None)
    assert not any("Rules to come" in visit(member).get(path).text for member in (staff, gm))


def test_beside_other_systems_only_staff_are_reminded(visit, staff, gm):
    Forum(systems=["memtis", "custom"]).save()
    assert ["Rules to come" in visit(member).get("/").text for member in (staff, gm)] == [True, False]


@pytest.mark.parametrize("key", TEMPLATES)
def test_each_template_gives_a_sample_combat(own_only, gm, key):
    ruleset = from_template(key)
    [combat] = make_samples(gm)
    assert combat.version == ruleset.version
    assert combat.seats.count() == 6


def test_only_offered_rulesets_from_a_template_have_a_sample(own_only, gm):
    published("everything")
    start_from("d20", None)
    Ruleset.objects.filter(pk=from_template("d100").pk).update(retired=True)
    assert make_samples(gm) == []


def test_a_sample_survives_edits_to_the_rules_and_the_loss_of_a_sheet(own_only, gm):
    def change(draft):
        del draft["actions"]["technique"], draft["actions"]["objet"], draft["stats"]["ninjutsu"]
        draft["gauges"]["chakra"]["max"] = "30"

    republish(ruleset := from_template(), change)
    ruleset.characters.filter(name="Ren").delete()
    ruleset.characters.filter(name="Sora").update(name="Nuage", retired=True)
    [combat] = make_samples(gm)
    assert {seat.name for seat in combat.seats.filter(for_player=True)} == {"Aiko", "Nuage"}


def test_a_ruleset_whose_sheets_no_longer_fit_has_no_sample(own_only, gm):
    republish(from_template(), lambda draft: draft["gauges"]["chakra"].update(max="100 / Ninjutsu"))
    assert make_samples(gm) == []
    assert not Ruleset.objects.get().versions.filter(combats__isnull=False).exists()


@pytest.mark.django_db(transaction=True)
def test_the_demo_publishes_its_ruleset_once_and_leaves_staffs_draft_alone(capsys):
    draft = start_from("chakra", None)
    for _ in range(2):
        call_command("demo", "--json")
        systems = [one["system"] for one in json.loads(capsys.readouterr().out)["combats"]]
        assert systems == ["paliers", "memtis", "kiukuni", "custom"]
    assert [(one.name, one.is_published) for one in Ruleset.objects.all()] == [
        (draft.name, False),
        ("Ninjas 2", True),
    ]


def test_an_effect_in_the_log_links_to_the_combats_own_version(own_only, gm, visit):
    ruleset = from_template()
    [combat] = make_samples(gm)
    playing.decide(combat, GM(gm), SetEffect(1, "brulure"))
    republish(ruleset, lambda draft: draft["effects"]["brulure"].update(label="Cendres"))
    assert 'href="/rules/custom-ninjas/v1/#effect-brulure"' in visit().get(combat.log_url).text

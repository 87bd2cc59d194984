"""What a veil covers under a forum's own rules stays out of everything that players get."""

import re

import pytest
from django.urls import reverse

from combats.audiences import fragments
from combats.services import declaring
from tests.combats.systems.ninjas import NinjaTable, ninjas
from tests.combats.table import text_of

pytestmark = pytest.mark.usefixtures("in_english")
HTMX = {"HX-Request": "true"}
SECRETS = {"force": 7351, "garde": 6173, "lame": 5927, "cout": 4391, "pv": 88643, "chakra": 77417}


def rules():
    """Secrets reach every kind of formula. Damage is capped, since the damage taken is public."""
    document = ninjas()
    document["stats"] |= {"force": {"label": "Force"}, "garde": {"label": "Garde"}}
    document["gauges"]["pv"] = {"label": "PV", "default": 500}
    document["round"] = {"order": "1d20 + force", "each_turn": [{"gain": "chakra", "amount": "1d2 + force"}]}
    blow = [
        {"lose": "pv", "amount": "min(degats; 3)"},
        {"gain": "chakra", "amount": "chakra_max / 7", "on": "self"},
        {"lose": "chakra", "amount": "cible.chakra_max"},
        {"add": "brulure"},
    ]
    document["actions"]["attaque"] |= {
        "values": {"jet": "1d100", "degats": "arme.degats + force + 3"},
        "outcomes": [
            {"label": "Touché", "when": "jet <= 100 + cible.garde", "then": blow, "defences": ["esquiver"]},
            {"label": "Raté"},
        ],
    }
    document["actions"]["rafale"] |= {"cost": {"chakra": "cible.garde"}}
    document["actions"]["technique"]["fields"]["puissance"]["default"] = "1"
    document["defences"]["esquiver"] |= {
        "cost": {"chakra": "min(cible.garde; 1)"},
        "outcomes": [
            {"label": "Esquivé", "when": "jet_esquive > cible.garde + 100", "through": "0"},
            {"label": "Non"},
        ],
    }
    document["catalogue"]["arme"]["Lame noire"] = {"degats": f"1d6 + {SECRETS['lame']}"}
    document["catalogue"]["technique"] |= {"Ombre": {"cout": str(SECRETS["cout"])}}
    return document


@pytest.fixture
def veiled(gm):
    top = {"pv_max": SECRETS["pv"], "chakra_max": SECRETS["chakra"]}
    stats = {"force": SECRETS["force"], "garde": SECRETS["garde"]}
    return NinjaTable(gm, rules()).duel(
        visibility="veiled", stats=stats, gauges=top, gear={"arme": "Lame noire"}, spells=["Ombre"]
    )


def public_texts(client, gm_client, table):
    slug, link = table.combat.slug, table.link("Kaito")
    yield from map(str, fragments.shared_parts(table.scene(gm=False)).values())
    for url in (
        link,
        table.combat.log_url,
        *(reverse(f"combats:{one}", args=[slug]) for one in ("export", "summary")),
    ):
        yield client.get(url).text
    post = gm_client.get(table.url("post"), headers=HTMX).text
    yield from re.findall(r"(?s)<textarea.*?</textarea>", post) or pytest.fail("No post")
    for action in ("attaque", "rafale"):
        fields = {"round": table.state.round, "queued": 0, "action": action, f"target:{action}": 2}
        yield client.post(link + "odds/", fields, headers=HTMX).text


def test_no_secret_reaches_a_page_a_push_a_post_or_the_export(client, gm, veiled):
    gm_client = type(client)()
    gm_client.force_login(gm)
    declaring.set_stance(veiled.combat, veiled.by_player("Kaito"), 1, "ask")
    declaring.set_stance(veiled.combat, veiled.by_gm, 2, "esquiver")
    veiled.declare("Kaito", "attaque", "Bandit")
    veiled.declare("Bandit", "attaque", "Kaito")
    veiled.resolve()
    texts = list(public_texts(client, gm_client, veiled))
    veiled.answer(choice="esquiver")
    veiled.declare("Kaito", "rafale", "Bandit", input=1)
    veiled.declare("Bandit", "technique", "Kaito", spell=next(iter(veiled["Bandit"].profile.spells)))
    veiled.resolve()
    veiled.end()
    texts += public_texts(client, gm_client, veiled)

    # Sums and shares of a secret are long numbers too, and nothing else in this fight is.
    seen = re.sub(r'<[^>]*>|https?://\S+|#\w{6}|[0-9a-f]{32,}|"at": ?"[^"]*"', " ", " ".join(texts))
    assert re.findall(r".{0,30}\b(?!20\d\d\b)\d{4,}\b", seen) == []
    assert "Lame noire" not in seen
    for_gm = text_of(gm_client.get(veiled.url("dashboard")))
    assert all(str(secret) in for_gm for secret in SECRETS.values())


def test_a_chance_that_reads_a_veiled_target_is_for_the_gm_alone(client, gm):
    document = ninjas()
    document["actions"]["attaque"]["outcomes"][1]["when"] = "jet <= 70 - cible.agilite"
    table = NinjaTable(gm, document).duel(visibility="veiled", stats={"agilite": 27})
    fields = {"round": 1, "queued": 0, "action": "attaque", "target:attaque": 2}
    assert "43%" not in text_of(client.get(table.link("Kaito")))
    assert "%" not in text_of(client.post(table.link("Kaito") + "odds/", fields, headers=HTMX))
    client.force_login(gm)
    assert "43% to hit" in text_of(client.get(table.url("declare", 1)))


def test_a_refusal_does_not_tell_whether_a_veiled_target_meets_a_condition(gm):
    document = ninjas()
    document["actions"]["attaque"]["requires"] = "cible.pv < 10"
    table = NinjaTable(gm, document).duel(visibility="veiled")
    table.declare("Kaito", "attaque", "Bandit")
    table.resolve()
    assert "Kaito cannot do what was declared: Attaque → Bandit." in table.log(gm=False)

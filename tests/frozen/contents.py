"""Fills the site that `freeze` saves, and prints what `test_frozen` must find in it."""

import json
from io import BytesIO

from django.test import Client, override_settings
from django.test.utils import setup_test_environment
from django.urls import reverse
from PIL import Image

from characters.history import recording
from characters.models import Character
from characters.models.own_fields import OwnField, OwnValue
from characters.portraits import set_portrait
from characters.services import signatures
from characters.services.samples import prepare_demo
from combats import samples
from combats.models import Combat
from combats.models.post_style import PostStyle
from combats.services import banners, duels, encounters, links, notes, referees, training
from combats.services.authors import Referee
from rpgcombat.community.look import files
from rpgcombat.community.models import Forum, Member
from tests.combats.fights import table_of
from tests.combats.notices import post
from tests.frozen import season
from tests.stand_ins import StandIn

PASSWORD = "un secret tout neuf"


def picture(colour):
    file = BytesIO()
    Image.new("RGB", (8, 8), colour).save(file, "WEBP")
    return file.getvalue()


def browser_of(member):
    browser = Client()
    browser.force_login(member, "django.contrib.auth.backends.ModelBackend")
    return browser


def owned_by(player, name):
    Character.objects.filter(name=name).update(owner=Member.objects.create_user(player, PASSWORD))
    return Character.objects.get(name=name)


def settings():
    forum = Forum(name="Les Terres d’Aube", accent="#2a6f97")
    files.replace(forum, "logo", picture("gold"))
    forum.save()
    PostStyle(pk=1, header="[center]Chroniques d’Aube[/center]", gauges="hearts").save()
    prepare_demo()


def fights(gm, browser):
    """Returns some words that pages must hold, by address."""
    for table in season.under_way(gm, browser):
        season.end(table)
    for table in season.under_way(gm, browser):
        season.stop_on_a_question(table)
    boss = season.boss_fight(gm, browser)
    notes.write(boss.combat, boss.by_gm, "Le phylactère est sous l’autel", notes.fingerprint(""))
    banners.change(boss.combat, boss.by_gm, picture("purple"))
    encounter = encounters.save(boss.combat, boss.by_gm, "La crypte")
    prepared = table_of(encounters.open_draft(encounter, gm))
    return {
        boss.url("dashboard"): ["Liche éveillée", "Squelette C", "Le plafond cède", "sous l’autel"],
        boss.combat.log_url: ["Liche éveillée", "Les Terres d’Aube"],
        boss.url("post"): ["Chroniques d’Aube"],
        encounter.get_absolute_url(): ["La crypte", "Liche"],
        prepared.url("dashboard"): ["Liche", "Le plafond cède"],
    }


def duels_between(players, gm, browser):
    """One whose stakes were refused, one that a GM has taken on, one with no GM, and an open challenge."""
    first, second, third = players
    settled = season.duel(first, second, real_stakes=True)
    duels.forfeit(settled.combat, settled.by_player(second.name), settled[second.name].id)
    referees.refuse_stakes(settled.combat, Referee(gm))
    season.call_a_gm(season.duel(first, second, title="La revanche", real_stakes=True), gm, browser)
    season.duel(second, third, title="Pour l’honneur")
    waiting = season.challenge(first, third, title="Demain à l’aube")
    return {waiting.get_absolute_url(): [waiting.title, first.name, third.name]}


def training_of(character, gm):
    samples.open_sample_monsters(gm)
    wolf = training.open_monsters(character.rulebook).get(name="Loup")
    training.start(season.visitor(character), character, {wolf.pk: 2})


def sheet_of(character, gm):
    with recording(character, gm, "edit"):
        set_portrait(character, picture("brown"))
    OwnValue.objects.create(character=character, field=OwnField.objects.create(name="Maison"), text="Corbeau")
    signatures.turn_on(character, character.owner)
    return {
        character.get_absolute_url(): ["Maison", "Corbeau"],
        links.link_of(character).get_absolute_url(): [character.name, "La revanche"],
    }


def notices(service, browser, player):
    """The addresses are a stand-in's, which a restored site refuses to call."""
    post.connect(browser, service)
    post.subscribe(browser_of(player), service)
    post.give_id(browser_of(player), "123456789012345678")


def main():
    setup_test_environment()  # the tests' helpers read a page's context
    settings()
    gm = Member.objects.create_user("Maëlle", PASSWORD, is_gm=True, is_staff=True)
    browser = browser_of(gm)
    words = fights(gm, browser)
    players = [owned_by(*one) for one in (("Zoé", "Brann"), ("Côme", "Ysée"), ("Inès", "Éléonore"))]
    brann = players[0]
    with StandIn() as service, override_settings(NOTICE_HOSTS=[service.origin]):
        notices(service, browser, brann.owner)
        words |= duels_between(players, gm, browser)
        post.deliver()
    training_of(brann, gm)
    words |= sheet_of(brann, gm)
    expected = {
        "gm": [gm.username, PASSWORD],
        "portrait": brann.portrait_url,
        "images": [
            files.url_of(Forum.current().logo),
            files.url_of(Combat.objects.exclude(banner="").get().banner),
            reverse("characters:signature", args=[brann.signature.token, "wide"]),
        ],
        "sheets": {one.get_absolute_url(): one.name for one in Character.objects.filter(is_monster=False)},
        "words": words,
        "combats": [season.facts(one) for one in Combat.objects.filter(draft=False).order_by("pk")],
    }
    print(json.dumps(expected))

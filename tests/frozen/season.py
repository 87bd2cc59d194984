"""What a frozen site holds: in each system, one combat that has ended and one stopped in mid-round."""

import json
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from characters.history import recording
from characters.models import Character
from characters.portraits import PortraitForm, set_portrait
from characters.rewards import Loot, Reward
from combats.models import Combat
from combats.samples import make_samples
from combats.services import declaring, ending
from rpgcombat.community.models import Forum, Member
from rpgcombat.rules import commands
from rpgcombat.rules.dice import Dice
from tests.combats.table import Table

PASSWORD = "un secret tout neuf"


def samples(gm):
    for combat in make_samples(gm):
        table = Table.__new__(Table)
        table.gm, table.pk = gm, combat.pk
        table.resolve()
        table.undo()
        table.decide(commands.RollDice(Dice(1, 20), "Vigilance"))
        table.resolve()
        table.decide(commands.Narrate("Le vent se lève.\n« Tenez bon ! »"))
        yield table


def stop_on_a_question(table):
    """A free-form action in Paliers, a defence in Memtis, an aimed blow in Kiùkuni."""
    system, hero = table.combat.system, table.state.fighters[0].name
    table.improvise("Assassin", visibility="reserve")
    table.improvise("Ogre", hp=500, dice="1", visibility="veiled")
    if system == "paliers":
        table.declare(hero, "free", text="Je grimpe sur le rocher", as_gm=True)
    elif system == "kiukuni":
        table.declare(hero, target="Ogre", part="tête", text="Pour l’aveugler", as_gm=True)
    else:
        for fighter in table.state.fighters:
            declaring.set_stance(table.combat, table.by_gm, fighter.id, "ask")
    while not table.state.question:
        table.resolve()


def facts(combat):
    """What must never change, whatever the wording becomes."""
    state = combat.head.state
    return {
        "gm": combat.get_absolute_url(),
        "log": combat.log_url,
        "player": combat.seats.first().get_absolute_url(),
        "system": combat.system,
        "seal": combat.seal,
        "round": state["round"],
        "ended": state["ended"],
        "hp": {one["name"]: one["hp"] for one in state["fighters"] if not one["veiled"]},
        "kinds": " ".join(combat.steps.values_list("kind", flat=True)),
        "faces": " ".join(str(face) for step in combat.steps.all() for _, _, face in step.dice),
    }


def play():
    Forum(name="Les Terres d’Aube").save()
    gm = Member.objects.create_user("Maëlle", PASSWORD, is_gm=True, is_staff=True)
    for table in samples(gm):
        loot = (Loot("rapiere", tier=2, enchantment=5),) if table.combat.system == "paliers" else ()
        for fighter in table.state.fighters:  # so that the next combat starts with everyone standing
            table.decide(commands.SetGauge(fighter.id, "hp", fighter.profile.max_hp - 1))
        ending.end(table.combat, table.by_gm, {1: ending.Prize(Reward(30, 1, loot))})
    for table in samples(gm):
        stop_on_a_question(table)
    picture, brann = BytesIO(), Character.objects.get(name="Brann")
    Image.new("RGB", (8, 8), "brown").save(picture, "PNG")
    form = PortraitForm({}, {"picture": SimpleUploadedFile("brann.png", picture.getvalue())})
    assert form.is_valid()
    with recording(brann, gm, "edit"):
        set_portrait(brann, form.cleaned_data["picture"])
    sheets = {one.get_absolute_url(): one.name for one in Character.objects.filter(is_monster=False)}
    combats = [facts(combat) for combat in Combat.objects.order_by("pk")]
    print(
        json.dumps(
            {
                "gm": [gm.username, PASSWORD],
                "portrait": brann.portrait_url,
                "sheets": sheets,
                "combats": combats,
            }
        )
    )

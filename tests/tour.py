"""A tour of every POST that changes something, each with values that the site accepts.

`press` has a `browser`, `send(url, files, **fields)` to post, and `form(url, **changes)` for a page's form.
"""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from characters.models import Character, OwnField
from rpgcombat.community import links
from rpgcombat.community.models import Link, Role
from rpgcombat.rules.commands import Open
from tests.combats.fights import duel
from tests.combats.table import Table
from tests.equipment.page_forms import values_on

PASSWORD = "un secret tout neuf"


def picture(field="picture"):
    Image.new("RGB", (8, 8)).save(file := BytesIO(), "PNG")
    return {field: SimpleUploadedFile("a.png", file.getvalue())}


def run_a_combat(press, staff):
    table = Table(staff)
    table.add("Brann")
    table.add("Loup")
    for _ in range(2):
        table.add("Loup", visibility="reserve")
    brann = table["Brann"].id

    def gm(name, *args, **fields):
        return press.send(table.url(name, *args), revision=table.combat.revision, **fields)

    press.form(reverse("combats:new"), title="Le gué", system="paliers")
    press.form(table.url("add", "monsters"), monster=table.sheet("Loup").pk, visibility="veiled")
    entering, leaving = table.scene().history.reserves(table.state)
    gm("bring_in", entering.pk)
    gm("dismiss", leaving.pk)
    press.form(table.url("other_names"), **{f"fighter-{brann}": "Le nain"})
    press.form(table.url("forum_names"), **{f"fighter-{brann}": "Tom"})
    press.form(table.url("fighter", brann), hp=40)
    gm("change", brann, "veil")
    gm("replace_link", brann)
    press.send(reverse("combats:replace_player_link", args=[table.sheet("Brann").pk]))
    gm("tool", "narrate", text="Il pleut.")
    gm("undo")
    press.send(table.url("banner"), files=lambda: picture("banner"))
    press.send(reverse("community:look"), files=lambda: picture("logo"), scheme="dark")
    for text in ("Le sol tremble.", "La nuit tombe."):
        press.form(table.url("new_phase"), when="hand", text=text)
    begun, deleted = table.combat.phases.all()
    press.form(table.url("phase", begun.pk), text="Le sol cède.")
    gm("begin_phase", begun.pk)
    gm("delete_phase", deleted.pk)
    gm("declare", brann, round=1, action="wait", queued=0)
    paste = SimpleUploadedFile("paste", "Brann tente « grimper »".encode())
    choices = values_on(press.browser.post(table.url("paste"), {"paste": paste}))
    gm("accept_paste", **choices)
    gm("reorder", order=[1, 0])
    gm("resolve")
    press.form(table.url("settings"), hold_back="on")
    gm("answer", text="Soit.")
    gm("publish")
    press.send(table.link("Brann"), round=2, action="wait", queued=0)
    gm("absence", brann, absence="repeat")
    press.form(table.url("settings"), pace="declared")
    gm("pause")
    gm("resume")
    press.form(table.url("duplicate"))
    press.form(table.url("end"))
    gm("continue")


def prepare_a_fight(press, staff):
    table = Table(staff)
    table.add("Brann")
    table.add("Loup")
    press.form(table.url("notes"), notes="Il a faim.")
    press.send(table.url("apply_balance"), revision=table.combat.revision, lever="number", value=2)
    press.send(table.url("put_back_balance"), revision=table.combat.revision)
    press.form(table.url("save_encounter"))
    press.send(table.url("delete"), revision=table.combat.revision)
    press.form(reverse("combats:new_encounter"), title="Le pont", system="paliers")
    for name in ("encounter", "describe_encounter"):
        press.form(reverse(f"combats:{name}", args=[staff.encounters.get().pk]))
    for name in ("change_encounter", "delete_encounter"):
        press.send(reverse(f"combats:{name}", args=[staff.encounters.get().pk]))


def defend(press, staff):
    table = Table(staff, "memtis")
    table.add("Mage elfe")
    table.improvise("Ogre", dice="1d2")
    mage = table["Mage elfe"].id
    press.form(table.url("open"))
    press.send(table.url("stance", mage), revision=table.combat.revision, stance="never")
    press.send(table.link("Mage elfe") + "stance/", stance="ask")
    for _ in range(60):  # until the ogre hits
        if not table.state.question:
            table.resolve() if table.state.opened else table.decide(Open())
    choice = table.scene().system.choices(table.state)[0].key
    press.send(table.link("Mage elfe") + "answer/", step=table.combat.head.number, choice=choice)


def fight_alone(press, staff):
    brann, ysee, wolf = (
        Character.objects.get(name=name, system="paliers") for name in ("Brann", "Ysée", "Loup")
    )
    Character.objects.filter(pk=brann.pk).update(owner=staff)
    press.send(press.form(reverse("combats:new_challenge"), opponent=ysee.pk).url, answer="withdraw")
    press.send(reverse("characters:training", args=[wolf.pk]), open="on")
    seat = press.form(reverse("combats:new_training"), **{f"monster-{wolf.pk}": 1}).url
    press.send(seat + "forfeit/")
    press.send(seat + "again/")
    others = duel()
    press.send(others.link("Nightmare") + "call/")
    press.send(reverse("combats:referee", args=[others.combat.pk]), answer="run")


def keep_sheets(press):
    press.form(reverse("characters:new"), name="Aude")
    press.form(reverse("characters:new_monster"), name="Rat")
    aude, rat = (Character.objects.get(name=name) for name in ("Aude", "Rat"))
    Character.objects.filter(pk=aude.pk).update(approved=False)

    def url(name, sheet=aude):
        return reverse(f"characters:{name}", args=[sheet.pk])

    press.send(url("refuse"), revision=aude.revision, reason="Trop forte")
    aude.refresh_from_db()
    press.send(url("approve"), revision=aude.revision)
    press.form(url("edit"), xp=5)
    press.form(url("loadout"))
    press.form(reverse("characters:fields"), name="Écus", kind="number")
    money = OwnField.objects.get()
    press.form(url("field", money), name="Sous")
    press.form(url("fill_in"), **{f"own_field_{money.pk}": 5})
    press.send(url("remove_field", money))
    press.send(url("portrait"), files=picture)
    press.send(url("switch_signature"), on="on")
    press.send(reverse("characters:rest"), sheets=aude.pk, health="on")
    invent = reverse("characters:invent", args=[rat.pk, "paliersspell"])
    press.form(invent, name="Peste", cost=1, damage="1d6")
    invention = f"{invent}{rat.paliers.spells.get().pk}/"
    press.form(invention, cost=2)
    press.form(invention + "delete/")
    press.form(url("tactics", rat), turns=2)
    press.form(url("new_phase", rat), text="Il couine.")
    phase = reverse("characters:phase", args=[rat.pk, rat.phases.get().pk])
    press.form(phase, text="Il crie.")
    press.send(phase + "delete/")
    for name in ("duplicate", "retire", "restore"):
        press.send(url(name, rat))
    press.form(reverse("admin:characters_character_change", args=[aude.pk]), xp=9)
    press.send(reverse("admin:characters_character_changelist"), action="retire", _selected_action=rat.pk)
    press.form(url("delete", rat))


def write_rules(press):
    def on_the_draft(name):
        seen = press.browser.get(reverse("rulesets:changes", args=["un"])).context["seen"]
        press.send(reverse(f"rulesets:{name}", args=["un"]), seen=seen)

    for name in ("Un", "Deux"):
        press.send(reverse("rulesets:list"), name=name, template="blank")
    for name in ("keep", "discard", "changes", "retire", "restore"):
        on_the_draft(name)
    press.send(reverse("rulesets:delete", args=["deux"]))


def set_notices_up(press, staff):
    for url in (reverse("combats:discord"), reverse("combats:combat_discord", args=[Table(staff).pk])):
        press.send(url, address="https://discord.com/api/webhooks/1/never-called")
        press.send(url, do="remove", number="1")
    press.form(reverse("combats:notices"), discord_id="1" * 18)


def manage_members(press, staff, player):
    press.form(reverse("community:settings"), name="Ébène")
    press.form(reverse("combats:house_rules"))
    press.form(reverse("combats:post_style"), header="{title}")
    press.send(reverse("community:members"), role="gm")
    press.send(reverse("community:revoke", args=[Link.objects.get().pk]))
    press.form(reverse("community:member", args=[player.pk]), username="Zoé", role="gm")
    running = list(staff.combats.filter(ended_at=None, draft=False).values_list("pk", flat=True))
    press.send(reverse("combats:hand_over", args=[staff.pk]), combats=running, heir=player.pk)
    press.send(reverse("community:password_link", args=[player.pk]))
    press.send(reverse("community:account"), new_password1=PASSWORD, new_password2=PASSWORD)
    invitation = links.invitation_path(Role.PLAYER, staff)
    press.send(invitation, username="Léo", password1=PASSWORD, password2=PASSWORD)


def tour(press, staff, player):
    run_a_combat(press, staff)
    prepare_a_fight(press, staff)
    defend(press, staff)
    fight_alone(press, staff)
    keep_sheets(press)
    write_rules(press)
    set_notices_up(press, staff)
    manage_members(press, staff, player)

"""A forum's own rules, in French: from the first account to the check of the dice."""

import re

from playwright.sync_api import expect

from tests.browser.test_accounts import PASSWORD
from tests.browser.test_paliers import in_round, is_live, submit
from tests.browser.test_paste import paste
from tests.browser.waiting import copy_with, press_resolve

TECHNIQUES = [
    "Nom;Coût;Puissance;Recharge;Effet",
    "Crocs du cœur;5;1d4 + Agilité;2;Venin",
    *(f"Éclair {number};{number};2d6;1;" for number in range(1, 40)),
]


def follow(page, name):
    with page.expect_navigation():  # the editor first saves what was typed
        page.get_by_role("link", name=name).first.click()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def start_from_a_template(page, server):
    page.goto(server.first_account_url)
    page.get_by_label("Pseudo").fill("Zoé")
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    page.get_by_label("Notre propre système").check()
    page.get_by_label("Ajouter des combats").uncheck()
    press(page, "Créer le compte")
    page.get_by_label("PV, chakra et techniques").check()
    page.get_by_role("button", name="Commencer").dblclick()
    expect(page.locator("#trial dd").nth(1)).to_have_text(re.compile(r"70\s%"))


def rename_a_gauge_and_add_a_poison(page):
    form = page.locator("#piece-form")
    follow(page, "Jauges")
    maximum, minimum = (form.locator(f"[for='box-gauges.0.{key}']") for key in ("max", "min"))
    assert maximum.bounding_box()["y"] == minimum.bounding_box()["y"]
    form.get_by_label("Nom de la jauge").first.clear()
    page.keyboard.type("Vitalité", delay=70)
    follow(page, "Effets")
    press(page, "Ajouter (Effets)")
    expect(form.get_by_label("Nom", exact=True)).to_be_focused()
    page.keyboard.type("Venin")
    press(form, "Conséquence")
    expect(form.get_by_label("Quantité")).to_be_focused()
    page.keyboard.type("5% * vitalite_m")
    page.get_by_role("option", name="Vitalité_max").click()
    expect(form.get_by_label("Quantité")).to_have_value("5% * Vitalité_max")


def change_the_attack(page):
    """It always hits, and can always be dodged, so that the player is asked whatever the dice."""
    follow(page, "Attaque")
    critical, hit = (page.locator("#piece-form .as-card").nth(rank) for rank in (0, 1))
    hit.get_by_label("Condition", exact=True).first.fill("Jet <= 100 + agilte")
    expect(page.locator("#saved")).to_have_text("Brouillon enregistré · 1 erreur")
    press(hit, re.compile(r"Remplacer par .*Agilité"))
    expect(page.locator("#trial dd").nth(1)).to_have_text(re.compile(r"95\s%"))
    critical.get_by_label("Esquive").check()
    press(critical, "Conséquence")
    expect(critical.get_by_label("Quantité").nth(1)).to_be_focused()
    critical.locator("[name$='.kind']").last.select_option("add")
    critical.get_by_label("Effet", exact=True).select_option(label="Venin")
    expect(page.locator("#duels")).to_contain_text("des cas")
    expect(page.locator("#saved")).to_have_text("Brouillon enregistré")


def type_through_a_lost_answer_and_another_tab(page):
    condition, notices = page.get_by_label("Condition", exact=True).first, page.locator("#editor-notices")
    page.route(page.url, lambda route: (route.fetch(), route.abort()), times=1)
    condition.fill("Jet <= 1")
    expect(page.locator("#saved")).to_contain_text("Pas encore enregistré")
    page.keyboard.type("2")
    expect(page.locator("#trial dd").first).to_have_text(re.compile(r"12\s%"))
    expect(notices).to_be_empty()

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Condition", exact=True).first.fill("Jet <= 10")
    expect(other.locator("#trial dd").first).to_have_text(re.compile(r"10\s%"))
    condition.fill("Jet <= 15")
    expect(notices).to_contain_text("Jet <= 15")
    expect(condition).to_have_value("Jet <= 10")
    press(notices, "Rétablir mon changement")
    other.close()


def correct_an_explanation(page):
    follow(page, "Publier la version 1")
    follow(page, re.compile(r"^Attaque$"))
    expect(page.locator("[name='actions.it.help']")).to_be_focused()
    page.keyboard.type("Toujours au but. ")


def publish_and_import_techniques(page):
    follow(page, "Publier la version 1")
    for said in ("Vitalité", "Venin", "Jet <= 15"):
        expect(page.locator("#changes")).to_contain_text(said)
    page.get_by_role("button", name="Publier la version 1").dblclick()
    page.locator("a[href^='/spreadsheets/'][href*=technique]").click()
    as_excel_saves = "\r\n".join(TECHNIQUES).encode("cp1252")
    page.get_by_label("Fichier CSV").set_input_files(
        {"name": "techniques.csv", "mimeType": "text/csv", "buffer": as_excel_saves}
    )
    press(page, "Prévisualiser")
    page.get_by_role("button", name="Confirmer").dblclick()
    expect(page.get_by_role("main")).to_contain_text(re.compile(r"terminé\.\s+Ajouts\s: 40\."))
    for name in ("Personnages", "Aiko", "Modifier la fiche"):
        follow(page, name)
    page.get_by_label("Crocs du cœur").check()
    press(page, "Enregistrer")
    expect(page.get_by_role("link", name="Modifier la fiche")).to_be_visible()


def start_a_fight(gm, phone):
    gm.get_by_text("Gérer", exact=True).click()
    for name in ("Nos systèmes", "Catalogue et versions", "Lancer un combat"):
        follow(gm, name)
    gm.get_by_label("Titre").fill("Le pont")
    press(gm, "Créer le combat")
    is_live(gm)
    panel = gm.get_by_role("dialog")
    press(gm, "Ajouter des combattants")
    panel.get_by_label("Aiko").check()
    submit(gm, "Ajouter au combat")
    expect(gm.locator("#roster")).to_contain_text("Aiko")  # the dialog then opens on the bestiary
    press(gm, "Ajouter des combattants")
    panel.get_by_label("Monstre").select_option(label="Brigand")
    submit(gm, "Ajouter au combat")
    press(gm, "Ouvrir le tour")
    expect(gm.locator("#resolve")).to_contain_text("Résoudre")
    press(gm, "Inviter")
    phone.goto(copy_with(panel.get_by_role("button", name="Copier").first))
    press(panel, "Fermer")
    is_live(phone)


def play_a_round_and_roll_freely(gm, phone):
    expect(phone.locator(".tile", has_text="Crocs")).to_contain_text("Coût : 5 Chakra · recharge : 2 tours")
    press(phone, "Me demander")
    expect(gm.locator("#agenda")).to_contain_text("Défense : Me demander")
    paste(gm, "Aiko serre les dents et lance Crocs du cœur sur le Brigand.")
    gm.locator("#paste-accept").click()
    expect(phone.locator("#declaration .success")).to_contain_text("Crocs du cœur → Brigand")
    press_resolve(gm)
    phone.locator("#question").get_by_role("button", name="Ne rien faire").dblclick()
    in_round(gm, 2)
    expect(phone.locator("#log")).to_contain_text(re.compile(r"Aiko ne se défend pas\..* −\d+\sVitalité"))

    press(gm, "Lancer des dés")
    gm.get_by_label("Dés", exact=True).fill("1d100 <=")
    gm.get_by_role("dialog").get_by_role("button", name="Lancer", exact=True).click()
    expect(gm.get_by_role("dialog")).to_contain_text("Il manque quelque chose après")
    gm.get_by_label("Dés", exact=True).fill("1d100 <= 100")
    submit(gm, "Lancer")
    expect(phone.locator("#log")).to_contain_text("1d100 <= 100 : oui.")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_admin_writes_the_forums_rules_and_runs_a_fight_under_them(server, open_page):
    gm, phone = open_page("fr"), open_page("fr", width=360)
    start_from_a_template(gm, server)
    rename_a_gauge_and_add_a_poison(gm)
    change_the_attack(gm)
    type_through_a_lost_answer_and_another_tab(gm)
    correct_an_explanation(gm)
    publish_and_import_techniques(gm)
    start_a_fight(gm, phone)
    play_a_round_and_roll_freely(gm, phone)

    press(gm, "Terminer…")
    expect(gm.get_by_role("dialog")).to_contain_text(re.compile(r"Vitalité\s: 50 → \d+"))
    submit(gm, "Terminer le combat")
    expect(phone.locator("#status")).to_have_attribute("data-status", "over")
    follow(phone, "Comment vérifier")
    expect(phone.get_by_role("main")).to_contain_text("Tout concorde.")

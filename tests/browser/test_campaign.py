"""From a forum's own spreadsheet to the sheets after a fight."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.test_paliers import first_account, gauge_of, resolve, submit

AS_EXCEL_SAVES_IT = (
    "Fiches des Terres d’Aube;;;;;;\r\n\r\n"
    "NOM;Niveau;PV;PM;Arme;Armure;Sac\r\n"
    "Éloïse;3,0;87/121;60;Épée longue +2 (palier 3);Armure légère;Potion x3\r\n"
    ";;;;;;\r\n"
    "Gaël;1;100;50;Arc court;;\r\n"
).encode("cp1252")


def test_a_french_spreadsheet_is_imported_fights_and_comes_home_with_loot_and_a_level(server, open_page):
    gm = open_page("fr")
    first_account(gm, server)
    gm.get_by_role("link", name="Personnages").click()
    gm.get_by_role("link", name="Importer ou exporter").click()
    gm.locator("a[href='/spreadsheets/paliers-characters/']").click()
    gm.locator("[type=file]").set_input_files(
        {"name": "fiches.csv", "mimeType": "text/csv", "buffer": AS_EXCEL_SAVES_IT}
    )
    gm.get_by_role("button", name="Prévisualiser l’import").click()
    expect(gm.get_by_role("main")).to_contain_text("Éloïse")
    assert_accessible(gm)
    gm.get_by_role("button", name="Confirmer l’import").click()

    gm.get_by_role("link", name="Combats", exact=True).click()
    gm.get_by_role("link", name="Nouveau combat").click()
    gm.get_by_label("Titre").fill("La cave")
    gm.get_by_role("button", name="Créer le combat").click()
    gm.get_by_role("button", name="Ajouter des combattants").click()
    gm.get_by_label("Éloïse").check()
    gm.get_by_label("Gaël").check()
    submit(gm, "Ajouter au combat")
    expect(gm.locator("#roster")).to_contain_text("87/121")
    gm.get_by_role("button", name="Ajouter des combattants").click()
    gm.get_by_label("Monstre").select_option(label="Rat géant")
    submit(gm, "Ajouter au combat")
    gm.get_by_role("button", name="Modifier Éloïse").click()
    gm.get_by_role("radio", name="Potion").check()
    gm.get_by_role("radio", name="Gaël").check()
    submit(gm, "Déclarer")
    expect(gm.locator(".plan")).to_contain_text("Potion → Gaël")
    resolve(gm, 1)
    hp = int(gauge_of(gm, "Éloïse").split("/")[0])

    gm.get_by_role("button", name="Terminer…").click()
    gm.get_by_label("XP pour chaque personnage").fill("40")
    gm.get_by_role("dialog").get_by_text("Éloïse").first.click()
    share = gm.get_by_role("group", name="Éloïse", exact=True)
    share.get_by_label("Niveaux gagnés").fill("1")
    share.get_by_label("Objet").select_option(label="Rapière")
    gm.get_by_role("button", name="Prévisualiser les fiches").click()
    expect(gm.get_by_role("dialog")).to_contain_text("121 → 133")
    submit(gm, "Terminer le combat")
    expect(gm.locator("#log")).to_contain_text("Éloïse gagne 40 XP, 1 niveau, Rapière.")

    gm.get_by_role("link", name="Personnages").click()
    gm.get_by_role("link", name="Éloïse").click()
    for found in (f"{hp + 12}/133 PV", "Épée longue +2", "Rapière", "40 XP", "3 → 4", "3 → 2", "La cave"):
        expect(gm.get_by_role("main")).to_contain_text(found)

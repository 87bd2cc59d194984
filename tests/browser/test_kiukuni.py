"""A whole Kiùkuni combat against the real server: a GM, and a player on a phone."""

from playwright.sync_api import expect

from tests.browser.test_memtis import adjust, join, new_combat, queue
from tests.browser.test_paliers import in_round, is_live, resolve, submit
from tests.browser.waiting import caught_up


def hold_the_brigand(gm):
    """One of its criticals would kill."""
    gm.get_by_role("button", name="Modifier Brigand").click()
    gm.get_by_role("radio", name="Se reposer").check()
    submit(gm, "Déclarer")
    expect(gm.locator("#agenda")).to_contain_text("Se reposer")


def test_from_an_ambush_to_the_end_with_an_aimed_blow(demo, open_page):
    gm, phone = open_page("fr"), open_page("fr", width=360)
    (link,) = new_combat(demo, gm, "Kiùkuni", ["Naïa"], "Brigand", 1)
    join(phone, link)
    is_live(gm, phone)

    gm.get_by_role("button", name="Ouvrir le tour").click()
    expect(gm.get_by_role("radio", name="Ordinaire")).to_be_checked()
    expect(gm.get_by_text("Qui tend l’embuscade")).to_be_hidden()
    gm.get_by_role("radio", name="Embuscade :").check()
    gm.get_by_role("radio", name="Adversaires").check()
    gm.get_by_role("radio", name="Non, sans jet").check()
    submit(gm, "Ouvrir le tour")
    expect(phone.locator("#panel")).to_contain_text("Seul l’autre camp agit")
    expect(gm.locator(".plan .who b")).to_have_text(["Brigand"])
    hold_the_brigand(gm)
    resolve(gm, 1)

    expect(phone.locator(".roll-call")).to_contain_text("seconde action")
    expect(phone.locator("[name=round]")).to_have_value("2")
    phone.get_by_text("Viser une partie du corps").click()
    phone.get_by_label("Partie visée").fill("la main")
    phone.get_by_label("Pourquoi").fill("Pour lui faire lâcher sa masse.")
    queue(phone, "Attaque", "Brigand")
    queue(phone, "Se reposer")
    expect(gm.locator("#agenda")).to_contain_text("Deux actions")
    caught_up(gm)
    gm.get_by_role("button", name="Pas à pas").click()
    expect(phone.locator("#agenda")).to_contain_text("Le MJ fixe le malus.")

    expect(gm.get_by_role("dialog")).to_contain_text("Pour lui faire lâcher sa masse.")
    gm.get_by_label("Malus").fill("10")
    gm.get_by_role("button", name="Trancher et poursuivre").click()
    expect(gm.locator("#round-2")).to_contain_text("10 visée")
    if gm.locator("#question").count():
        gm.get_by_label("Effet du coup visé").fill("La masse tombe.")
        submit(gm, "Trancher et poursuivre")
        expect(phone.locator("#round-2")).to_contain_text("La masse tombe.")
    else:
        expect(phone.locator("#round-2")).to_contain_text("Naïa manque Brigand")

    gm.get_by_role("button", name="Jet libre").click()
    gm.get_by_label("Compétence").select_option("observation")
    submit(gm, "Lancer")
    expect(gm.locator("#log")).to_contain_text("seuil 65")
    if not gm.locator(".fighter.out").count():
        adjust(gm, "Brigand", hp=0)
    resolve(gm, 2)
    in_round(phone, 3)
    expect(phone.locator("#panel")).to_contain_text("−5 PA")

    gm.get_by_role("button", name="Terminer le combat…").click()
    submit(gm, "Terminer le combat")
    expect(phone.locator("#log")).to_contain_text("Le combat est terminé.")

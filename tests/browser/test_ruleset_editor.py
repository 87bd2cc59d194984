import re

from playwright.sync_api import expect

from tests.browser.test_accounts import PASSWORD


def first_account(server, page):
    page.goto(server.first_account_url)
    page.get_by_label("Pseudo").fill("Zoé")
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    page.locator("main button.primary").click()


def test_an_admin_changes_a_template_and_publishes_it(server, open_page):
    page = open_page("fr")
    form, parts, trial = (page.locator(one) for one in ("#piece-form", "#piece-sidebar", "#trial"))
    first_account(server, page)
    page.get_by_role("link", name="Nos systèmes").click()
    page.get_by_label("d100").check()
    page.get_by_role("button", name="Commencer").click()

    parts.get_by_role("link", name="Jauges").click()
    form.get_by_label("Nom de la jauge").first.clear()
    page.keyboard.type("Vitalité", delay=70)
    parts.get_by_role("link", name="Effets").click()
    parts.get_by_role("button", name="Ajouter (Effets)").click()
    expect(form.get_by_label("Nom", exact=True)).to_be_focused()
    page.keyboard.type("Venin")
    form.get_by_role("button", name="Conséquence").click()
    expect(form.get_by_label("Quantité")).to_be_focused()
    page.keyboard.type("5% * vitalite_m")
    page.get_by_role("option", name="Vitalité_max").click()
    expect(form.get_by_label("Quantité")).to_have_value("5% * Vitalité_max")

    parts.get_by_role("link", name="Attaque").click()
    condition = form.get_by_label("Condition", exact=True).first
    condition.fill("jett <= 12")
    expect(page.locator("#saved")).to_have_text("Brouillon enregistré · 1 erreur")
    form.get_by_role("button", name="Remplacer par").click()
    expect(trial.locator("dd").first).to_have_text(re.compile(r"12\s%"))
    outcome = form.locator(".as-card").first
    outcome.get_by_role("button", name="Conséquence").click()
    expect(outcome.get_by_label("Quantité").last).to_be_focused()
    outcome.locator("[name$='.kind']").last.select_option("add")
    expect(outcome.get_by_label("Effet", exact=True).last).to_have_value("venin")
    expect(page.locator("#duels")).to_contain_text("du temps")

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Condition", exact=True).first.fill("jet <= 10")
    expect(other.locator("#trial dd").first).to_have_text(re.compile(r"10\s%"))
    condition.fill("jet <= 15")
    expect(page.locator("#editor-notices")).to_contain_text("jet <= 15")
    expect(condition).to_have_value("jet <= 10")
    page.get_by_role("button", name="Remettre le mien").click()

    page.get_by_role("link", name="Publier la version 1").click()
    for said in ("Vitalité", "Venin", "jet <= 15"):
        expect(page.locator("#changes")).to_contain_text(said)
    page.get_by_role("button", name="Publier la version 1").click()
    page.get_by_role("link", name="Lancer un combat").click()
    expect(page.locator("[name=system][value^=custom]:is(:checked, [type=hidden])")).to_have_count(1)

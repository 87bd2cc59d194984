"""A whole Memtis combat against the real server: a GM and two players, one of whom asks to be asked."""

from playwright.sync_api import expect

from tests.browser.test_paliers import in_round, is_live, resolve, submit
from tests.browser.waiting import press_resolve

WARRIOR, MAGE = "Guerrier humain", "Mage elfe"


def new_combat(demo, gm, system, characters, monster, count):
    """Leaves the GM on the dashboard, and returns each character's link."""
    gm.goto(demo["sign_in"])
    gm.locator("main button").click()
    gm.get_by_role("link", name="Nouveau combat").click()
    gm.get_by_label("Titre").fill("Le vieux pont")
    gm.get_by_role("radio", name=system).check()
    gm.get_by_role("button", name="Créer le combat").click()
    is_live(gm)
    gm.get_by_role("button", name="Ajouter des combattants").click()
    for name in characters:
        gm.get_by_label(name).check()
    submit(gm, "Ajouter au combat")
    expect(gm.locator("#roster .name")).to_have_text(characters)
    gm.get_by_role("button", name="Ajouter des combattants").click()
    gm.get_by_label("Monstre").select_option(label=monster)
    gm.get_by_label("Nombre").fill(str(count))
    submit(gm, "Ajouter au combat")
    expect(gm.locator("#roster .name")).to_have_count(len(characters) + count)
    gm.get_by_role("button", name="Inviter").click()
    links = [gm.get_by_role("dialog").get_by_role("textbox", name=name).input_value() for name in characters]
    gm.keyboard.press("Escape")
    return links


def join(page, link):
    """The link lists the character's combats, since it is in a sample too."""
    page.goto(link)
    page.get_by_role("link", name="Le vieux pont").click()
    is_live(page)


def adjust(gm, name, **fields):
    lines = gm.locator("#log li").count()
    gm.locator("#roster").get_by_role("link", name=name).click()
    for field, value in fields.items():
        gm.locator(f"dialog [name={field}]").fill(str(value))
    submit(gm, "Appliquer")
    expect(gm.locator("#log li")).not_to_have_count(lines)


def queue(page, action, target=None):
    form = page.locator("#declaration")
    form.get_by_role("radio", name=action).first.click()
    queued = form.locator("[name=queued]").input_value()
    if target:
        form.get_by_role("group", name="Cible").get_by_role("radio", name=target).check()
    page.locator("#declare").click()
    expect(form.locator("[name=queued]")).not_to_have_value(queued)


def set_the_wolf_on(gm, target):
    """In place of what was proposed. One blow, so that no defence is ever short of action points."""
    gm.get_by_role("button", name="Modifier Loup").click()
    gm.locator("#declaration").get_by_role("radio", name="Attaque").first.check()
    gm.get_by_label("Combien de fois").fill("1")
    queue(gm, "Attaque", target)
    gm.keyboard.press("Escape")
    expect(gm.locator("#agenda")).to_contain_text("déclaré par le MJ")


def play_until_asked(gm):
    """The wolf hits one time in two."""
    for _ in range(40):
        set_the_wolf_on(gm, MAGE)
        number = int(gm.locator("#live").get_attribute("data-round"))
        press_resolve(gm)
        expect(gm.locator(f"#question, #agenda h2:text-is('Tour {number + 1}')")).to_be_visible()
        if gm.locator("#question").count():
            return number
    raise AssertionError("The wolf never hit.")


def test_from_creation_to_the_end_with_a_question_that_outlives_a_restart(demo, server, open_page):
    gm, warrior, mage = open_page("fr"), open_page("fr", width=360), open_page("fr", width=360, scheme="dark")
    links = new_combat(demo, gm, "Memtis", [WARRIOR, MAGE], "Loup", 1)
    for page, link in zip((warrior, mage), links, strict=True):
        join(page, link)
        page.evaluate("window.neverReloaded = true")
    is_live(gm, warrior, mage)

    gm.get_by_role("button", name="Placer les combattants").click()
    gm.get_by_role("dialog").get_by_label("Loup").fill("1")
    submit(gm, "Appliquer")
    expect(mage.locator(".line > li").last).to_contain_text("Position 1")
    gm.get_by_role("button", name="Ouvrir le tour").click()
    expect(warrior.locator(".roll-call .chip")).to_contain_text(["init."] * 3)

    queue(warrior, "S’approcher", "Loup")
    expect(warrior.locator("#summary")).to_contain_text("3 PA")
    expect(warrior.locator("#panel .pips .queued")).to_have_count(1)
    warrior.get_by_role("button", name="Retirer").click()
    expect(warrior.locator("#summary")).to_contain_text("4 PA")
    mage.get_by_role("button", name="Me demander").click()
    expect(gm.locator("#agenda")).to_contain_text("Me demander")
    adjust(gm, "Loup", position=0)

    number = play_until_asked(gm)
    expect(mage.get_by_role("button", name="Esquiver 36 %")).to_be_in_viewport()
    expect(warrior.get_by_role("button", name=f"{WARRIOR} pare à sa place 44 %")).to_be_visible()
    server.stop()
    is_live(gm, warrior, mage, state="offline")
    server.start()
    is_live(gm, warrior, mage)
    mage.locator("#question").get_by_role("button", name="Esquiver").click()
    for page in (gm, warrior, mage):
        in_round(page, number + 1)
        expect(page.locator("#question")).to_have_count(0)
        expect(page.locator(f"#round-{number}")).to_contain_text("seuil 36")

    number = play_until_asked(gm)
    warrior.get_by_role("button", name="pare à sa place").click()
    expect(mage.locator(f"#round-{number}")).to_contain_text("seuil 44")
    in_round(gm, number + 1)

    adjust(gm, MAGE, hp=-1)
    adjust(gm, "Loup", hp=0)
    expect(warrior.get_by_role("radio", name="Achever Épée")).to_be_visible()
    expect(mage.locator("#panel")).to_contain_text("Agonie")
    queue(warrior, "Premiers soins", MAGE)
    expect(gm.locator("#agenda")).to_contain_text("Premiers soins")
    resolve(gm, number + 1)
    expect(mage.locator("#log")).to_contain_text("Survie")

    gm.get_by_role("button", name="Fouiller les corps").click()
    gm.get_by_role("checkbox", name=WARRIOR).check()
    submit(gm, "Lancer")
    expect(gm.locator("#log")).to_contain_text(f"{WARRIOR} fouille")
    gm.get_by_role("button", name="Terminer le combat…").click()
    submit(gm, "Terminer le combat")
    for page in (warrior, mage):
        expect(page.locator("#log")).to_contain_text(f"{MAGE} reprend connaissance avec 1 PV.")
        assert page.evaluate("window.neverReloaded")

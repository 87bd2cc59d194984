"""The small words of a declaration, in French and English, by the part that they play."""

from enum import IntEnum, auto


class Role(IntEnum):
    LABEL = auto()
    ROUND = auto()
    CHANGE = auto()
    CANCEL = auto()
    ME = auto()
    SOMEONE = auto()
    INTENT = auto()
    ARTICLE = auto()
    ARROW = auto()
    ONTO = auto()
    LINK = auto()
    ONESELF = auto()
    FLOURISH = auto()
    THEN = auto()
    COMMA = auto()
    COLON = auto()
    DASH = auto()
    BULLET = auto()
    OPEN = auto()
    CLOSE = auto()
    STOP = auto()
    UNIT = auto()
    NOT = auto()
    HEDGE = auto()
    CONDITION = auto()
    FOR = auto()
    COURTESY = auto()
    NOISE = auto()
    AGAIN = auto()
    OTHER = auto()
    MISTAKE = auto()
    PROOFREADING = auto()
    FILLER = auto()
    ORDER = auto()
    """A standing order, which a post cannot give. Each system has its own."""


ROLES = {
    Role.LABEL: "action, actions, mon action, action du tour, résumé, en résumé, récap, hrp, hj, hors rp, "
    "hors jeu, ooc, rp, combat, déclaration, sort, objet, technique, bref, tldr, summary, my action, spell, "
    "item, spoiler, ps, ce tour, ce tour-ci, pour ce tour, this round, this turn",
    Role.ROUND: "tour, round, turn",
    Role.CHANGE: "edit, édit2, édition, edit 2, finalement, en fait, plutôt, correction, rectification, "
    "maj, màj, eta, erratum, "
    "je change, changement, oups, actually, instead, rather, update, oops, je voulais dire, i meant, "
    "tout compte fait, réflexion faite, au final, on second thought, on second thoughts",
    Role.CANCEL: "annule, annulé, annulée, annuler, annulez, oubliez, ignorez, je retire, change d'avis, "
    "changé d'avis, change d'action, change de cible, cancel, cancelled, canceled, scratch that, never mind, "
    "nevermind, changed my mind, ❌, 🚫",
    Role.ME: "je, j, i",
    Role.SOMEONE: "il, elle, iel, he, she, they",
    Role.INTENT: "va, vais, tente de, tente d, essaie de, essaie d, essaye de, essaye d, décide de, "
    "décide d, choisit de, choisit d, choisis de, choisis d, will, ll, tries to, try to, decides to, donc, "
    "alors",
    Role.ARTICLE: "le, la, l, les, un, une, son, sa, ses, mon, ma, mes, the, a, an, his, her, their, my",
    Role.ARROW: "→, cible, target",
    Role.ONTO: "sur, contre, à, a, au, vers, en direction de, en direction du, on, onto, at, to, against, "
    "towards, toward, @, vs",
    Role.LINK: "de, d, du, avec, en, with, using, by, coup de, coup d, à l'aide de, sort, objet, spell, item",
    Role.ONESELF: "lui-même, elle-même, soi-même, moi-même, soi, moi, himself, herself, themselves, "
    "myself, self",
    Role.FLOURISH: "épée, hache, dague, dagues, lame, arc, arbalète, masse, marteau, bâton, arme, poings, "
    "mains nues, crocs, griffes, sword, axe, dagger, blade, bow, mace, hammer, staff, weapon, fists, toutes "
    "ses forces, toutes mes forces, rage, fureur, violemment, férocement, rapidement, "
    "aussitôt, sans hésiter, "
    "à nouveau, de nouveau, encore, aussi, donc, alors, again, too, plutôt, finalement, instead, "
    "au corps à corps, à deux mains, normalement, simplement, ce tour, ce tour-ci, this round, this turn",
    Role.THEN: "et, puis, ensuite, and, then, +, &",
    Role.COMMA: ",, ;, /, |, ·",
    Role.COLON: ":, =",
    Role.DASH: "-, –, —",
    Role.BULLET: "•, ◦, ▪",
    Role.OPEN: "(, [, {",
    Role.CLOSE: "), ], }",
    Role.STOP: "., !, ?, …",
    Role.UNIT: "pm, mp, pa, ap, mana, énergie, energy",
    Role.NOT: "ne, n, pas, jamais, non, sans, refuse de, refuse d, renonce à, not, t, never, no, cannot, "
    "nope",
    Role.HEDGE: "si, s'il, s'ils, sinon, ou, sauf, mais, quand, lorsque, dès que, à moins, à condition, "
    "au cas, peut-être, éventuellement, précédent, dernier, prochain, suivant, avant, après, hier, exemple, "
    "ex, rappel, ancien, ancienne, idée, conseil, suggestion, option, blague, plaisante, rigole, if, unless, "
    "or, else, otherwise, but, when, maybe, perhaps, previous, previously, last, next, "
    "earlier, example, old, "
    'kidding, ?, «, », “, ”, ", ←, <',
    Role.CONDITION: "si, s'il, s'ils, sinon, ou, sauf, à moins, à condition, au cas, if, "
    "unless, or, otherwise",
    Role.FOR: "pour, for",
    Role.COURTESY: "désolé, désolée, dsl, pardon, merci, navré, navrée, excusez, bonne chance, bon jeu, "
    "svp, stp, s'il vous plaît, s'il te plaît, à vous, à toi, sorry, thanks, thank you, please, good luck",
    Role.NOISE: "(modifié), (edited), xd, :d, :p, :), ;), :(, lol, mdr",
    Role.AGAIN: "encore, à nouveau, de nouveau, deuxième fois, seconde fois, troisième fois, 2e fois, "
    "2ème fois, 3e fois, fois de plus, deuxième coup, second coup, deux coups, trois coups, double, triple, "
    "doublé, idem, bis, pareil, même chose, rebelote, recommence, remet ça, remets ça, tous mes pa, "
    "tous ses pa, again, once more, one more, second time, third time, same, ditto, repeat, all my ap",
    Role.OTHER: "autre, celui, celle, le premier, le second, le deuxième, other, the first one, "
    "the second one",
    Role.MISTAKE: "trompé, trompée, mon erreur, par erreur, ah mince, zut, remplacez, "
    "mettez, déjà mort, "
    "mauvaise cible, mauvais, ravise, laisse tomber, laissez tomber, "
    "mistake, wrong target, wrong one, already dead, my bad, nvm",
    Role.PROOFREADING: "faute, fautes, orthographe, ortho, coquille, coquilles, mise en page, mise en forme, "
    "couleur, couleurs, balise, balises, lien, image, musique, relecture, typo, typos, spelling, grammar, "
    "formatting, colour, color, link",
    Role.FILLER: "ah, oh, euh, bon, ben, enfin, c'est, fois, coup, one, time, uh, um, well, make that, "
    "make it",
}

# What a story says of someone who needs help or gets it. These are keys: without accents.
_CARE = """tend tends donne offre glisse verse fiole flacon gourde remede levres soigner soigne guerir aider
aide secourir sauver proteger protege enveloppe entoure rejoint touche agenouille penche accourt tiens
blesse blessee blessure blessures plaie plaies sang saigne agonise effondre ecroule souffre poison mourant
mourante hands gives offers tosses pours vial flask lips heal heals help helps save protect shields touches
kneels wounded wound wounds hurt bleeds bleeding dying collapses poisoned
besoin terre inconscient inconsciente evanouit tombe gemit chancelle vacille needs unconscious falls"""
CARE = frozenset(_CARE.split())

TIMES = {
    count: f"×{count}, x{count}, x {count}, {count}×, {count}x, {count} fois, {count} times{words}"
    for count, words in enumerate(
        [
            ", une seule fois, once",
            ", deux fois, twice",
            ", trois fois, three times, thrice",
            ", quatre fois, four times",
            *[""] * 5,
        ],
        1,
    )
}

ORDINALS = {
    1: "première action, 1re action, 1ère action, first action, 1st action",
    2: "deuxième action, seconde action, 2e action, 2ème action, 2nde action, second action, 2nd action",
    3: "troisième action, 3e action, 3ème action, third action, 3rd action",
}

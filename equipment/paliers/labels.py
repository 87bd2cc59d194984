"""The 25 effects (P24) and the elements (P25) in words. Durations are read from the rules."""

from typing import TYPE_CHECKING

from django.utils.functional import lazy
from django.utils.translation import gettext, ngettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rpgcombat.rules.paliers.effects import EFFECTS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

EFFECT_NAMES: "dict[str, StrOrPromise]" = {
    "heat": pgettext_lazy("effect", "Heat"),
    "doom": pgettext_lazy("effect", "Doom"),
    "trouble": pgettext_lazy("effect", "Trouble"),
    "confusion": pgettext_lazy("effect", "Confusion"),
    "stone": pgettext_lazy("effect", "Stone"),
    "berserk": pgettext_lazy("effect", "Berserk"),
    "freeze": pgettext_lazy("effect", "Freeze"),
    "ko": pgettext_lazy("effect", "KO"),
    "mini": pgettext_lazy("effect", "Mini"),
    "sleep": pgettext_lazy("effect", "Sleep"),
    "silence": pgettext_lazy("effect", "Silence"),
    "blind": pgettext_lazy("effect", "Blind"),
    "petrifying": pgettext_lazy("effect", "Petrifying"),
    "poison": pgettext_lazy("effect", "Poison"),
    "drowsy": pgettext_lazy("effect", "Drowsy"),
    "stop": pgettext_lazy("effect", "Stop"),
    "venom": pgettext_lazy("effect", "Venom"),
    "zombie": pgettext_lazy("effect", "Zombie"),
    "shell": pgettext_lazy("effect", "Shell"),
    "reflect": pgettext_lazy("effect", "Reflect"),
    "haste": pgettext_lazy("effect", "Haste"),
    "protect": pgettext_lazy("effect", "Protect"),
    "vanish": pgettext_lazy("effect", "Vanish"),
    "float": pgettext_lazy("effect", "Float"),
    "regen": pgettext_lazy("effect", "Regen"),
}

ELEMENT_NAMES: "dict[str, StrOrPromise]" = {
    "fire": pgettext_lazy("element", "Fire"),
    "ice": pgettext_lazy("element", "Ice"),
    "lightning": pgettext_lazy("element", "Lightning"),
    "water": pgettext_lazy("element", "Water"),
    "earth": pgettext_lazy("element", "Earth"),
    "wind": pgettext_lazy("element", "Wind"),
    "light": pgettext_lazy("element", "Light"),
    "shadow": pgettext_lazy("element", "Shadow"),
}

EFFECT_SENTENCES = {
    "heat": _("Rolls 1d6 each turn, and falls KO on a 6."),
    "doom": _("Falls KO after 3 actions, plus 1 for every 5 levels."),
    "trouble": _("Each standing ally loses half the damage that it takes from a strike or a spell."),
    "confusion": _("Its attacks and hostile spells go to a random fighter."),
    "stone": _("Out of the fight without being KO; only a cure can touch it."),
    "berserk": _("Attacks a random enemy whatever it declared, for double damage."),
    "freeze": _("Cannot act, and falls KO if a weapon hits it."),
    "ko": _("Out of the fight, at 0 HP, until revived."),
    "mini": _("Its weapon damage is divided by 5."),
    "sleep": _("Cannot act and takes ×1.5 damage; a weapon that hits wakes it."),
    "silence": _("Cannot cast spells."),
    "blind": _("Needs 3 more to hit with a weapon."),
    "petrifying": _("Turns to Stone after 3 actions, plus 1 for every 5 levels."),
    "poison": _("Loses 2d4 percent of its maximum HP each turn."),
    "drowsy": _("Rolls 1d6 each turn, and loses the turn on a 6."),
    "stop": _("Cannot act, but can still be attacked."),
    "venom": _("Puts on Poison and Stop, which then run separately."),
    "zombie": _("Loses HP instead of being healed; reviving still works."),
    "shell": _("Takes half damage from spells."),
    "reflect": _("Sends hostile spells on to a random enemy."),
    "haste": _("Rolls 1d6 each turn, and acts again on a 6."),
    "protect": _("Takes half damage from weapons."),
    "vanish": _("Weapons cannot touch it; a hostile spell ends the effect."),
    "float": _("Takes no earth damage, and ×1.5 wind damage."),
    "regen": _("Heals 2d4 percent of its maximum HP each turn."),
}


def element_name(key: str) -> str:
    """A scenario may name elements of its own."""
    return str(ELEMENT_NAMES.get(key, key))


def _help(key: str) -> str:
    effect, sentences = EFFECTS[key], [str(EFFECT_SENTENCES[key])]
    if turns := effect.turns:
        sentences.append(ngettext("Lasts {count} turn.", "Lasts {count} turns.", turns).format(count=turns))
    if effect.persists:
        sentences.append(gettext("Stays after the combat."))
    return " ".join(sentences)


EFFECT_HELP: "dict[str, StrOrPromise]" = {key: lazy(_help, str)(key) for key in EFFECT_NAMES}

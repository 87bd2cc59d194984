"""The demo's boss: a lich, and what it turns into. Only `rpgcombat demo` makes these sheets."""

from msgspec import Struct

from equipment.installing import give_way
from equipment.paliers.spells import PaliersSpell
from equipment.paliers.starter_spells import DEADLY

from ..models.character import Character, Tactics
from ..models.phases import When
from .starter import Starter

SPELL = "etreinte-du-tombeau"
AWAKENING = "Le phylactère se fend. Un rire sec emplit la crypte, et les dalles se soulèvent une à une."
LAST_WORDS = "La couronne roule dans la poussière. « Je reviendrai », souffle une voix sans bouche."


class _Lich(Struct, frozen=True):
    figures: Starter
    is_awake: bool = False

    @property
    def name(self) -> str:
        return self.figures.name

    def fill(self, character: Character) -> None:
        if self.is_awake:
            _invent_its_spell()
        self.figures.fill(character)
        character.turns = 2
        if self.is_awake:
            character.tactics, character.favours = Tactics.REVENGE, [SPELL]
            character.phases.create(when=When.FALL, text=LAST_WORDS)
        else:
            _give_its_awakening(character)
        character.save(update_fields=["turns", "tactics", "favours"])


def _invent_its_spell() -> None:
    if not PaliersSpell.objects.filter(key=SPELL).exists():
        spell = PaliersSpell(
            key=SPELL, name="Étreinte du tombeau", cost=20, damage="4d6", element="shadow", drain=50
        )
        spell.secret = spell.invented = True
        give_way(spell, PaliersSpell.objects.values_list("name", flat=True))
        spell.save()


def _give_its_awakening(lich: Character) -> None:
    """Staff may have deleted either of the other sheets."""
    sheets = Character.objects.in_bulk(["paliers-liche-eveillee", "paliers-squelette"], field_name="key")
    phase = lich.phases.create(
        when=When.HP, number=50, text=AWAKENING, becomes=sheets.get("paliers-liche-eveillee"), refill=True
    )
    if skeleton := sheets.get("paliers-squelette"):
        phase.summons.create(monster=skeleton, count=3)


_IMMUNE = (*DEADLY, "poison", "sleep")
SHEETS = {
    "liche-eveillee": _Lich(
        Starter(
            name="Liche éveillée",
            level=6,
            hp=140,
            mp=80,
            natural=("Faux spectrale", "3d6"),
            spells=(SPELL,),
            immune=_IMMUNE,
        ),
        is_awake=True,
    ),
    "liche": _Lich(
        Starter(name="Liche", level=4, hp=120, natural=("Toucher glacial", "2d6"), immune=_IMMUNE)
    ),
}

"""What Kiùkuni gives to the registry."""

from ..catalogue import Catalogue
from . import reference, rows_admin, spreadsheets, starter
from .items import KiukuniArmour, KiukuniConsumable, KiukuniExtra, KiukuniShield, KiukuniWeapon
from .skills import KiukuniSkill
from .spells import KiukuniSpell

CATALOGUE = Catalogue(
    reference=reference.REFERENCE,
    install=starter.install,
    admin_pages={
        KiukuniWeapon: rows_admin.WeaponAdmin,
        KiukuniArmour: rows_admin.ArmourAdmin,
        KiukuniShield: rows_admin.WeightAdmin,
        KiukuniExtra: rows_admin.WeightAdmin,
        KiukuniConsumable: rows_admin.ConsumableAdmin,
        KiukuniSpell: rows_admin.SpellAdmin,
        KiukuniSkill: rows_admin.SkillAdmin,
    },
    spreadsheets=spreadsheets.KINDS,
)

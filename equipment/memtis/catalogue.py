"""What Memtis gives to the registry."""

from ..catalogue import Catalogue
from . import reference, rows_admin, spreadsheets, starter
from .items import MemtisArmour, MemtisConsumable, MemtisFamily, MemtisWeapon
from .spells import MemtisSpell
from .states import MemtisState

CATALOGUE = Catalogue(
    reference=reference.REFERENCE,
    install=starter.install,
    admin_pages={
        MemtisWeapon: rows_admin.WeaponAdmin,
        MemtisArmour: rows_admin.ArmourAdmin,
        MemtisConsumable: rows_admin.ConsumableAdmin,
        MemtisFamily: rows_admin.FamilyAdmin,
        MemtisSpell: rows_admin.SpellAdmin,
        MemtisState: rows_admin.StateAdmin,
    },
    spreadsheets=spreadsheets.KINDS,
)

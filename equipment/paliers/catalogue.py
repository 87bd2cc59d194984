"""What Paliers gives to the registry."""

from ..catalogue import Catalogue
from . import reference, rows_admin, spreadsheets, starter, tables_admin
from .items import PaliersConsumable, PaliersGear
from .spells import PaliersSchool, PaliersSpell
from .tables import PaliersEnchantment, PaliersKind

CATALOGUE = Catalogue(
    reference=reference.REFERENCE,
    install=starter.install,
    admin_pages={
        PaliersGear: rows_admin.GearAdmin,
        PaliersConsumable: rows_admin.ConsumableAdmin,
        PaliersSpell: rows_admin.SpellAdmin,
        PaliersSchool: rows_admin.SchoolAdmin,
        PaliersKind: tables_admin.KindAdmin,
        PaliersEnchantment: tables_admin.EnchantmentAdmin,
    },
    spreadsheets=spreadsheets.KINDS,
)

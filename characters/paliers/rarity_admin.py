"""The catalogue's page of enchantments, with the caps and who holds what (P15)."""

from django.contrib import admin
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _

from equipment.paliers.tables import PaliersEnchantment
from equipment.paliers.tables_admin import EnchantmentAdmin

from .rarity import copies


class RarityAdmin(EnchantmentAdmin):
    list_display = ["bonus", "rarity", "cap", "in_existence", "rare_holders"]
    fields = ["bonus", "rarity", "cap", "in_existence", "holders"]
    readonly_fields = ["bonus", "in_existence", "holders"]

    @admin.display(description=_("On sheets"))
    def in_existence(self, enchantment: PaliersEnchantment) -> int:
        return sum(copies(enchantment).values_list("count", flat=True))

    @admin.display(description=_("Holders"))
    def holders(self, enchantment: PaliersEnchantment) -> str:
        rows = (
            (one.sheet.character.get_absolute_url(), one.sheet, one.counted) for one in copies(enchantment)
        )
        return format_html_join(mark_safe("<br>"), '<a href="{}">{}</a> · {}', rows) or "—"

    @admin.display(description=_("Holders"))
    def rare_holders(self, enchantment: PaliersEnchantment) -> str:
        return "" if enchantment.cap is None else self.holders(enchantment)

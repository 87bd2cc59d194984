"""The catalogue of each ruleset in the admin."""

from ..staff_admin import CatalogueAdmin


class RowAdmin(CatalogueAdmin):
    pass

"""Registers the admin pages of each system's catalogue."""

from django.contrib import admin
from django.db.models import Model

from .registry import CATALOGUES
from .staff_admin import StaffAdmin

for catalogue in CATALOGUES.values():
    for model, page in catalogue.admin_pages.items():
        admin.site.register(model, page, system=catalogue.key)


def replace_page(model: type[Model], page: type[StaffAdmin]) -> None:
    """For an app above this one, which knows more about a catalogue's rows than the catalogue does."""
    (system,) = (key for key, catalogue in CATALOGUES.items() if model in catalogue.admin_pages)
    admin.site.unregister(model)
    admin.site.register(model, page, system=system)

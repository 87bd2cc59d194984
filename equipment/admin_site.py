"""Django's admin, in whose index and sidebar one model may give several menus."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.apps import apps as installed
from django.contrib import admin
from django.contrib.admin.apps import AdminConfig
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

# Django's own messages, listed so that our catalogue may give them better French.
gettext_noop("Add %(name)s")
gettext_noop("Add another %(verbose_name)s")
gettext_noop("None available")


class MenuEntry(NamedTuple):
    key: str
    name: str
    list_url: str
    add_url: str


class Menu(NamedTuple):
    key: str
    name: str
    entries: Sequence[MenuEntry]


class Site(admin.AdminSite):
    index_title = _("Admin")

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> TemplateResponse:
        title = installed.get_app_config(app_label).verbose_name
        return super().app_index(request, app_label, {"title": title, **(extra_context or {})})

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        if app_label or not request.user.is_staff:
            return apps
        pages = (page for page in self._registry.values() if hasattr(page, "menus"))
        return [*apps, *(_as_app(menu) for page in pages for menu in page.menus(request) if menu.entries)]


def _as_app(menu: Menu) -> dict[str, object]:
    models = [
        {"object_name": one.key, "name": one.name, "admin_url": one.list_url, "add_url": one.add_url}
        for one in menu.entries
    ]
    return {"app_label": menu.key, "name": menu.name, "app_url": menu.entries[0].list_url, "models": models}


class SiteConfig(AdminConfig):
    default_site = "equipment.admin_site.Site"

"""Django's admin, in whose index and sidebar one model may give several menus."""

import re
from collections.abc import Sequence
from functools import wraps
from typing import Any, NamedTuple

from django.apps import apps as installed
from django.contrib import admin
from django.contrib.admin.apps import AdminConfig
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.options import TO_FIELD_VAR
from django.core.exceptions import BadRequest
from django.db.models import DateTimeField
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

# Django's own messages, listed so that our catalogue may give them better French.
gettext_noop("Add %(name)s")
gettext_noop("Add another %(verbose_name)s")
gettext_noop("None available")

FILTERS_LOOKUPS = {"exact", "in", "isnull", "gte", "lt"}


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

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            _refuse_what_no_page_sends(request)
            return view(request, *args, **kwargs)

        return super().admin_view(checked, cacheable)

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> TemplateResponse:
        title = installed.get_app_config(app_label).verbose_name
        return super().app_index(request, app_label, {"title": title, **(extra_context or {})})

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        if app_label or not request.user.is_staff:
            return apps
        pages = (page for page in self._registry.values() if hasattr(page, "menus"))
        return [*apps, *(_as_app(menu) for page in pages for menu in page.menus(request) if menu.entries)]


def _refuse_what_no_page_sends(request: HttpRequest) -> None:
    """Django puts each of these in a query unchecked."""
    if not all(re.fullmatch(r"[0-9]{1,18}", pk) for pk in request.POST.getlist(ACTION_CHECKBOX_NAME)):
        raise BadRequest("A ticked row is not an id.")
    if "" in (request.GET.get(TO_FIELD_VAR), request.POST.get(TO_FIELD_VAR)):
        raise BadRequest("A field is not named.")
    unused = DateTimeField().get_lookups().keys() - FILTERS_LOOKUPS
    if any(unused.intersection(name.split("__")[1:]) for name in request.GET):
        raise BadRequest("No filter makes this test.")


def _as_app(menu: Menu) -> dict[str, object]:
    models = [
        {"object_name": one.key, "name": one.name, "admin_url": one.list_url, "add_url": one.add_url}
        for one in menu.entries
    ]
    return {"app_label": menu.key, "name": menu.name, "app_url": menu.entries[0].list_url, "models": models}


class SiteConfig(AdminConfig):
    default_site = "equipment.admin_site.Site"

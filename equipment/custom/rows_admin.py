"""The catalogue of each ruleset in the admin: one page for each list, which the address names."""

from collections.abc import Callable, Iterator
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rpgcombat.community.middleware import forum_of
from rpgcombat.rules.custom.definitions import Field

from ..admin_site import Menu, MenuEntry
from ..rulebooks import usable_rulebooks
from ..staff_admin import AlphabeticalList, CatalogueAdmin
from . import editing
from .addresses import import_url, list_url
from .labels import cell_as_typed
from .row_form import RowForm, form_for
from .rows import CustomRow, RowList

PARAMETER = "list"
_KEPT = "_changelist_filters"
"""Where the admin keeps a list's address while one of its rows is open."""


def _list_of(request: HttpRequest) -> RowList:
    rows: RowList = request.row_list  # type: ignore[attr-defined]
    return rows


class ListFilter(admin.SimpleListFilter):
    title = gettext_lazy("list of the catalogue")
    parameter_name = PARAMETER

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [(one.name, one.listed.label) for one in RowList.all_of(_list_of(request).ruleset)]

    def choices(self, changelist: ChangeList) -> Iterator[Any]:
        """Without "All": each list has its own columns."""
        yield from list(super().choices(changelist))[1:]

    def queryset(self, request: HttpRequest, queryset: QuerySet[CustomRow]) -> QuerySet[CustomRow]:
        rows = _list_of(request)
        return queryset.filter(ruleset=rows.ruleset, of=rows.id)


class OneList(AlphabeticalList):
    """Django's links that clear the filters would leave the list too."""

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        self.full_result_count = self.result_count
        self.has_active_filters = False


class RowAdmin(CatalogueAdmin):
    list_filter = [ListFilter, "retired"]
    ordering = ["name"]
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    change_list_template = "systems/custom/admin_list.html"
    change_form_template = "systems/custom/admin_row.html"

    def has_module_permission(self, request: HttpRequest) -> bool:
        """`menus` lists it."""
        return False

    def menus(self, request: HttpRequest) -> Iterator[Menu]:
        books = usable_rulebooks(forum_of(request), request.user).values()
        for ruleset in (book.ruleset for book in books if book.ruleset):
            entries = [self._entry(one) for one in RowList.all_of(ruleset)]
            yield Menu(f"ruleset-{ruleset.slug}", ruleset.name, entries)

    def _entry(self, rows: RowList) -> MenuEntry:
        add_url = f"{reverse('admin:equipment_customrow_add')}?{self._kept(rows)}"
        return MenuEntry(rows.id, rows.listed.label, list_url(rows.ruleset, rows.id), add_url)

    def _kept(self, rows: RowList) -> str:
        return urlencode({_KEPT: urlencode({PARAMETER: rows.name})})

    def _in_list(
        self, request: HttpRequest, rows: RowList | None, view: Callable[..., HttpResponse]
    ) -> HttpResponse:
        if not rows:
            if request.GET or (request.resolver_match and request.resolver_match.kwargs):
                gone = _("This list or this row does not exist, or the rules no longer have it.")
                self.message_user(request, gone, messages.WARNING)
            return redirect("admin:index")
        request.row_list = rows  # type: ignore[attr-defined]
        title = _("{system}: {kind}").format(system=rows.ruleset.name, kind=rows.listed.label)
        urls = {"list_url": list_url(rows.ruleset, rows.id), "import_url": import_url(rows.ruleset, rows.id)}
        return view(extra_context={"title": title, "rows": rows, **urls})

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        view = super().changelist_view
        rows = RowList.named(request.GET.get(PARAMETER, ""))
        return self._in_list(request, rows, lambda **context: view(request, **context))

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        view = super().add_view
        rows = RowList.named(QueryDict(request.GET.get(_KEPT, "")).get(PARAMETER, ""))
        return self._in_list(request, rows, lambda **context: view(request, **context))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        view = super().change_view
        row = admin.ModelAdmin.get_object(self, request, object_id)  # unlocked: no transaction has begun
        return self._in_list(request, row and row.list, lambda **context: view(request, object_id, **context))

    def get_preserved_filters(self, request: HttpRequest) -> str:
        """Every link and every redirection leads back to the row's list."""
        kept = super().get_preserved_filters(request)
        return kept or (self._kept(_list_of(request)) if hasattr(request, "row_list") else "")

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return OneList

    def own_columns(self, request: HttpRequest) -> list[Any]:
        rows = _list_of(request)
        return ["name", *(_column(rows, field) for field in rows.listed.fields.values()), "in_play"]

    def get_fields(self, request: HttpRequest, obj: CustomRow | None = None) -> Any:
        return ["name", *form_for(_list_of(request)).declared_fields, "retired"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs, form=form_for(_list_of(request)))

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if request.method == "POST" and hasattr(request, "row_list"):
            editing.wait_for(_list_of(request).ruleset)  # before the row, as a publication locks them
        return super().get_object(request, object_id, from_field)

    def save_model(self, request: HttpRequest, obj: CustomRow, form: RowForm, change: bool) -> None:
        editing.free_names(form.rows, [form.edit()])
        editing.store(form.rows, form.edit())


def _column(rows: RowList, field: Field) -> Callable[[CustomRow], str]:
    @admin.display(description=field.label)
    def cell(row: CustomRow) -> str:
        return cell_as_typed(rows.ids.rules, field, rows.cell(row, field.key))

    cell.__name__ = f"cell_{field.key}"
    return cell

"""What the admin pages of the catalogue and of sheets have in common."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, Protocol

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import ChangeList
from django.db.models import IntegerField, Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext, ngettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.middleware import forum_of
from rpgcombat.community.models import Member
from rpgcombat.community.numbers import NumberField
from rpgcombat.community.searching import Picker, answer_search, matching
from rpgcombat.community.sorting import alphabetical

from .merging_admin import MergingAdmin
from .rows import HeldRow


class Retirable(Protocol):
    @property
    def retired(self) -> bool: ...


class Summarised(Protocol):
    @property
    def summary(self) -> str: ...


class BrokenSheet(NamedTuple):
    url: str
    name: str
    fault: str

    def __str__(self) -> str:
        text = _("“{name}” cannot join a combat until its sheet or the catalogue is corrected: {fault}")
        return text.format(name=self.name, fault=self.fault)


class ForStaff:
    """Any staff member may edit, and nobody may delete: sheets and combats point at these rows."""

    formfield_overrides: ClassVar[Any] = {
        IntegerField: {"form_class": NumberField, "widget": forms.TextInput({"class": "vIntegerField"})}
    }

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_staff

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class AlphabeticalList(ChangeList):
    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Model]) -> list[Any]:
        return [alphabetical(self.model, term) for term in super().get_ordering(request, queryset)]


class TitledAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Its pages bear the list's name. Django's titles make bad French: "Modification de armure"."""

    list_per_page = 15

    def action_checkbox(self, row: Model) -> SafeString:
        """As Django's, without its three templates for each row."""
        label = gettext("Select this object for an action - {}").format(row)
        box = '<input type="checkbox" name="{}" value="{}" class="action-select" aria-label="{}">'
        return format_html(box, ACTION_CHECKBOX_NAME, row.pk, label)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, self._titled(extra_context))

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        context = self._titled(extra_context)
        if object_id is None:
            context["subtitle"] = pgettext_lazy("catalogue", "Add a row")
        return super().changeform_view(request, object_id, form_url, context)

    def _titled(self, context: dict[str, Any] | None) -> dict[str, Any]:
        return {"title": capfirst(self.opts.verbose_name_plural), **(context or {})}


class StaffAdmin(ForStaff, MergingAdmin, TitledAdmin):
    system = ""
    """The key of the rule system that its rows belong to, if any."""

    class Media:
        css = {"all": ["css/sheets-admin.css"]}

    def has_module_permission(self, request: HttpRequest) -> bool:
        """The index and the sidebar list only the forum's systems. The others' pages still open."""
        listed = not self.system or self.system in forum_of(request).system_names
        return listed and super().has_module_permission(request)

    def broken_sheets(self, rows: Iterable[Model]) -> list[BrokenSheet]:
        """Those that use these rows, and whose loadout is impossible. Only `characters` can tell."""
        return []

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if broken := self.broken_sheets([form.instance]):
            links = format_html_join("", '<a href="{}">{}</a><br>', ((one.url, str(one)) for one in broken))
            self.message_user(request, links, messages.WARNING)

    def get_ordering(self, request: HttpRequest) -> Any:
        """Other pages' pickers and filters follow it too."""
        return [alphabetical(self.model, term) for term in self.ordering or self.opts.ordering or ()]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return AlphabeticalList

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Model], search_term: str
    ) -> tuple[QuerySet[Model], bool]:
        """Whatever the case and accents: to SQLite, "épée" is not in "Épée"."""
        return matching(queryset, search_term, self.search_fields), False

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        """Members, spells and states may be many."""
        if issubclass(db_field.related_model, (Member, HeldRow)):
            column = "username" if db_field.related_model is Member else "name"
            kwargs |= {"form_class": Picker, "search_in": [column], "to_field_name": None}
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        found = answer_search(request, context["adminform"].form)
        return found or super().render_change_form(request, context, *args, **kwargs)


class RetiringAdmin(StaffAdmin):
    actions = ["retire", "restore"]

    @admin.display(description=_("In play"), boolean=True, ordering="retired")
    def in_play(self, row: Retirable) -> bool:
        return not row.retired

    @admin.action(description=_("Retire the selected rows"))
    def retire(self, request: HttpRequest, queryset: QuerySet[Model]) -> None:
        count = self.set_retired(request, queryset, True)
        text = ngettext("{count} row retired.", "{count} rows retired.", count)
        self.message_user(request, text.format(count=count))

    @admin.action(description=_("Bring back the selected rows"))
    def restore(self, request: HttpRequest, queryset: QuerySet[Model]) -> None:
        count = self.set_retired(request, queryset, False)
        text = ngettext("{count} row brought back.", "{count} rows brought back.", count)
        self.message_user(request, text.format(count=count))

    def set_retired(self, request: HttpRequest, queryset: QuerySet[Any], retired: bool) -> int:
        return queryset.update(retired=retired)


class CatalogueAdmin(RetiringAdmin):
    search_fields = ["name"]
    change_list_template = "equipment/admin_list.html"

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_staff

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        own = super().get_fieldsets(request, obj)
        return [*own, (None, {"fields": ["description", "secret"]})] if self._may_be_secret else own

    def get_list_display(self, request: HttpRequest) -> Any:
        return [*self.own_columns(request), *["is_public"] * self._may_be_secret]

    def own_columns(self, request: HttpRequest) -> Iterable[Any]:
        return self.list_display

    def get_list_filter(self, request: HttpRequest) -> Any:
        return [*self.list_filter, *["secret"] * self._may_be_secret]

    @property
    def _may_be_secret(self) -> bool:
        return issubclass(self.model, HeldRow)

    @admin.display(description=pgettext_lazy("catalogue", "Public"), boolean=True, ordering="secret")
    def is_public(self, row: HeldRow) -> bool:
        return not row.secret

    @admin.display(description=_("What it does"))
    def what_it_does(self, row: Summarised) -> str:
        return row.summary


class KindAdmin(CatalogueAdmin):
    """The page of one proxy of a `KindedItem`."""

    list_display = ["name", "what_it_does", "in_play"]
    list_filter = ["retired"]
    required: tuple[str, ...] = ()
    """The columns that this kind needs, and that the others leave empty."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(kind=self.model.KIND)

    def formfield_for_dbfield(
        self, db_field: Any, request: HttpRequest, **kwargs: object
    ) -> forms.Field | None:
        if db_field.name in self.required:
            kwargs["required"] = True
        return super().formfield_for_dbfield(db_field, request, **kwargs)

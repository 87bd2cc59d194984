"""What the admin pages of the catalogue and of sheets have in common."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from rpgcombat.community.names import fold


class ForStaff:
    """Any staff member may edit, and nobody may delete: sheets and combats point at these rows."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class StaffAdmin(ForStaff, admin.ModelAdmin):  # type: ignore[type-arg]
    class Media:
        css = {"all": ["css/sheets-admin.css"]}

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """Whatever the case and accents: to SQLite, "épée" is not in "Épée"."""
        if not (words := fold(search_term).split()):
            return queryset, False
        rows = queryset.values_list("pk", *self.search_fields)
        texts = {pk: fold(" ".join(filter(None, columns))) for pk, *columns in rows}
        found = [pk for pk, text in texts.items() if all(word in text for word in words)]
        return queryset.filter(pk__in=found), False


class RetiringAdmin(StaffAdmin):
    actions = ["retire", "restore"]

    @admin.display(description=_("In play"), boolean=True, ordering="retired")
    def in_play(self, row: Any) -> bool:
        return not row.retired

    @admin.action(description=_("Retire the selected rows"))
    def retire(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        count = self.set_retired(request, queryset, True)
        text = ngettext("{count} row retired.", "{count} rows retired.", count)
        self.message_user(request, text.format(count=count))

    @admin.action(description=_("Bring back the selected rows"))
    def restore(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        count = self.set_retired(request, queryset, False)
        text = ngettext("{count} row brought back.", "{count} rows brought back.", count)
        self.message_user(request, text.format(count=count))

    def set_retired(self, request: HttpRequest, queryset: QuerySet[Any], retired: bool) -> int:
        return queryset.update(retired=retired)


class CatalogueAdmin(RetiringAdmin):
    search_fields = ["name"]
    change_list_template = "equipment/admin_list.html"

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    @admin.display(description=_("What it does"))
    def what_it_does(self, row: Any) -> str:
        summary: str = row.summary
        return summary


class KindAdmin(CatalogueAdmin):
    """The page of one proxy of a `KindedItem`."""

    list_display = ["name", "what_it_does", "in_play"]
    list_filter = ["retired"]
    required: tuple[str, ...] = ()
    """The columns that this kind needs, and that the others leave empty."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(kind=self.model.KIND)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name in self.required:
            kwargs["required"] = True
        return super().formfield_for_dbfield(db_field, request, **kwargs)

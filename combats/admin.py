"""Staff see which combats exist and hand one to another GM. They get neither its secret nor its links."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from .access import possible_gms
from .models import Combat
from .services import creating
from .services.writing import Author


@admin.register(Combat)
class CombatAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["title", "system", "gm", "created_at", "ended_at"]
    list_filter = ["system", ("gm", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["gm"]
    search_fields = ["title", "gm__username"]
    fields = ["title", "gm", "co_gms"]
    view_on_site = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Combat | None = None) -> bool:
        return False  # forums link to its log for ever

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.is_relation:
            return db_field.formfield(queryset=possible_gms())
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: Any, obj: Combat, form: Any, change: bool) -> None:
        creating.configure(obj, Author(request.user), **form.cleaned_data)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """`save_model` has set the co-GMs."""

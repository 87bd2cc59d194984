"""What the admin pages of the catalogue and of sheets have in common."""

import hashlib
from typing import Any, ClassVar, Protocol

from django import forms
from django.contrib import admin
from django.core import serializers
from django.core.exceptions import ValidationError
from django.db.models import IntegerField, Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from rpgcombat.community.middleware import forum_of
from rpgcombat.community.names import fold
from rpgcombat.community.numbers import NumberField


class Retirable(Protocol):
    @property
    def retired(self) -> bool: ...


class Summarised(Protocol):
    @property
    def summary(self) -> str: ...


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


def _refusing(form: Any, refusal: ValidationError) -> Any:
    class Refusing(form):  # type: ignore[misc]
        def full_clean(self) -> None:
            super().full_clean()
            self.add_error(None, refusal)

    return Refusing


class StaffAdmin(ForStaff, admin.ModelAdmin):  # type: ignore[type-arg]
    """A form opened before someone else's edit is refused: saving it would undo that edit."""

    system = ""
    """The key of the rule system that its rows belong to, if any."""
    stale_message = _("This row has changed since you opened it. Open it again from the list.")

    class Media:
        css = {"all": ["css/sheets-admin.css"]}

    def has_module_permission(self, request: HttpRequest) -> bool:
        """The index and the sidebar list only the forum's systems. The others' pages still open."""
        listed = not self.system or self.system in forum_of(request).system_names
        return listed and super().has_module_permission(request)

    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except ValidationError as refusal:  # raised while saving, and rolled back: show the form again
            request.refusal = refusal
            return super().changeform_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if refusal := getattr(request, "refusal", None):
            return _refusing(form, refusal)
        if change and request.method == "POST":
            # Django saves in a transaction: nothing can slip in between this check and the write.
            stored = self.model._base_manager.select_for_update(no_key=True).get(pk=obj.pk)
            if request.POST.get("seen") != self._version(request, stored):
                return _refusing(form, ValidationError(self.stale_message))
        return form

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if row := context["original"]:
            seen = request.POST.get("seen") if request.method == "POST" else self._version(request, row)
            context = {**context, "seen": seen}
        return super().render_change_form(request, context, *args, **kwargs)

    def _version(self, request: HttpRequest, row: Model) -> str:
        """Differs as soon as the row does, or one of those that are edited on its page."""
        rows, inlined = [row], {inline.model for inline in self.get_inlines(request, row)}
        for link in row._meta.related_objects:
            if link.related_model in inlined:
                rows += link.related_model._base_manager.filter(**{link.field.name: row}).order_by("pk")
        return hashlib.sha256(serializers.serialize("json", rows).encode()).hexdigest()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Model], search_term: str
    ) -> tuple[QuerySet[Model], bool]:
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

"""Staff see which combats exist and hand one to another GM. They get neither its secret nor its links."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment.staff_admin import AlphabeticalList, TitledAdmin
from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.searching import matching

from .access import referees_for
from .models import Combat
from .services import creating
from .services.authors import Staff
from .services.locked import DeclinedError


class HandoverForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("gm", "co_gms"):
            self.fields[name].queryset = referees_for(self.instance)  # type: ignore[attr-defined]
        self.fields["gm"].required = self.instance.has_gm
        keep_newer_work(self)

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("co_gms") and not (self.cleaned_data.get("gm") or "gm" in self.errors):
            self.add_error("gm", _("Choose a game master before any co-GM."))


@admin.register(Combat)
class CombatAdmin(TitledAdmin):
    form = HandoverForm
    list_display = ["title", "system_name", "kind_name", "gm", "created_at", "ended_at"]
    list_filter = [("gm", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["gm", "version__ruleset"]
    search_fields = ["title", "gm__username"]
    fields = ["title", "gm", "co_gms"]
    view_on_site = False
    show_full_result_count = False

    @admin.display(description=_("rule system"), ordering="system")
    def system_name(self, combat: Combat) -> str:
        return combat.rulebook.name

    @admin.display(description=pgettext_lazy("of a combat", "kind"), ordering="kind")
    def kind_name(self, combat: Combat) -> str:
        return combat.get_kind_display()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Combat], search_term: str
    ) -> tuple[QuerySet[Combat], bool]:
        """Whatever the accents, which SQLite cannot ignore."""
        named = queryset.alias(book=Coalesce("version__ruleset__name", "system"))
        return matching(named, search_term, ["title", "book", "gm__folded_name"]), False

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[AlphabeticalList]:
        return AlphabeticalList

    def get_queryset(self, request: HttpRequest) -> QuerySet[Combat]:
        assert request.user.is_authenticated
        return Combat.objects.filter(draft=False).neutral_for(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Combat | None = None) -> bool:
        return False  # forums link to its log for ever

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.is_relation:
            return db_field.formfield()  # with no links to add or change a member
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Combat, form: forms.BaseForm, change: bool) -> None:
        assert request.user.is_authenticated
        try:
            changes = {name: form.cleaned_data[name] for name in form.changed_data}
            creating.configure(obj, Staff(request.user), **changes)
        except DeclinedError as error:
            raise PermissionDenied(str(error)) from None

    def save_related(self, request: HttpRequest, form: object, formsets: object, change: bool) -> None:
        """`save_model` has set the co-GMs."""

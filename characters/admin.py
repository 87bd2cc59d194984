"""Sheets in the admin: search, owners, figures and retirement."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from equipment.staff_admin import RetiringAdmin

from .history import recording
from .models import Character
from .models.change import Cause
from .paliers import rarity_admin
from .registry import SYSTEMS

__all__ = ["CharacterAdmin", "rarity_admin"]


class CharacterForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        self.instance.check_name(name)
        return name


@admin.register(Character)
class CharacterAdmin(RetiringAdmin):
    form = CharacterForm
    stale_message = _("This sheet has changed since you opened it. Open it again from the list.")
    list_display = ["name", "system", "is_monster", "owner", "approved", "in_play"]
    list_filter = ["is_monster", "system", "approved", "retired"]
    list_select_related = ["owner"]
    search_fields = ["name", "owner__username"]
    readonly_fields = ["system", "possessions"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [
            "name",
            "system",
            *([] if obj.is_monster else ["owner", "xp", "approved"]),
            "retired",
            "possessions",
        ]

    def get_inlines(self, request: HttpRequest, obj: Any = None) -> Any:
        return [SYSTEMS[obj.system].admin_inline]

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        """Left to `save_related`, so that the sheet and its figures make one entry in the history."""

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        with recording(form.instance, request.user, Cause.ADMIN):
            form.instance.save()
            super().save_related(request, form, formsets, change)

    def set_retired(self, request: Any, queryset: QuerySet[Any], retired: bool) -> int:
        for character in queryset:
            with recording(character, request.user, Cause.ADMIN):
                character.set_retired(retired)
        return len(queryset)

    @admin.display(description=_("Equipment"))
    def possessions(self, character: Character) -> str:
        url = reverse("characters:edit", args=[character.pk])
        return format_html(
            '<a href="{}">{}</a>', url, _("Edit the whole sheet, with its gear, spells and bag")
        )

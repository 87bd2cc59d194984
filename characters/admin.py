"""Sheets in the admin: search, owners, figures and retirement."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from equipment.admin import replace_page
from equipment.rulebooks import Rulebook, rulebook_named, usable_rulebooks
from equipment.staff_admin import RetiringAdmin
from rpgcombat.community.middleware import forum_of
from rpgcombat.community.models import Member

from .forms.reasons import reason_field
from .models import Character
from .models.change import Cause
from .registry import SYSTEMS
from .search import listed
from .services import sheets


class CharacterForm(forms.ModelForm):  # type: ignore[type-arg]
    reason = reason_field()

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        self.instance.check_name(name)
        return name


class SystemFilter(admin.SimpleListFilter):
    title = _("rule system")
    parameter_name = "system__exact"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        books = _rulebooks(request)
        return [(book.key, book.name) for book in books] if len(books) > 1 else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Character]) -> QuerySet[Character]:
        if not (key := self.value()):
            return queryset
        book = rulebook_named(key)
        return queryset.filter(system=book.system, ruleset=book.ruleset) if book else queryset.none()


@admin.register(Character)
class CharacterAdmin(RetiringAdmin):
    form = CharacterForm
    list_display = ["name", "rule_system", "is_monster", "owner", "approved", "in_play"]
    list_filter = ["is_monster", SystemFilter, "approved", "retired"]
    list_select_related = ["owner", "ruleset"]
    search_fields = ["name", "owner__username"]
    readonly_fields = ["rule_system", "possessions"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Character]:
        """A sheet that is left out of the list still opens."""
        rows = super().get_queryset(request)
        is_one_sheet = request.resolver_match and "object_id" in request.resolver_match.kwargs
        return rows if is_one_sheet else listed(rows, _rulebooks(request))

    def get_fields(self, request: HttpRequest, obj: Character | None = None) -> Any:
        played = [] if obj and obj.is_monster else ["owner", "xp", "approved"]
        return ["name", "rule_system", *played, "retired", "possessions", "reason"]

    def get_inlines(self, request: HttpRequest, obj: Character | None = None) -> Any:
        inline = SYSTEMS[obj.system].admin_inline if obj else None
        return [inline] if inline else []

    def save_model(self, request: HttpRequest, obj: Character, form: object, change: bool) -> None:
        """Left to `save_related`, so that the sheet and its figures make one entry in the history."""

    def save_related(self, request: HttpRequest, form: CharacterForm, formsets: Any, change: bool) -> None:
        save_inlines = partial(super().save_related, request, form, formsets, change)
        sheets.save_from_admin(form.instance, _member(request), save_inlines, form.cleaned_data["reason"])

    def set_retired(self, request: HttpRequest, queryset: QuerySet[Character], retired: bool) -> int:
        for character in queryset:
            sheets.set_retired(character, _member(request), retired, Cause.ADMIN)
        return len(queryset)

    @admin.display(description=_("rule system"), ordering="system")
    def rule_system(self, character: Character) -> str:
        return character.rulebook.name

    @admin.display(description=_("Equipment"))
    def possessions(self, character: Character) -> str:
        url = reverse("characters:edit", args=[character.pk])
        return format_html(
            '<a href="{}">{}</a>', url, _("Edit the whole sheet, with its gear, spells and bag")
        )


def _rulebooks(request: HttpRequest) -> list[Rulebook]:
    return list(usable_rulebooks(forum_of(request), request.user).values())


def _member(request: HttpRequest) -> Member:
    assert isinstance(request.user, Member)
    return request.user


for system in SYSTEMS.values():
    for model, page in system.admin_pages.items():
        replace_page(model, page)

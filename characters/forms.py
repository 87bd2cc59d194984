"""The part of a sheet's form that every system shares."""

from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Q
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.models import Member
from rpgcombat.community.names import NameField

from .character import Character


class SheetForm(forms.ModelForm):  # type: ignore[type-arg]
    """A whole sheet. A system's subclass names its statistics model in `Meta`, and adds its possessions."""

    name = NameField(label=_("Name"), max_length=60)
    owner = forms.ModelChoiceField(
        Member.objects.none(), label=_("Played by"), required=False, empty_label="—"
    )
    revision = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        self.character = character
        initial = {"name": character.name, "owner": character.owner_id, "revision": character.revision}
        statistics = getattr(character, character.system, None)
        super().__init__(data, instance=statistics, initial=initial, label_suffix="")
        if character.is_monster:
            del self.fields["owner"]
        else:
            members = Member.objects.filter(Q(is_active=True) | Q(pk=character.owner_id))
            self.fields["owner"].queryset = members.order_by("username")  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        self.character.check_name(name)
        return name

    @property
    def is_stale(self) -> bool:
        """Whether saving would overwrite a change made since the form was opened."""
        outdated = self.character.pk and self.data.get("revision") != str(self.character.revision)
        # A double click sends what the sheet already says.
        return bool(outdated and set(self.changed_data) - {"revision"})

    def assist(self, request: str) -> dict[str, Any]:
        """New values for some fields, when one of the system's `assist` buttons is pressed."""
        return {}

    def retyped(self, changes: dict[str, Any]) -> "SheetForm":
        """An unsent form that holds what was typed in this one, with `changes`."""
        form = type(self)(self.character)
        form.initial = {field.name: field.value() for field in self} | changes
        return form

    @transaction.atomic
    def store(self) -> bool:
        """Save a valid form; False if someone else got there first."""
        character = self.character
        if character.pk and not character.lock(seen=character.revision):
            return False
        character.name, character.owner = self.cleaned_data["name"], self.cleaned_data.get("owner")
        character.save()
        self.instance.character = character
        self.save()
        self.store_possessions()
        return True

    def store_possessions(self) -> None:
        raise NotImplementedError

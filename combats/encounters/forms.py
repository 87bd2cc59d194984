"""Notes, saving an encounter, and starting a combat from one."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from rpgcombat.community.models import Member
from rpgcombat.community.names import NameField
from rpgcombat.community.prose import ProseField
from rpgcombat.community.searching import Picker
from rpgcombat.community.sorting import Folded

from ..forms.recruits import party_picker, warn_of_other_combats
from ..models import MAX_NAME, MAX_NOTES, Combat, Encounter
from ..models.encounters import MAX_TITLE
from ..services.notes import fingerprint


class NotesForm(forms.Form):
    notes = ProseField(label=_("Private notes"), max_length=MAX_NOTES, rows=10, required=False)
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: QueryDict | None, **stored: str) -> None:
        super().__init__(data, initial={**stored, "seen": fingerprint(*stored.values())}, label_suffix="")
        for field in self.fields.values():  # or Back could put an old text beside a new `seen`
            field.widget.attrs["autocomplete"] = "off"

    def catch_up(self, *stored: str) -> None:
        """Its user is being shown the newer texts, and may now replace them."""
        self.data = {**{name: self.data.get(name) for name in self.fields}, "seen": fingerprint(*stored)}


class DescriptionForm(NotesForm):
    field_order = ["name"]
    name = NameField(label=_("Name"), max_length=MAX_TITLE)


class SaveForm(forms.Form):
    name = NameField(label=_("Name"), max_length=MAX_TITLE)
    over = Picker(
        label=_("Save it as"),
        help_text=_("Replacing an encounter replaces its name, its fighters, its phases and its notes."),
        queryset=Encounter.objects.none(),
        required=False,
        empty_label=_("A new encounter"),
        error_messages={"invalid_choice": _("This encounter has been deleted, or is not one of yours.")},
    )

    def __init__(self, data: QueryDict | None, combat: Combat, member: Member) -> None:
        ruleset = combat.rulebook.ruleset
        own = member.encounters.order_by(Folded("name"), "pk")
        alike = own.filter(system=combat.system, version__ruleset=ruleset)
        self.source = alike.filter(pk=combat.encounter_id or 0).first()
        self.source_is_newer = bool(self.source and self.source.updated_at != combat.encounter_as_of)
        initial: dict[str, Any] = {"name": combat.title}
        if self.source and combat.draft:
            initial = {"name": self.source.name, "over": self.source}
        super().__init__(data, initial=initial, label_suffix="")
        field: Any = self.fields["over"]
        field.label_from_instance = lambda one: _("In place of “{name}”").format(name=one.name)
        field.queryset = alike
        if not alike.exists() and not self.data.get("over"):
            del self.fields["over"]


class StartForm(forms.Form):
    title = NameField(label=_("Title"), help_text=_("Players see it."), max_length=MAX_TITLE)
    party = party_picker(
        label=_("Characters"),
        help_text=_("You can also add them later."),
        required=False,
        error_messages={"invalid_choice": _("One of them can no longer join a combat. Check, then retry.")},
    )
    side = NameField(label=_("Their side"), max_length=MAX_NAME)

    def __init__(self, data: QueryDict | None, encounter: Encounter) -> None:
        initial = {"title": encounter.name, "side": encounter.party_side or _("Adventurers")}
        super().__init__(data, initial=initial, label_suffix="")
        book = encounter.rulebook
        sheets = Character.objects.filter(
            system=book.system, ruleset=book.ruleset, retired=False, approved=True, is_monster=False
        )
        field: Any = self.fields["party"]
        warn_of_other_combats(field)
        field.queryset = sheets.select_related("owner").order_by(Folded("name"))

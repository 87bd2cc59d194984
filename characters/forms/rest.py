"""Rest and cures between fights."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.models import Member
from rpgcombat.community.names import NameField

from ..models.character import Character
from ..search import in_order, seen_by


class RestForm(forms.Form):
    sheets = forms.MultipleChoiceField(
        label=_("Who rests"),
        error_messages={
            "required": _("Tick at least one sheet."),
            "invalid_choice": _("One of these sheets is no longer in play. Check the list, then try again."),
        },
    )
    health = forms.BooleanField(label=_("Restore all HP"), initial=True, required=False)
    reserves = forms.BooleanField(
        label=_("Restore all MP, energy or other gauges"), initial=True, required=False
    )
    cure = forms.BooleanField(label=_("Lift lasting effects and states"), required=False)
    note = NameField(label=_("Note for the history"), max_length=120, required=False)

    def __init__(self, member: Member, data: QueryDict | None, ticked: list[str]) -> None:
        in_play = in_order(seen_by(member).filter(is_monster=False, retired=False, approved=True))
        self.characters = {str(character.pk): character for character in in_play}
        initial = {"sheets": list(self.characters) if "all" in ticked else ticked}
        self.origin = self.characters.get(ticked[0]) if len(ticked) == 1 else None
        """The sheet whose page led here."""
        super().__init__(data, initial=initial, label_suffix="")
        self.fields["sheets"].choices = list(self.characters.items())  # type: ignore[attr-defined]

    def rows(self) -> list[tuple[Character, bool]]:
        """Those that are ticked come first: among hundreds, they would be out of sight."""
        ticked = set(self["sheets"].value() or ())
        rows = [(character, key in ticked) for key, character in self.characters.items()]
        return sorted(rows, key=lambda row: not row[1])

    def clean(self) -> None:
        if not any(self.cleaned_data.get(name) for name in ("health", "reserves", "cure")):
            self.add_error(None, _("Tick at least one thing that the rest brings."))

    def chosen(self) -> list[Character]:
        return [self.characters[key] for key in self.cleaned_data["sheets"]]

"""Rest and cures between fights."""

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.models import Member
from rpgcombat.community.names import NameField
from rpgcombat.community.searching import MultiPicker, Shortlist

from ..models.character import Character
from ..search import by_name_or_effect, in_order, seen_by


class _Resting(Shortlist[Character]):
    def find(self) -> QuerySet[Character]:
        return by_name_or_effect(self.offered, self.query)


class RestForm(forms.Form):
    sheets = MultiPicker(
        Character.objects.none(),
        label=_("Who rests"),
        required=False,
        error_messages={
            "invalid_choice": _("One of these sheets is no longer in play. Check the list, then try again."),
        },
    )
    everyone = forms.BooleanField(
        label=_("Everyone that the search finds, even those not shown"),
        help_text=_("With no search, that is every character in play."),
        required=False,
        # Back erases the search. If it left this box ticked, the whole forum would rest.
        widget=forms.CheckboxInput({"data-takes-found": "resting", "autocomplete": "off"}),
    )
    health = forms.BooleanField(label=_("Restore all HP"), initial=True, required=False)
    reserves = forms.BooleanField(
        label=_("Restore all MP, energy or other gauges"), initial=True, required=False
    )
    cure = forms.BooleanField(label=_("Lift lasting effects and states"), required=False)
    note = NameField(label=_("Note for the history"), max_length=120, required=False)

    def __init__(self, member: Member, data: QueryDict | None, ticked: list[str], query: str = "") -> None:
        """`ticked` has ids, or "all". `query` narrows a long list."""
        super().__init__(data, initial={"sheets": ticked, "everyone": "all" in ticked}, label_suffix="")
        self.in_play = seen_by(member).filter(is_monster=False, retired=False, approved=True)
        self.query = query
        self.is_searching = "search" in self.data
        """Without JavaScript, the form is sent to search. It is then drawn again, and grants nothing."""
        self.whole = _Resting(self.in_play)
        self.found = _Resting(self.in_play, query) if query.strip() else self.whole
        self.fields["sheets"].queryset = self.in_play  # type: ignore[attr-defined]

    def _among(self, keys: list[str]) -> QuerySet[Character]:
        return self.in_play.filter(pk__in=self.fields["sheets"].possible_keys(keys))  # type: ignore[attr-defined]

    @cached_property
    def origin(self) -> Character | None:
        """The sheet whose page led here."""
        ticked = self.initial["sheets"]
        return self._among(ticked).first() if len(ticked) == 1 else None

    def rows(self) -> list[tuple[Character, bool]]:
        """Those that are ticked come first: among dozens, they would be out of sight."""
        ticked = set(self._among(self["sheets"].value()).values_list("pk", flat=True))
        if self.whole.is_long or self.is_searching:
            shown = self.in_play.filter(pk__in=ticked | {one.pk for one in self.found.rows})
        else:
            shown = self.in_play
        all_ticked = not self.whole.is_long and self["everyone"].value()
        rows = [(one, all_ticked or one.pk in ticked) for one in in_order(shown)]
        return sorted(rows, key=lambda row: not row[1])

    def found_rows(self) -> list[tuple[Character, bool]]:
        """For the answer to a search."""
        return [
            (one, False) for one in in_order(self.in_play.filter(pk__in=[one.pk for one in self.found.rows]))
        ]

    def clean(self) -> None:
        if self.is_searching:
            return
        if "sheets" in self.cleaned_data and not self.chosen():
            self.add_error("sheets", _("Tick at least one sheet."))
        if not any(self.cleaned_data.get(name) for name in ("health", "reserves", "cure")):
            self.add_error(None, _("Tick at least one thing that the rest brings."))

    def chosen(self) -> list[Character]:
        found = self.found.found if self.cleaned_data["everyone"] else ()
        return list({*self.cleaned_data["sheets"], *found})

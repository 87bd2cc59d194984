"""Creating a combat, and its settings."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from equipment.rulebooks import Rulebook, offered_rulebooks
from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.models import Forum, Member
from rpgcombat.community.names import NameField
from rpgcombat.community.numbers import NumberField
from rpgcombat.community.searching import FEW, MultiPicker, Picker
from rpgcombat.rules import codec

from ..access import referees_for
from ..models import Absence, Combat, Kind, Pace
from ..services.creating import MAX_DAYS_A_ROUND, UNTIL_THE_END
from ..systems.registry import presenter_for


class _CombatForm(forms.Form):
    title = NameField(label=_("Title"), max_length=120)
    topic_url = forms.URLField(
        label=_("Address of the forum topic (optional)"),
        max_length=500,
        required=False,
        assume_scheme="https",
    )
    flashback = forms.BooleanField(label=_("A flashback: it will change no sheet"), required=False)
    pace = forms.ChoiceField(
        label=_("Pace"),
        help_text=_("With the last two, the site plays by itself, for your fighters too. You can pause it."),
        choices=Pace.choices,
        initial=Pace.GM,
        widget=forms.RadioSelect,
        required=False,
    )
    absence = forms.ChoiceField(
        label=_("Absent players"),
        help_text=_("What a player's fighter does if nothing is declared for it."),
        choices=Absence.choices,
        initial=Absence.WAIT,
        required=False,
    )
    days_a_round = NumberField(
        label=_("Days to play"),
        help_text=_("The deadline is the end of the last day. If you resolve yourself, it is only shown."),
        initial=Combat._meta.get_field("days_a_round").default,
        min_value=1,
        max_value=MAX_DAYS_A_ROUND,
    )

    def __init__(self, data: QueryDict | None, initial: dict[str, object] | None = None) -> None:
        super().__init__(data, label_suffix="", initial=initial)

    def _given(self, names: Iterable[str]) -> dict[str, Any]:
        """A page of an earlier release sends no pace, which then stays as it is."""
        optional = ("pace", "absence", "days_a_round")
        values = {name: self.cleaned_data[name] for name in names}
        return {name: value for name, value in values.items() if value or name not in optional}


class NewCombatForm(_CombatForm):
    """Offers the forum's systems, and does not ask if there is only one."""

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        self.systems = offered_rulebooks(Forum.current())
        # Staff may have unticked the system that was chosen on this page.
        settled = len(self.systems) == 1 and (data is None or data.get("system") in self.systems)
        self.fields["system"] = forms.ChoiceField(
            error_messages={"invalid_choice": _("This forum does not use that rule system.")},
            label=_("Rule system"),
            choices=[
                (key, f"{book.name} · {presenter_for(book.system).tagline}")
                for key, book in self.systems.items()
            ],
            initial=next(iter(self.systems), None),
            widget=forms.HiddenInput if settled else forms.RadioSelect({"data-switch": "system"}),
        )
        self.fields["days_a_round"].required = False
        self.order_fields(["title", "topic_url", "flashback", "system"])

    def settings(self) -> dict[str, Any]:
        return self._given(self.fields)


def options_form(rulebook: Rulebook, data: QueryDict | None = None) -> forms.Form:
    """Starts from the forum's house rules."""
    initial = codec.dump(Forum.current().default_options(rulebook.key))
    form = presenter_for(rulebook.system).options_form
    return form(data, prefix=rulebook.key, initial=initial, label_suffix="")


class SettingsForm(_CombatForm):
    hold_back = forms.BooleanField(
        label=_("Hold results back until I publish them"),
        help_text=_("Players' pages and the log stay as they are, so that they do not spoil your post."),
        required=False,
    )
    co_gms = MultiPicker(
        Member.objects.none(), search_in=["username"], whole=FEW, label=_("Co-GMs"), required=False
    )
    gm = Picker(
        label=_("Hand the combat to"),
        help_text=_("You stay on as a co-GM, which either of you can change later."),
        queryset=Member.objects.none(),
        search_in=["username"],
        whole=FEW,
        required=False,
        empty_label="—",
    )

    def __init__(self, data: QueryDict | None, combat: Combat, member: Member) -> None:
        initial = {name: getattr(combat, name) for name in self.base_fields}
        super().__init__(data, initial=initial | {"co_gms": list(combat.co_gms.all()), "gm": None})
        self.combat = combat
        others = referees_for(combat).exclude(pk=combat.gm_id or 0)
        has_others = others.exists()
        for name in ("co_gms", "gm"):
            self.fields[name].queryset = others  # type: ignore[attr-defined]
            if not has_others or (name == "gm" and member != combat.gm):
                del self.fields[name]
        if combat.kind != Kind.RUN:  # its players agreed on the stakes
            del self.fields["flashback"]
        for name in UNTIL_THE_END if combat.ended_at else ():
            self.fields.pop(name, None)
        keep_newer_work(self)

    def settings(self) -> dict[str, Any]:
        """Only what was changed here, so as not to put back what a co-GM changed meanwhile."""
        settings = self._given(self.changed_data)
        if heir := settings.pop("gm", None):
            settings |= {"gm": heir, "co_gms": [*self.cleaned_data["co_gms"], self.combat.gm]}
        return settings


class DuplicateForm(forms.Form):
    title = NameField(label=_("Title"), max_length=120)
    characters = forms.BooleanField(label=_("With the same characters too"), required=False)

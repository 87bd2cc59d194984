"""Creating a combat, and its settings."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from equipment.rulebooks import Rulebook, offered_rulebooks
from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.models import Forum, Member
from rpgcombat.community.names import NameField
from rpgcombat.community.numbers import NumberField
from rpgcombat.rules import codec

from ..access import referees_for
from ..models import Combat
from ..services.creating import MAX_DAYS_A_ROUND, UNTIL_THE_END
from ..systems.registry import presenter_for


class _TitleForm(forms.Form):
    title = NameField(label=_("Title"), max_length=120)
    topic_url = forms.URLField(
        label=_("Address of the forum topic (optional)"),
        max_length=500,
        required=False,
        assume_scheme="https",
    )

    flashback = forms.BooleanField(label=_("A flashback: it will change no sheet"), required=False)

    def __init__(self, data: QueryDict | None, initial: dict[str, object] | None = None) -> None:
        super().__init__(data, label_suffix="", initial=initial)


class NewCombatForm(_TitleForm):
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


def options_form(rulebook: Rulebook, data: QueryDict | None = None) -> forms.Form:
    """Starts from the forum's house rules."""
    initial = codec.dump(Forum.current().default_options(rulebook.key))
    form = presenter_for(rulebook.system).options_form
    return form(data, prefix=rulebook.key, initial=initial, label_suffix="")


class SettingsForm(_TitleForm):
    days_a_round = NumberField(
        label=_("Days to play a round"),
        help_text=_("Gives the deadline in reminders. Nothing happens by itself when it passes."),
        min_value=1,
        max_value=MAX_DAYS_A_ROUND,
    )
    hold_back = forms.BooleanField(
        label=_("Hold results back until I publish them"),
        help_text=_("Players' pages and the log stay as they are, so that they do not spoil your post."),
        required=False,
    )
    co_gms = forms.ModelMultipleChoiceField(
        label=_("Co-GMs"), queryset=Member.objects.none(), required=False, widget=forms.CheckboxSelectMultiple
    )
    gm = forms.ModelChoiceField(
        label=_("Hand the combat to"),
        help_text=_("You stay on as a co-GM, which either of you can change later."),
        queryset=Member.objects.none(),
        required=False,
        empty_label="—",
    )

    def __init__(self, data: QueryDict | None, combat: Combat, member: Member) -> None:
        initial = {name: getattr(combat, name) for name in self.base_fields}
        super().__init__(data, initial=initial | {"co_gms": list(combat.co_gms.all()), "gm": None})
        self.combat = combat
        others = referees_for(combat).exclude(pk=combat.gm_id or 0)
        for name in ("co_gms", "gm"):
            self.fields[name].queryset = others  # type: ignore[attr-defined]
            if not others or (name == "gm" and member != combat.gm):
                del self.fields[name]
        if combat.ended_at:
            for name in UNTIL_THE_END:
                del self.fields[name]
        keep_newer_work(self)

    def settings(self) -> dict[str, Any]:
        """Only what was changed here, so as not to put back what a co-GM changed meanwhile."""
        settings = {name: self.cleaned_data[name] for name in self.changed_data}
        if heir := settings.pop("gm", None):
            settings |= {"gm": heir, "co_gms": [*self.cleaned_data["co_gms"], self.combat.gm]}
        return settings


class DuplicateForm(forms.Form):
    title = NameField(label=_("Title"), max_length=120)
    characters = forms.BooleanField(label=_("With the same characters too"), required=False)

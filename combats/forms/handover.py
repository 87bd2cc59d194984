"""Staff give a member's running combats to another GM."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.models import Member

from ..access import possible_gms
from ..models import Combat


class _CombatsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, combat: Combat) -> str:
        """With its co-GMs, who are the likeliest heirs."""
        if names := ", ".join(member.username for member in combat.co_gms.all()):
            return _("{title} (with {names})").format(title=combat.title, names=names)
        return combat.title


class HandoverForm(forms.Form):
    combats = _CombatsField(
        label=_("Combats"),
        queryset=Combat.objects.none(),
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": _("Tick at least one combat."),
            "invalid_choice": _(
                "One of these combats has since ended or changed hands, so nothing was done."
            ),
        },
    )
    heir = forms.ModelChoiceField(
        label=_("New game master"),
        queryset=Member.objects.none(),
        empty_label="—",
        error_messages=dict.fromkeys(
            ["required", "invalid_choice"], _("Only a game master can run a combat.")
        ),
    )

    def __init__(self, member: Member, staff: Member, data: QueryDict | None = None) -> None:
        running = Combat.objects.filter(gm=member, ended_at=None, draft=False).neutral_for(staff)
        self.running = running.prefetch_related("co_gms")
        super().__init__(data, label_suffix="", initial={"combats": list(self.running)})
        self.fields["combats"].queryset = self.running  # type: ignore[attr-defined]
        self.fields["heir"].queryset = possible_gms().exclude(pk=member.pk)  # type: ignore[attr-defined]

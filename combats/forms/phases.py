"""A phase of a combat under way."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from characters.forms.phases import PhaseForm
from rpgcombat.community.merging import keep_newer_work

from ..audiences.scene import Scene
from ..models import CombatPhase, Seat


class CombatPhaseForm(PhaseForm):
    fighter = forms.TypedChoiceField(label=_("Whose phase"), coerce=int, empty_value=None, required=False)
    calls = forms.TypedMultipleChoiceField(
        label=_("It brings in, from the reserve"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": _("That fighter is no longer in reserve.")},
    )

    def __init__(self, data: QueryDict | None, scene: Scene, phase: CombatPhase | None) -> None:
        super().__init__(data, scene.combat.rulebook, phase, scene.combat.version)
        history = scene.history
        waiting = {seat: seat.reserve_name for seat in history.reserves(scene.state) if not seat.for_player}
        names = {history.seat(one): one.name for one in scene.state.present()}
        names |= {seat: gettext("{name} (in reserve)").format(name=name) for seat, name in waiting.items()}
        self.seats = {seat.pk: seat for seat in names}
        own_first = sorted(names, key=lambda seat: seat.for_player)
        whose = [*((seat.pk, names[seat]) for seat in own_first), ("", gettext("Nobody's: the whole fight"))]
        self.fields["fighter"].choices = whose  # type: ignore[attr-defined]
        self.fields["calls"].choices = [(seat.pk, name) for seat, name in waiting.items()]  # type: ignore[attr-defined]
        if not waiting:
            self.fields["calls"].help_text = _(
                "Nobody is in reserve. To put monsters there, press “Add”, beside “Fighters”."
            )
        self.initial["fighter"] = (phase.seat_id or "") if phase else whose[0][0]
        self.initial["calls"] = [seat.pk for seat in phase.calls.all()] if phase else []
        self.has_begun = bool(phase and phase.pk in scene.state.fired)
        if phase:
            keep_newer_work(self, [("when", "percent", "round")])

    def seat(self) -> Seat | None:
        return self.seats.get(self.cleaned_data.get("fighter", 0))

    def called(self) -> list[Seat]:
        return [self.seats[pk] for pk in self.cleaned_data.get("calls", ())]

    def has_fighter(self) -> bool:
        return self.seat() is not None or "fighter" in self.errors

    def calls_anyone(self) -> bool:
        return bool(self.called())

    def clean(self) -> None:
        if self.has_begun:
            self.errors.clear()  # those whom it called have left the reserve
            raise forms.ValidationError(gettext("That phase has already begun."))
        seat = self.seat()
        if seat and seat.for_player and self.cleaned_data.get("becomes"):
            self.add_error("becomes", gettext("A player's fighter cannot turn into a monster."))
        if seat in self.called():
            self.add_error("calls", gettext("A fighter cannot bring itself in."))
        super().clean()

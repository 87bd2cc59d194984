"""The checks of a `FixedFigures`, and its form in the admin."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from equipment.staff_admin import ForStaff

from ..models.character import Character
from ..models.figures import MortalFigures


class FiguresForm(forms.ModelForm):  # type: ignore[type-arg]
    """The columns of a `FixedFigures`: on the site, in the admin and in an import."""

    def clean(self) -> None:
        super().clean()
        typed = self.cleaned_data
        for gauge, maximum in self.instance.GAUGES.items():
            if gauge in typed and maximum in typed and typed[gauge] > typed[maximum]:
                self.add_error(
                    gauge, _("This is above the maximum, {maximum}.").format(maximum=typed[maximum])
                )
        mortal = isinstance(self.instance, MortalFigures)
        if mortal and typed.get("dead") and typed.get("hp") and "hp" in self.changed_data:
            self.add_error("hp", _("The dead have no HP. Untick death, or put 0."))
        for names, message in self.instance.clashes(vars(self.instance) | typed):
            shown = [name for name in names if name in self.fields]
            if shown and all(name in typed for name in shown):
                self.add_error(shown[0], message)


class FiguresInline(ForStaff, admin.StackedInline):  # type: ignore[type-arg]
    """Without the possessions, which are edited as a whole in the site's form."""

    form = FiguresForm
    after_gauges: tuple[str, ...] = ()

    def get_fields(self, request: HttpRequest, obj: Character | None = None) -> Any:
        gauges = self.model.GAUGES
        if obj and obj.is_monster:
            others = (name for name in self.after_gauges if name not in self.model.not_for_monsters())
            return ["level", *gauges.values(), *others]
        return ["level", *gauges.items(), *self.after_gauges]

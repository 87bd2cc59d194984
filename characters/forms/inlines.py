"""A sheet's figures in the admin. Its possessions are edited as a whole, in the site's form."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from equipment.staff_admin import ForStaff

from ..models.figures import FiguresForm


class FiguresInline(ForStaff, admin.StackedInline):  # type: ignore[type-arg]
    form = FiguresForm
    after_gauges: tuple[str, ...] = ()

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        gauges = self.model.GAUGES
        if obj.is_monster:
            return ["level", *gauges.values(), *(name for name in self.after_gauges if name != "dead")]
        return ["level", *gauges.items(), *self.after_gauges]

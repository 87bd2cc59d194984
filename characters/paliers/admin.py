"""A Paliers sheet's figures in the admin. Its equipment is checked as a whole, in the site's form."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from equipment.staff_admin import ForStaff

from .gauges import GaugesForm
from .models import PaliersSheet


class FiguresInline(ForStaff, admin.StackedInline):  # type: ignore[type-arg]
    model = PaliersSheet
    form = GaugesForm

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        gauges = ["max_hp", "max_mp"] if obj.is_monster else [("hp", "max_hp"), ("mp", "max_mp")]
        return ["level", *gauges, "effects", "immune"]

"""Each list of a ruleset's catalogue, as a kind of row that a GM can make."""

from typing import Any

from django.db.models import QuerySet

from ..inventables import Fieldset, Inventable
from . import editing
from .row_form import RowForm, form_for
from .rows import CustomRow, RowList


class ListInventable(Inventable):
    def __init__(self, rows: RowList) -> None:
        super().__init__(CustomRow)
        self.list, self.key, self.label, self.formula_names = rows, rows.id, rows.listed.label, rows.names

    def rows(self) -> QuerySet[CustomRow]:
        return self.list.rows()

    def fieldsets(self) -> list[Fieldset]:
        return [(None, ["name", *self.form_class().declared_fields]), (None, ["description", "secret"])]

    def form_class(self) -> type[RowForm]:
        return form_for(self.list)

    def lock(self) -> None:
        editing.wait_for(self.list.ruleset)

    def store(self, form: Any) -> None:
        editing.free_names(self.list, [form.edit()])
        editing.store(self.list, form.edit())

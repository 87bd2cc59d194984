"""JSON kept as text. PostgreSQL's `jsonb` would reorder keys, and with them a fighter's spells."""

from typing import Any

import msgspec
from django.db import models


class JSONText(models.Field):
    """Holds a list or a dict, which no query looks into."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str, expression: Any, connection: Any) -> Any:
        return msgspec.json.decode(value)

    def to_python(self, value: Any) -> Any:
        return msgspec.json.decode(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str:
        return msgspec.json.encode(value).decode()

    def value_to_string(self, obj: models.Model) -> str:
        return self.get_prep_value(self.value_from_object(obj))

"""JSON kept as text, so that it reads the same on SQLite and PostgreSQL.

Django's `JSONField` is `jsonb` on PostgreSQL, which refuses NUL and reorders keys, such as those of spells.
"""

import msgspec
from django.db import models


class JSONText(models.Field):
    """Holds a list or a dict, which no query looks into."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, expression: object, connection: object) -> object:
        return self.to_python(value)

    def to_python(self, value: object) -> object:
        return msgspec.json.decode(value) if isinstance(value, str) else value

    def get_prep_value(self, value: object) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def value_to_string(self, obj: models.Model) -> str:
        return msgspec.json.encode(self.value_from_object(obj)).decode()

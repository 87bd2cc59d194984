"""After a test that commits, puts back the rows that the database had at the start.

Django would truncate every table, then have the catalogue, the bestiary and the permissions built again.
Their ids would be new each time, so nothing that is `@replayed` could be used twice.
"""

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction

from tests.replaying import continue_ids, insert, rows_of


class Snapshot:
    def __init__(self):
        self.rows = {table: rows_of(table) for table in connection.introspection.django_table_names()}

    def rewind(self):
        with transaction.atomic(), connection.cursor() as cursor:
            for table, rows in self.rows.items():
                if rows_of(table) != rows:
                    cursor.execute(f"DELETE FROM {table}")
                    insert(table, list(rows))
        continue_ids(*apps.get_models(include_auto_created=True))
        ContentType.objects.clear_cache()

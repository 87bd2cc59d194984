from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def store_deadlines(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Each keeps its day, and moves to the end of it."""
    forum = apps.get_model("community", "Forum").objects.first()
    zone = ZoneInfo(forum.time_zone if forum else "Europe/Paris")
    combats = apps.get_model("combats", "Combat").objects
    for pk, began, days in list(combats.values_list("pk", "round_began_at", "days_a_round")):
        day = (began + timedelta(days)).astimezone(zone).date()
        combats.filter(pk=pk).update(
            waiting_since=began, deadline=datetime.combine(day, time(23, 59, 59), zone)
        )


class Migration(migrations.Migration):
    dependencies = [("combats", "0007_paces"), ("community", "0001_initial")]

    operations = [migrations.RunPython(store_deadlines, migrations.RunPython.noop)]

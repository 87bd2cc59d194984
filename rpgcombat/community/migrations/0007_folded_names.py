from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

import rpgcombat.community.names
from rpgcombat.community.names import fold


def fold_names(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    members = apps.get_model("community", "Member").objects.using(schema_editor.connection.alias)
    for pk, name in list(members.exclude(forum_name="").values_list("pk", "forum_name")):
        members.filter(pk=pk).update(folded_forum_name=fold(name))


class Migration(migrations.Migration):
    dependencies = [
        ("community", "0006_look"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="folded_forum_name",
            field=rpgcombat.community.names.FoldedColumn(of="forum_name"),
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
    ]

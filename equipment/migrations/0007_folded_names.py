from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

import rpgcombat.community.names
from rpgcombat.community.names import fold


def fold_names(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for model in apps.get_models():
        if model._meta.app_label == "equipment" and hasattr(model, "folded_name") and not model._meta.proxy:
            rows = model.objects.using(schema_editor.connection.alias)  # type: ignore[attr-defined]
            folded = [model(pk=pk, folded_name=fold(name)) for pk, name in rows.values_list("pk", "name")]
            rows.bulk_update(folded, ["folded_name"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [
        ("equipment", "0006_elements"),
    ]

    operations = [
        migrations.AddField(
            model_name="customrow",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="kiukuniitem",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="kiukuniskill",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="kiukunispell",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="memtisfamily",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="memtisitem",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="memtisspell",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="memtisstate",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="paliersitem",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="paliersschool",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.AddField(
            model_name="paliersspell",
            name="folded_name",
            field=rpgcombat.community.names.FoldedColumn(of="name"),
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
    ]

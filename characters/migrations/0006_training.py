from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0005_rulesets"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="open_for_training",
            field=models.BooleanField(default=False, editable=False, verbose_name="open for training"),
        ),
    ]

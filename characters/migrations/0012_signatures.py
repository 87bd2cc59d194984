import django.db.models.deletion
from django.db import migrations, models

import characters.models.signature


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0011_styled_phases"),
    ]

    operations = [
        migrations.CreateModel(
            name="Signature",
            fields=[
                (
                    "character",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="signature",
                        serialize=False,
                        to="characters.character",
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=characters.models.signature.new_token, max_length=32, unique=True
                    ),
                ),
            ],
        ),
    ]

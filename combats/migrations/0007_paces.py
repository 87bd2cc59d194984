import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import combats.models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0006_training"),
        ("combats", "0006_rulesets"),
        ("equipment", "0004_rulesets"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PlayerLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=combats.models.new_token, max_length=32, unique=True),
                ),
            ],
        ),
        migrations.AddField(
            model_name="combat",
            name="absence",
            field=models.CharField(
                choices=[
                    ("wait", "Wait"),
                    ("repeat", "Repeat the last action"),
                    ("tactics", "Follow the proposed tactics"),
                ],
                default="wait",
                editable=False,
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="combat",
            name="awaits_approval",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="combat",
            name="deadline",
            field=models.DateTimeField(default=django.utils.timezone.now, editable=False),
        ),
        migrations.AddField(
            model_name="combat",
            name="gm_called_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="combat",
            name="kind",
            field=models.CharField(
                choices=[("run", "Run by a GM"), ("duel", "Duel"), ("training", "Training")],
                default="run",
                editable=False,
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="combat",
            name="on_the_clock",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="combat",
            name="pace",
            field=models.CharField(
                choices=[
                    ("gm", "The GM resolves each round"),
                    ("declared", "Once everyone has declared, or at the deadline"),
                    ("turns", "Turn by turn: each action is played when its turn comes"),
                ],
                default="gm",
                editable=False,
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="combat",
            name="pause",
            field=models.CharField(
                blank=True, choices=[("gm", "By Gm"), ("silence", "Silence")], editable=False, max_length=10
            ),
        ),
        migrations.AddField(
            model_name="combat",
            name="silent_rounds",
            field=models.PositiveSmallIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="combat",
            name="waiting_since",
            field=models.DateTimeField(default=django.utils.timezone.now, editable=False),
        ),
        migrations.AddField(
            model_name="declaration",
            name="unfinished",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="absence",
            field=models.CharField(
                blank=True,
                choices=[
                    ("wait", "Wait"),
                    ("repeat", "Repeat the last action"),
                    ("tactics", "Follow the proposed tactics"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="combat",
            name="gm",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="combats",
                to=settings.AUTH_USER_MODEL,
                verbose_name="game master",
            ),
        ),
        migrations.AlterField(
            model_name="declaration",
            name="source",
            field=models.CharField(
                choices=[
                    ("player", "Player"),
                    ("gm", "Gm"),
                    ("post", "Post"),
                    ("proposed", "Proposed"),
                    ("wait", "Wait"),
                    ("repeat", "Repeat"),
                    ("tactics", "Tactics"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="combat",
            index=models.Index(
                condition=models.Q(("ended_at", None)), fields=["deadline"], name="running_by_deadline"
            ),
        ),
        migrations.AddField(
            model_name="playerlink",
            name="character",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="player_link",
                to="characters.character",
            ),
        ),
    ]

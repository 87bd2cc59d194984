import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import combats.models.combat


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0006_training"),
        ("combats", "0008_deadlines"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="stance_revision",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="CallForGM",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=300)),
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="combats.seat"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=combats.models.combat.new_token, max_length=32, unique=True),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("accepted", "Accepted"),
                            ("declined", "Declined"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("title", models.CharField(max_length=120)),
                (
                    "pace",
                    models.CharField(
                        choices=[
                            ("gm", "The GM resolves each round"),
                            ("declared", "Once everyone has declared, or at the deadline"),
                            ("turns", "Turn by turn: each action is played when its turn comes"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "absence",
                    models.CharField(
                        choices=[
                            ("wait", "Wait"),
                            ("repeat", "Repeat the last action"),
                            ("tactics", "Follow the proposed tactics"),
                        ],
                        max_length=10,
                    ),
                ),
                ("days_a_round", models.PositiveSmallIntegerField()),
                ("ends_at", models.PositiveSmallIntegerField()),
                ("real_stakes", models.BooleanField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="challenges",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "combat",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="challenge",
                        to="combats.combat",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Destination",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "service",
                    models.CharField(choices=[("discord", "Discord"), ("push", "Push")], max_length=10),
                ),
                ("address", models.TextField()),
                ("site", models.TextField()),
                (
                    "cookie",
                    models.CharField(default=combats.models.combat.new_token, max_length=32, unique=True),
                ),
                ("public_key", models.CharField(blank=True, max_length=100)),
                ("auth_secret", models.CharField(blank=True, max_length=30)),
                ("language", models.CharField(blank=True, max_length=10)),
                ("free_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lease", models.CharField(blank=True, max_length=32)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "failure",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("not_allowed", "Not Allowed"),
                            ("unreachable", "Unreachable"),
                            ("timeout", "Timeout"),
                            ("redirect", "Redirect"),
                            ("too_fast", "Too Fast"),
                            ("rejected", "Rejected"),
                            ("trouble", "Trouble"),
                            ("gone", "Gone"),
                        ],
                        max_length=20,
                    ),
                ),
                ("failure_status", models.PositiveSmallIntegerField(null=True)),
                ("failed_at", models.DateTimeField(null=True)),
                ("delivered_at", models.DateTimeField(null=True)),
                (
                    "combat",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="webhook",
                        to="combats.combat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Contact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("proof", models.CharField(max_length=64)),
                ("discord_id", models.CharField(blank=True, max_length=20)),
                (
                    "link",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="combats.playerlink",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="combats.seat",
                    ),
                ),
                (
                    "browser",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="contacts",
                        to="combats.destination",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Duellist",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("is_challenger", models.BooleanField()),
                ("accepted", models.BooleanField(null=True)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="duellists",
                        to="combats.challenge",
                    ),
                ),
                (
                    "character",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="duellists",
                        to="characters.character",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=120)),
                ("raised_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("done", models.BooleanField(default=False)),
                (
                    "challenge",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="combats.challenge",
                    ),
                ),
                (
                    "combat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="combats.combat",
                    ),
                ),
                (
                    "destination",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="combats.destination",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StakesDecision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("approved", models.BooleanField()),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "combat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stakes_decision",
                        to="combats.combat",
                    ),
                ),
                (
                    "gm",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="destination",
            constraint=models.UniqueConstraint(
                condition=models.Q(("combat", None), ("service", "discord")),
                fields=("service",),
                name="one_forum_webhook",
            ),
        ),
        migrations.AddConstraint(
            model_name="destination",
            constraint=models.UniqueConstraint(
                condition=models.Q(("service", "push")), fields=("address",), name="one_row_a_browser"
            ),
        ),
        migrations.AddConstraint(
            model_name="duellist",
            constraint=models.UniqueConstraint(
                fields=("challenge", "character"), name="one_place_a_duellist"
            ),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(
                condition=models.Q(("done", False)), fields=["destination"], name="notices_to_send"
            ),
        ),
        migrations.AddConstraint(
            model_name="notice",
            constraint=models.UniqueConstraint(fields=("destination", "key"), name="one_notice_a_key"),
        ),
    ]

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import rpgcombat.community.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                ("username", models.CharField(max_length=60, unique=True, verbose_name="pseudonym")),
                ("folded_name", models.TextField(editable=False, unique=True)),
                ("is_gm", models.BooleanField(default=False, verbose_name="game master")),
                ("is_staff", models.BooleanField(default=False)),
                ("is_active", models.BooleanField(default=True, verbose_name="may sign in")),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "member",
                "verbose_name_plural": "members",
                "ordering": ["folded_name"],
            },
        ),
        migrations.CreateModel(
            name="Forum",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default="rpgcombat", max_length=80, verbose_name="name")),
                (
                    "language",
                    models.CharField(
                        choices=rpgcombat.community.models.languages,
                        default="fr",
                        help_text="For the text posted on the forum. Everyone chooses their own language for these pages.",
                        max_length=10,
                        verbose_name="language of the forum",
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        choices=rpgcombat.community.models.time_zones,
                        default="Europe/Paris",
                        max_length=64,
                        verbose_name="time zone",
                    ),
                ),
                (
                    "post_format",
                    models.CharField(
                        choices=[
                            ("bbcode", "BBCode"),
                            ("forumactif", "BBCode (Forumactif)"),
                            ("markdown", "Markdown"),
                        ],
                        default="bbcode",
                        max_length=20,
                        verbose_name="format of posts",
                    ),
                ),
                (
                    "post_limit",
                    models.PositiveIntegerField(
                        default=60000,
                        validators=[
                            django.core.validators.MinValueValidator(500),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="longest post, in characters",
                    ),
                ),
                ("rule_options", models.JSONField(blank=True, default=dict)),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_forum")],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("first_account", "First Account"),
                            ("invitation", "Invitation"),
                            ("password", "Password"),
                            ("sign_in", "Sign In"),
                        ],
                        max_length=20,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[("player", "Player"), ("gm", "Game master"), ("staff", "Staff")],
                        max_length=20,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=80)),
                ("expires_at", models.DateTimeField()),
                ("spent_at", models.DateTimeField(null=True)),
                (
                    "made_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links_made",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]

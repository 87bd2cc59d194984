import zoneinfo
from functools import cache
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rpgcombat.columns import JSONText
from rpgcombat.rules import codec
from rpgcombat.rules.registry import SYSTEM_NAMES, system_named
from rpgcombat.rules.state import Options

from . import names, staff_group

MAX_PSEUDONYM = 60


class Role(models.TextChoices):
    PLAYER = "player", pgettext_lazy("role", "Player")
    GM = "gm", pgettext_lazy("role", "Game master")
    STAFF = "staff", pgettext_lazy("role", "Staff")


class Members(BaseUserManager["Member"]):
    def get_by_natural_key(self, username: str | None) -> "Member":
        return self.get(folded_name=names.fold(username or ""))

    def create_user(self, username: str, password: str | None = None, **fields: object) -> "Member":
        member = self.model(username=username, **fields)
        member.set_password(password)
        member.save()
        return member

    def create_superuser(self, username: str, password: str | None = None, **fields: object) -> "Member":
        return self.create_user(username, password, is_staff=True, is_superuser=True, **fields)

    def staff(self) -> "models.QuerySet[Member]":
        return self.filter(is_staff=True, is_active=True)


class Member(AbstractBaseUser, PermissionsMixin):
    username = models.CharField(_("pseudonym"), max_length=MAX_PSEUDONYM, unique=True)
    forum_name = models.CharField(_("name on the forum"), max_length=MAX_PSEUDONYM, blank=True)
    """Empty if it is the pseudonym."""
    folded_forum_name = names.FoldedColumn(of="forum_name")
    folded_name = models.TextField(unique=True, editable=False)
    is_gm = models.BooleanField(_("game master"), default=False)
    is_staff = models.BooleanField(default=False)
    is_active = models.BooleanField(_("may sign in"), default=True)
    date_joined = models.DateTimeField(default=timezone.now, editable=False)

    objects: ClassVar[Members] = Members()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["folded_name"]
        verbose_name = _("member")
        verbose_name_plural = _("members")

    def save(self, **kwargs: Any) -> None:
        self.username = names.tidy(self.username)
        self.folded_name = names.fold(self.username)
        changed = kwargs.get("update_fields")
        if changed:
            folded = {"username": "folded_name", "forum_name": "folded_forum_name"}
            kwargs["update_fields"] = {*changed, *(folded[name] for name in changed if name in folded)}
        super().save(**kwargs)
        if changed is None or "is_staff" in changed:
            (self.groups.add if self.is_staff else self.groups.remove)(staff_group.group())

    def clean(self) -> None:
        folded = names.fold(self.username)
        if self.username and not folded.strip():
            raise ValidationError({"username": _("A pseudonym needs at least one letter.")})
        if Member.objects.filter(folded_name=folded).exclude(pk=self.pk).exists():
            taken = _("This pseudonym is taken. Capitals and accents make no difference.")
            raise ValidationError({"username": taken})

    @property
    def may_run_combats(self) -> bool:
        return self.is_gm or self.is_staff

    @property
    def role(self) -> Role:
        return Role.STAFF if self.is_staff else Role.GM if self.is_gm else Role.PLAYER

    @role.setter
    def role(self, role: Role) -> None:
        self.is_staff = role == Role.STAFF
        self.is_gm = role != Role.PLAYER

    def is_still_staff(self) -> bool:
        """Asks the database, since the role may have been withdrawn after this member was read."""
        return Member.objects.staff().filter(pk=self.pk).exists()

    def may_manage(self, other: "Member") -> bool:
        """Whoever can reset a superuser's password can become one."""
        return self.is_active and self.is_staff and (self.is_superuser or not other.is_superuser)


class Link(models.Model):
    """A link that works once. Only its hash is kept, so a copy of the database opens no account."""

    class Purpose(models.TextChoices):
        FIRST_ACCOUNT = "first_account"
        INVITATION = "invitation"
        PASSWORD = "password"
        SIGN_IN = "sign_in"

    purpose = models.CharField(max_length=20, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="links")
    role = models.CharField(max_length=20, choices=Role, blank=True)
    note = models.CharField(max_length=80, blank=True)
    made_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="links_made")
    expires_at = models.DateTimeField()
    spent_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.purpose} {self.pk}"


class AnsweredRequest(models.Model):
    """What `repeats.answer_once` keeps of a POST."""

    digest = models.CharField(max_length=64, primary_key=True)
    answer = models.TextField()
    """It may hold a link or a session, so it is encrypted. Only the request itself gives the key."""
    received_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.digest


def languages() -> list[tuple[str, str]]:
    return list(settings.LANGUAGES)


@cache
def time_zones() -> list[tuple[str, str]]:
    places = (zone for zone in zoneinfo.available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *sorted(places)]]


def system_labels() -> dict[str, str]:
    """In the reader's language. Only staff's choice of systems speaks of rulesets as a whole."""
    own = gettext("Our own system")
    return {key: own if system_named(key).plays_rulesets else name for key, name in SYSTEM_NAMES.items()}


def every_system() -> list[str]:
    """All that can be played without writing any rules."""
    return [key for key in SYSTEM_NAMES if not system_named(key).plays_rulesets]


class Forum(models.Model):
    """The settings that staff choose. There is one row: read it with `Forum.current()`."""

    class PostFormat(models.TextChoices):
        BBCODE = "bbcode", "BBCode"
        FORUMACTIF = "forumactif", "BBCode (Forumactif)"
        MARKDOWN = "markdown", "Markdown"
        HTML = "html", "HTML"

    class Scheme(models.TextChoices):
        DEVICE = "device", pgettext_lazy("scheme", "As the device")
        LIGHT = "light", pgettext_lazy("scheme", "Light")
        DARK = "dark", pgettext_lazy("scheme", "Dark")

    name = models.CharField(_("name"), max_length=80, default="rpgcombat")
    language = models.CharField(
        _("language of the forum"),
        max_length=10,
        choices=languages,
        default="fr",
        help_text=_("For the text posted on the forum. Everyone chooses their own language for these pages."),
    )
    time_zone = models.CharField(_("time zone"), max_length=64, choices=time_zones, default="Europe/Paris")
    post_format = models.CharField(
        _("format of posts"), max_length=20, choices=PostFormat, default=PostFormat.BBCODE
    )
    post_limit = models.PositiveIntegerField(
        _("longest post, in characters"),
        default=60_000,
        validators=[MinValueValidator(500), MaxValueValidator(1_000_000)],
    )
    rule_options = JSONText(default=dict, blank=True)  # a system's key → its options
    systems = JSONText(default=every_system)  # the keys of those that it plays
    logo = models.CharField(max_length=32, blank=True, default="", editable=False)  # see look/files.py
    banner = models.CharField(max_length=32, blank=True, default="", editable=False)
    accent = models.CharField(max_length=7, blank=True, default="")
    scheme = models.CharField(
        _("default scheme"),
        max_length=10,
        choices=Scheme,
        default=Scheme.DEVICE,
        help_text=_("Each visitor can choose another in the menu."),
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_forum")]

    def __str__(self) -> str:
        return self.name

    def save(self, **kwargs: Any) -> None:
        self.pk = 1
        super().save(**kwargs)

    @classmethod
    def current(cls) -> "Forum":
        return next(iter(cls.objects.all()), None) or cls()  # `first` would spend time on sorting one row

    @classmethod
    def current_zone(cls) -> str:
        return next(iter(cls.objects.values_list("time_zone", flat=True)), None) or cls().time_zone

    @classmethod
    def locked(cls) -> "Forum":
        """For an edit. Other edits wait until the caller's transaction ends."""
        return cls.objects.select_for_update().first() or cls()

    def default_options(self, rulebook: str) -> Options:
        """For a rulebook's key: those that new combats start with, and that sheets and rules follow."""
        system = system_named(rulebook.partition("-")[0])
        return codec.new_state(system, self.rule_options.get(rulebook, {})).options

    @property
    def system_names(self) -> dict[str, str]:
        """The systems that the site offers, by key. What is stored in another still opens."""
        return {key: name for key, name in system_labels().items() if key in self.systems}

    @property
    def writes_its_rules(self) -> bool:
        return any(system_named(key).plays_rulesets for key in self.system_names)

"""The outbox, and where its notices go: see docs/notices.md."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from .challenges import Challenge
from .combat import Combat, new_token
from .links import PlayerLink
from .seats import Seat


class Failure(models.TextChoices):
    """Only the kind of a failure is kept: a service's own words could repeat a secret address."""

    NOT_ALLOWED = "not_allowed"
    UNREACHABLE = "unreachable"
    TIMEOUT = "timeout"
    REDIRECT = "redirect"
    TOO_FAST = "too_fast"
    REJECTED = "rejected"
    TROUBLE = "trouble"
    GONE = "gone"


class Destination(models.Model):
    """A Discord webhook, or one browser."""

    class Service(models.TextChoices):
        DISCORD = "discord"
        PUSH = "push"

    service = models.CharField(max_length=10, choices=Service)
    address = models.TextField()  # a secret
    # Where the site was when this was set up, for a host that has no RPGCOMBAT_URL.
    site = models.TextField()
    # For a webhook. The forum's has none.
    combat = models.OneToOneField(Combat, models.CASCADE, null=True, related_name="webhook")

    # For a browser: the cookie that we know it by, the keys of its messages, and its language.
    cookie = models.CharField(max_length=32, unique=True, default=new_token)
    public_key = models.CharField(max_length=100, blank=True)
    auth_secret = models.CharField(max_length=30, blank=True)
    language = models.CharField(max_length=10, blank=True)

    # No worker takes it before then: another is sending to it, or it has just failed.
    free_at = models.DateTimeField(default=timezone.now)
    # The worker that took it last. No other may record an outcome.
    lease = models.CharField(max_length=32, blank=True)
    failures = models.PositiveIntegerField(default=0)  # in a row
    failure = models.CharField(max_length=20, choices=Failure, blank=True)
    failure_status = models.PositiveSmallIntegerField(null=True)
    failed_at = models.DateTimeField(null=True)
    delivered_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["service"],
                condition=models.Q(service="discord", combat=None),
                name="one_forum_webhook",
            ),
            models.UniqueConstraint(
                fields=["address"], condition=models.Q(service="push"), name="one_row_a_browser"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.service} {self.pk}"

    @property
    def is_gone(self) -> bool:
        return self.failure == Failure.GONE


class Contact(models.Model):
    """A browser or a Discord id, given by one member or by the holder of one private link."""

    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    link = models.ForeignKey(PlayerLink, models.CASCADE, null=True, related_name="+")
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")
    # The link's token, or a digest of the member's password, at the time. It counts until that changes.
    proof = models.CharField(max_length=64)

    browser = models.ForeignKey(Destination, models.CASCADE, null=True, related_name="contacts")
    discord_id = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return f"Contact {self.pk}"


class Notice(models.Model):
    """That a destination must be told one piece of news. It has no text: that is written at delivery."""

    # With no constraint, so that a browser that unsubscribes cannot make a combat's write fail.
    destination = models.ForeignKey(Destination, models.CASCADE, db_constraint=False, related_name="notices")
    # Names the news. The row stays once it is done, so that the same news is not sent again.
    key = models.CharField(max_length=120)
    # A test has neither.
    combat = models.ForeignKey(Combat, models.CASCADE, null=True, related_name="+")
    challenge = models.ForeignKey(Challenge, models.CASCADE, null=True, related_name="+")
    raised_at = models.DateTimeField(default=timezone.now)
    done = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["destination", "key"], name="one_notice_a_key")]
        indexes = [
            models.Index(fields=["destination"], condition=models.Q(done=False), name="notices_to_send")
        ]

    def __str__(self) -> str:
        return self.key

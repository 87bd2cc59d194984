"""Setting up a Discord webhook: a combat's, by its GMs, or with no combat the forum's, by staff."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from rpgcombat.community.models import Forum, Member

from ..models import Combat, new_token
from ..models.notices import Destination, Failure, Notice
from ..notices import hosts, news, webhooks
from .authors import GM
from .locked import DeclinedError, out_of_bounds
from .locking import lock_quietly


def _lock(combat: Combat | None, member: Member) -> None:
    if combat:
        lock_quietly(combat, GM(member))
        return
    Forum.locked()
    if not member.is_still_staff():
        raise DeclinedError(_("Only staff can do this."), "not_allowed")


@transaction.atomic
def save(combat: Combat | None, member: Member, address: str, site: str) -> None:
    """Notices that were waiting go to the new address, even a combat's that waited for the forum's."""
    _lock(combat, member)
    if not hosts.is_discord(address):
        raise out_of_bounds()
    former = webhooks.own(combat)
    pk = former.pk if former else None
    webhook = Destination(pk, service=Destination.Service.DISCORD, combat=combat, address=address, site=site)
    webhook.save()
    if combat and not former:
        waiting = Notice.objects.filter(combat=combat, destination__in=webhooks.everywhere(), done=False)
        waiting.update(destination=webhook)


@transaction.atomic
def remove(combat: Combat | None, member: Member, number: str) -> None:
    """`number` is the webhook that the member saw. Nobody could read a newer one's address to put it back."""
    _lock(combat, member)
    if webhook := webhooks.own(combat):
        if webhooks.number_of(webhook) != number:
            raise DeclinedError(_("The webhook has been replaced since, so nothing was removed."), "stale")
        webhook.delete()


@transaction.atomic
def test(combat: Combat | None, member: Member) -> None:
    """It cuts a backoff short, but not a wait that Discord has asked for."""
    _lock(combat, member)
    webhook = webhooks.own(combat)
    if not webhook or webhook.is_gone:
        raise DeclinedError(_("There is no webhook to test. Save an address first."), "no_webhook")
    resting = Destination.objects.filter(pk=webhook.pk, lease="")
    resting.exclude(failure=Failure.TOO_FAST).update(free_at=timezone.now())
    Notice.objects.update_or_create(
        destination=webhook, key=news.test("").key, defaults={"raised_at": timezone.now(), "done": False}
    )


def pass_on(combat: Combat, sequel: Combat) -> None:
    """Or the sequel would be told on the forum's channel."""
    if webhook := webhooks.own(combat):
        webhook.pk, webhook.combat, webhook.cookie = None, sequel, new_token()
        webhook.save()

"""Records that a GM has copied a post for the forum."""

from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _

from ..models import Combat
from .authors import GM
from .locked import DeclinedError
from .locking import lock_quietly


@dataclass(frozen=True)
class Contents:
    """What a post says, by the numbers of steps: see `CopiedPost`."""

    at: int
    tells: list[int]
    retracts: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Receipt:
    """A post as one preview showed it. Its page sends this back with each part that is copied."""

    key: str
    contents: Contents
    format: str
    parts: int
    replaces: list[int]
    """The ids of the copied posts that, says the GM, never reached the forum."""

    @property
    def cut(self) -> str:
        """Parts add up to a whole post only if they were cut in the same way."""
        return f"{self.format}/{self.parts}"


@transaction.atomic
def record(combat: Combat, author: GM, receipt: Receipt, part: int) -> None:
    """Only ever adds to what is known, so requests may come twice, late, or in any order."""
    lock_quietly(combat, author)
    contents = receipt.contents
    # A page can outlive the restoring of an older backup.
    newest = max(contents.at, *contents.tells, *contents.retracts, 0)
    if not 1 <= part <= receipt.parts or not combat.steps.filter(number=newest).exists():
        raise DeclinedError(_("The combat has no such post now. Pick another."), "no_such_post")
    post, _created = combat.copied_posts.get_or_create(
        key=receipt.key, defaults={"author": author.member, **vars(contents)}
    )
    post.parts[receipt.cut] = sorted({*post.parts.get(receipt.cut, ()), part})
    post.complete |= len(post.parts[receipt.cut]) == receipt.parts
    post.save()
    combat.copied_posts.filter(pk__in=receipt.replaces).update(withdrawn=True)

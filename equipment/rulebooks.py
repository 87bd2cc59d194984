"""What a sheet or a combat is played under. To users, each ruleset is a system like any other."""

from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser

from rpgcombat.community.models import Forum, Member
from rpgcombat.rules.registry import SYSTEM_NAMES, SYSTEMS

from .rulesets import Ruleset, RulesetVersion


@dataclass(frozen=True)
class Rulebook:
    """A rule system and, if it plays a forum's own rules, one ruleset."""

    system: str
    ruleset: Ruleset | None = None

    @property
    def key(self) -> str:
        """For addresses and forms: `paliers`, or `custom-ninjas`."""
        return f"{self.system}-{self.ruleset.slug}" if self.ruleset else self.system

    @property
    def name(self) -> str:
        return self.ruleset.name if self.ruleset else SYSTEM_NAMES[self.system]

    @property
    def version(self) -> RulesetVersion | None:
        """The one that sheets follow, and that a new combat starts with."""
        return self.ruleset.version if self.ruleset else None

    @property
    def is_published(self) -> bool:
        """Until then, only staff see it and its sheets."""
        return not self.ruleset or self.ruleset.is_published


def offered_rulebooks(forum: Forum) -> dict[str, Rulebook]:
    """By key. Use it for anything that a user picks from."""
    books = [Rulebook(key) for key in forum.system_names if not SYSTEMS[key].plays_rulesets]
    if len(books) < len(forum.system_names):
        published = Ruleset.objects.filter(system__in=forum.systems, retired=False, newest__number__gt=0)
        books += [Rulebook(one.system, one) for one in published.select_related("newest")]
    return {book.key: book for book in books}


def usable_rulebooks(forum: Forum, member: Member | AnonymousUser) -> dict[str, Rulebook]:
    """Those that are offered and, for staff, the rulesets that they are still preparing."""
    unpublished = Ruleset.objects.filter(retired=False, newest__number=0).select_related("newest")
    books = [Rulebook(one.system, one) for one in unpublished] if member.is_staff else []
    return offered_rulebooks(forum) | {book.key: book for book in books}


def rulebook_named(key: str) -> Rulebook | None:
    """Offered or not, so that what is stored under it still opens."""
    system, _dash, slug = key.partition("-")
    if system not in SYSTEMS or bool(slug) != SYSTEMS[system].plays_rulesets or not key.isprintable():
        return None
    if not slug:
        return Rulebook(system) if key == system else None
    ruleset = Ruleset.objects.filter(system=system, slug=slug).select_related("newest").first()
    return Rulebook(system, ruleset) if ruleset else None

"""What staff do to a whole ruleset: publish or discard its draft, retire it, or delete it."""

import json
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.phases import Phase
from equipment.custom import services
from equipment.rulesets import Ruleset, RulesetVersion
from rpgcombat.community.models import Member
from rpgcombat.rules.custom import documents, ids
from rpgcombat.rules.custom.ids import Ids, IdTable

from . import catalogue
from .drafts import Draft
from .impact import misfit_rows


def fingerprint(ruleset: Ruleset) -> str:
    """Of the draft and of the version that it follows."""
    shown = [ruleset.version.number, ruleset.draft, ruleset.draft_ids]
    return sha256(json.dumps(shown).encode()).hexdigest()[:20]


def has_changes(ruleset: Ruleset) -> bool:
    return (ruleset.draft, ruleset.draft_ids) != (ruleset.version.text, ruleset.version.ids)


def _check_seen(ruleset: Ruleset, seen: str | None) -> None:
    if seen is not None and seen != fingerprint(ruleset):
        raise ValidationError(
            _("The draft has changed since you opened this page, so nothing was done. Here it is now.")
        )


def settled_ids(draft: Draft) -> IdTable:
    """What is new gets its id from its final name. So what was deleted and is made again gets its old one."""
    former = services.former_ids(draft.ruleset)
    known = {one for table in former for one in table.values()}
    kept = {path: one for path, one in draft.ids.items() if one in known}
    return ids.completed(kept, draft.document, former)


def ids_to_publish(draft: Draft) -> Ids:
    """The draft has no mistake."""
    return Ids(catalogue.sound_ids(draft.ruleset).rules, settled_ids(draft))


def publish(ruleset: Ruleset, author: Member | None, seen: str | None = None) -> RulesetVersion:
    """Raises ValidationError."""
    with services.lock(ruleset, author):
        _check_seen(ruleset, seen)
        if ruleset.is_published and not has_changes(ruleset):
            raise ValidationError(_("Nothing has changed since the last version."))
        if (draft := Draft.of(ruleset)).mistakes:
            raise ValidationError(_("Mend the draft's mistakes first."))
        new = ids_to_publish(draft)
        if misfits := misfit_rows(draft, new):
            raise ValidationError(
                [_("The catalogue does not fit the draft."), *(text for text, _url in misfits)]
            )
        services.store_draft(ruleset, draft.document, new.table, is_sound=True)
        return services.publish(ruleset, author)


def discard(ruleset: Ruleset, author: Member, seen: str) -> None:
    with services.lock(ruleset, author):
        _check_seen(ruleset, seen)
        ruleset.draft_notes = {}
        services.store_draft(
            ruleset, documents.read(ruleset.version.text), ruleset.version.ids, is_sound=True
        )


def set_retired(ruleset: Ruleset, author: Member, *, retired: bool) -> None:
    with services.lock(ruleset, author):
        ruleset.retired = retired
        ruleset.save(update_fields=["retired"])


def delete(ruleset: Ruleset, author: Member) -> None:
    """With its sheets. Raises ValidationError."""
    with services.lock(ruleset, author):
        if ruleset.is_published:
            raise ValidationError(_("It has been published, so it can only be retired."))
        Phase.objects.filter(monster__ruleset=ruleset).delete()  # they protect the sheets that they name
        Character.objects.filter(ruleset=ruleset).delete()
        ruleset.delete()

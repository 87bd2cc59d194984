"""Later versions of a ruleset, and the rulebook under which a test meets each system."""

from characters.custom.starters import start_from
from equipment.custom import services
from equipment.rulebooks import Rulebook
from rpgcombat.rules.custom import documents, ids, mentions
from rpgcombat.rules.registry import SYSTEMS


def rulebook_for(system):
    """For a system that plays rulesets, a template that has just been published."""
    if not SYSTEMS[system].plays_rulesets:
        return Rulebook(system)
    ruleset = start_from("chakra", None)
    services.publish(ruleset, None)
    return Rulebook(system, ruleset)


def renaming(document, table, path, key):
    """`path` is such as `gear.arme.fields.degats`. The label follows the key."""
    subject = tuple(path.split("."))
    document = part = mentions.renamed(document, subject, key)
    for step in (*subject[:-1], key):
        part = part[step]
    part["label"] = key.capitalize()
    return document, ids.moved(table, subject, key)


def republish(ruleset, edit=None, **renamed):
    """`stats__force="vigueur"` renames that stat. `edit` then changes the document in place."""
    with services.lock(ruleset, None):
        document, table = documents.read(ruleset.draft), ruleset.draft_ids
        for path, key in renamed.items():
            document, table = renaming(document, table, path.replace("__", "."), key)
        if edit:
            edit(document)
        services.store_draft(ruleset, document, table)
    return services.publish(ruleset, None)

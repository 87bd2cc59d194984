"""A thing's key follows its label, and all that names the thing follows its key."""

from django.utils.translation import gettext as _

from rpgcombat.rules.custom import ids, keys, mentions
from rpgcombat.rules.formulas.mistakes import Place
from rpgcombat.rules.formulas.values import fold

from .drafts import Draft, RefusedEditError, Spot


def _kind(subject: Place) -> str:
    return str(subject[2] if subject[2:] else subject[0])


def key_of(draft: Draft, subject: Place) -> str:
    return str(draft.at(*subject)["key"].raw if _kind(subject) == "input" else subject[-1])


def taken(draft: Draft, subject: Place) -> set[str]:
    """X6: the keys that it cannot have."""
    rules, kind = draft.rules, _kind(subject)
    moves = {(section, key): one for section in keys.MOVES for key, one in getattr(rules, section).items()}
    names = {key for section in keys.NAMES for key in getattr(rules, section)}
    names |= {key + keys.MAXIMUM for key in rules.gauges}
    if kind == "fields":
        found = set(draft.at(*subject[:-1]).raw or ())
    elif kind in keys.MOVES:
        found = {*(key for _section, key in moves), *rules.gear}
    else:
        owners = {one[:2] for one in mentions.sharing(draft.mentions, subject)} if subject[2:] else moves
        near = [move for place, move in moves.items() if place in owners]
        found = (
            names | {key for one in near for key in one.values} | {one.input.key for one in near if one.input}
        )
    if kind == "gear":
        found |= {key for _section, key in moves}
    if kind == "gauges":
        found |= {key.removesuffix(keys.MAXIMUM) for key in found}
    return found - {key_of(draft, subject)}


def _words(draft: Draft) -> set[str]:
    """All that formulas name, whether or not it exists."""
    names = (name for text in draft.formulas.values() for name, _key, _field in mentions.words_of(text))
    return {word for name in names for word in (name.key, name.key.removesuffix(keys.MAXIMUM), name.field)}


def _is_unknown_word(draft: Draft, key: str) -> bool:
    known = {str(one.subject[-1]) for one in draft.mentions if one.span and draft.at(*one.subject)}
    return key in _words(draft) - known


def follow_label(draft: Draft, subject: Place, label: str, *, final: bool) -> str:
    """Returns its key. Until the label is `final`, it may be on its way to another.

    So the key waits if it is taken, or if it would adopt a word that a formula has misspelt.
    """
    old, kind = key_of(draft, subject), _kind(subject)
    if not label:
        return old
    key = keys.key_for(label, kind, taken(draft, subject))
    if not final and key != old and (key != keys.key_for(label, kind) or _is_unknown_word(draft, key)):
        return old
    rename(draft, subject, key, keys.spelling(label, key))
    return key


def rename(draft: Draft, subject: Place, key: str, spelt: str) -> None:
    draft.document = mentions.renamed(draft.document, subject, key, spelt)
    if _kind(subject) != "input":
        draft.ids = ids.moved(draft.ids, subject, key)
    draft.touch()


def set_label(at: Spot, label: str, final: bool) -> None:
    at["label"].put(label or None)
    follow_label(at.draft, at.place, label, final=final)


def set_value_label(at: Spot, label: str, final: bool) -> None:
    if label:
        key = follow_label(at.draft, at.place, label, final=final)
        at.draft.value_labels.pop(at.key, None)
        if keys.key_for(label, "values") == key and keys.spelling(label, key) != key:
            at.draft.value_labels[key] = label
        if final and keys.spelling(label, key) == key and fold(label) != key:
            message = _("A roll cannot be called exactly “{label}”, so it is called “{key}”.")
            at.draft.remarks.append(message.format(label=label, key=key))


def note_value_labels(draft: Draft, move: Place) -> None:
    """Before a formula is retyped: it may be the only one that spells them."""
    for value in draft.at(*move)["values"].each():
        if (label := draft.value_label(value.place)) != value.key.capitalize().replace("_", " "):
            draft.value_labels[value.key] = label


def respell_values(draft: Draft, move: Place) -> None:
    """The log takes a value's label from the formulas, which may have been typed without its accents."""
    for value in draft.at(*move)["values"].each():
        spelt = keys.spelling(draft.value_labels.get(value.key, ""), value.key)
        texts = (text for place, text in draft.formulas.items() if place[:2] == move)
        is_plain = spelt in (value.key, value.key.capitalize()) or draft.spelt_label(
            value.place
        ) == draft.value_label(value.place)
        if not is_plain and not any(spelt in one for one in texts):
            rename(draft, value.place, value.key, spelt)


def set_key(at: Spot, typed: str, final: bool) -> None:
    """For those who want a short name in formulas."""
    key, kind = fold(typed), _kind(at.place)
    if keys.why_not(key, kind) or key in taken(at.draft, at.place):
        free = keys.key_for(typed or key_of(at.draft, at.place), kind, taken(at.draft, at.place))
        raise RefusedEditError(_("“{typed}” cannot be used here. Try “{key}”.").format(typed=typed, key=free))
    rename(at.draft, at.place, key, key)

"""Setting up a challenge or a training, and choosing what to copy for the forum."""

from dataclasses import asdict, fields
from functools import cache
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from rpgcombat.community.models import Forum, Member
from rpgcombat.community.names import NameField
from rpgcombat.community.numbers import NumberField, is_id
from rpgcombat.community.searching import FEW, MultiPicker, Picker, Shortlist
from rpgcombat.community.sorting import Folded

from ..audiences import log
from ..audiences.scene import Scene
from ..audiences.terms import end_in_words, stakes_in_words
from ..models import Absence, StepKind
from ..services import challenges, training
from ..services.copying import Contents
from ..services.creating import MAX_DAYS_A_ROUND
from ..services.entrants import able_in

SHARES = (0, 10, 25, 50, 75, 90)
_GONE = {"invalid_choice": _("That character can no longer be picked. Choose again.")}


def _label(character: Character) -> str:
    return f"{character.name} ({character.owner})" if character.owner else character.name


def _picker(kind: type[Picker] | type[MultiPicker], among: QuerySet[Character], **options: Any) -> Any:
    """It also finds a character by its player."""
    field = kind(among, search_in=["name", "owner__username"], **options)
    field.error_messages |= _GONE
    field.label_from_instance = _label  # type: ignore[assignment]
    return field


class ChallengeForm(forms.Form):
    """One against one needs only an opponent. `own` are all of one rulebook."""

    character = forms.TypedChoiceField(label=_("Your character"), coerce=int, error_messages=_GONE)
    real_stakes = forms.TypedChoiceField(
        label=_("Stakes"),
        coerce=lambda value: value == "True",
        choices=lambda: [(real, stakes_in_words(real=real)) for real in (False, True)],
        widget=forms.RadioSelect,
    )
    ends_at = forms.TypedChoiceField(
        label=_("The duel ends"),
        coerce=int,
        choices=lambda: [(share, end_in_words(share)) for share in SHARES],
    )

    title = NameField(label=_("Title (optional)"), max_length=challenges.MAX_TITLE, required=False)
    pace = forms.ChoiceField(
        label=_("Pace"),
        choices=[(one.value, one.label) for one in challenges.PACES],
        widget=forms.RadioSelect,
    )
    days_a_round = NumberField(label=_("Days to play"), min_value=1, max_value=MAX_DAYS_A_ROUND)
    absence = forms.ChoiceField(label=_("If a player is absent"), choices=Absence.choices)

    def __init__(
        self, data: QueryDict | None, own: list[Character], member: Member, opponent: Character | None = None
    ) -> None:
        initial = asdict(challenges.Terms()) | {"character": own[0].pk, "opponent": opponent and opponent.pk}
        super().__init__(data, initial=initial, label_suffix="")
        self.own = {one.pk: one for one in own}
        self.fields["character"].choices = [(one.pk, _label(one)) for one in own]  # type: ignore[attr-defined]
        peers = able_in(own[0].rulebook).select_related("owner").order_by(Folded("name"), "pk")
        peers = peers.exclude(pk=own[0].pk) if len(own) == 1 else peers
        others = peers.exclude(owner=member)
        self.has_opponents = others.exists()
        required = {"required": _("Choose an opponent.")}
        self.fields |= {
            "opponent": _picker(
                Picker, others, label=_("Opponent"), empty_label="—", error_messages=required
            ),
            "allies": _picker(MultiPicker, peers, label=_("Also on your side"), required=False),
            "foes": _picker(MultiPicker, others, label=_("Also on the other side"), required=False),
        }

    def essentials(self) -> list[forms.BoundField]:
        return [self[name] for name in ("character", "opponent", "real_stakes", "ends_at")]

    def folds(self) -> list[tuple[str, list[forms.BoundField], bool]]:
        """Each with its title, its fields and whether it is open."""
        folds = {
            gettext("Pace, days and title"): ("pace", "days_a_round", "absence", "title"),
            gettext("Fight in teams"): ("allies", "foes"),
        }
        used = {*self.changed_data, *self.errors} if self.is_bound else set()
        return [
            (title, [self[name] for name in names], not used.isdisjoint(names))
            for title, names in folds.items()
        ]

    def teams(self) -> tuple[list[Character], list[Character]]:
        given = self.cleaned_data
        challengers = dict.fromkeys([self.own[given["character"]], *given["allies"]])
        return list(challengers), list(dict.fromkeys([given["opponent"], *given["foes"]]))

    def terms(self) -> challenges.Terms:
        return challenges.Terms(**{one.name: self.cleaned_data[one.name] for one in fields(challenges.Terms)})


def monster_field(pk: int | None) -> str:
    return f"monster-{pk}"


_COUNTS = {"": "—"} | {str(count): str(count) for count in range(1, training.MAX_MONSTERS + 1)}


@cache
def _count_options(chosen: str) -> SafeString:
    options = ((count, " selected" * (count == chosen), label) for count, label in _COUNTS.items())
    return format_html_join("", '<option value="{}"{}>{}</option>', options)


class _CountMenu(forms.Select):
    """Drawn without templates: Django's, two for each option, took a third of the page's time."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = _count_options(value if value in _COUNTS else "")
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


class TrainingForm(forms.Form):
    """A number of copies for each monster, of which it shows only the name and the portrait."""

    def __init__(self, data: QueryDict | None, monsters: QuerySet[Character], query: str = "") -> None:
        """It has the fields of the monsters that match `query`, and of those that were picked."""
        super().__init__(data, label_suffix="")
        self.shortlist = Shortlist(monsters, query, whole=FEW)
        self.picked = {name for name, value in self.data.items() if name.startswith("monster-") and value}
        ids = [name.removeprefix("monster-") for name in self.picked]
        kept = monsters.filter(pk__in=filter(is_id, ids)) if self.shortlist.is_long else ()
        self.monsters = {monster_field(one.pk): one for one in (*kept, *self.shortlist.rows)}
        for name, monster in self.monsters.items():
            self.fields[name] = forms.TypedChoiceField(
                label=monster.name, choices=_COUNTS, coerce=int, required=False, widget=_CountMenu
            )

    def search_box(self) -> str:
        return self.shortlist.search_box("monsters", "monsters") if self.shortlist.is_long else ""

    def rows(self) -> list[tuple[Character, forms.BoundField]]:
        return [(monster, self[name]) for name, monster in self.monsters.items()]

    def clean(self) -> None:
        if query := self.shortlist.query:
            message = _("Nothing was saved yet. Choose in this list, which now has what matches “{query}”.")
            raise forms.ValidationError(message.format(query=query))
        if self.picked - self.monsters.keys():
            raise forms.ValidationError(_("One of these monsters is no longer open for training."))

    def counts(self) -> dict[int, int]:
        return {self.monsters[name].pk: count for name, count in self.cleaned_data.items() if count}


class PlayerPostForm(forms.Form):
    """What the public has seen of a fight: all of it, one round, or its result."""

    tells = forms.ChoiceField(
        label=pgettext_lazy("forum", "Post"),
        error_messages={"invalid_choice": _("The combat has no such post now. Pick another.")},
    )
    format = forms.ChoiceField(label=_("Format"), choices=Forum.PostFormat.choices)

    def __init__(self, asked: dict[str, str], scene: Scene, forum: Forum) -> None:
        self.scene, self.played = scene, log.last_round_played(scene)
        if scene.state.ended:
            offered = {"result": gettext("The result"), "all": gettext("The whole fight")}
        else:
            offered = {"all": gettext("The fight so far")}
        unlisted, tells = max(self.played - log.ROUNDS_A_PAGE, 0), asked.get("tells", "")
        if is_id(tells) and 0 < int(tells) <= unlisted:  # it has left the menu since the page was drawn
            asked = asked | {"tells": "earlier", "round": tells}
        if unlisted:
            offered["earlier"] = gettext("An earlier round…")
        for number in range(self.played, unlisted, -1):
            offered[str(number)] = gettext("Round {round}").format(round=number)
        data = {"tells": next(iter(offered)), "format": forum.post_format, "round": str(unlisted)} | asked
        super().__init__(data, label_suffix="", auto_id="post-%s")
        if unlisted:
            self.fields["round"] = self._round_field(is_read=data["tells"] == "earlier")
            self.order_fields(["tells", "round"])
        self.fields["tells"].choices = offered.items()  # type: ignore[attr-defined]

    def _round_field(self, *, is_read: bool) -> forms.Field:
        """While the menu asks for something else, it is hidden, and may hold anything."""
        label = gettext("Round number")
        if not is_read:
            return forms.CharField(
                label=label, required=False, widget=forms.TextInput({"inputmode": "numeric"})
            )
        wrong = gettext("Type a round’s number, from 1 to {last}.").format(last=self.played)
        messages = dict.fromkeys(("required", "invalid", "min_value", "max_value"), wrong)
        return NumberField(label=label, min_value=1, max_value=self.played, error_messages=messages)

    def contents(self) -> Contents:
        """The result has the last round, which decided it."""
        tells, now = self.cleaned_data["tells"], self.scene.state.round
        tells = self.cleaned_data["round"] if tells == "earlier" else tells
        spans = {"all": (1, now), "result": (max(self.played, 1), now)}
        steps = log.steps_in_force(self.scene, *(spans.get(tells) or (int(tells), int(tells))))
        numbers = [step.number for step in steps if tells in spans or step.kind != StepKind.END]
        return Contents(numbers[-1], numbers)

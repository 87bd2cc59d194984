"""Choosing a fighter's actions: the same form for its player and for the GM."""

from itertools import takewhile

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from msgspec.structs import replace

from rpgcombat.community.numbers import NumberField
from rpgcombat.rules import codec, declaring
from rpgcombat.rules.state import Action, Fighter

from ..audiences.scene import Scene


def key_of(action: Action) -> str:
    """Names an entry of the menu, and stays the same from one round to the next."""
    return ":".join(str(value) for value in codec.dump(action).values())


def _is_given(value: object) -> bool:
    """A number is, even 0."""
    return bool(value) or type(value) is int


class DeclarationForm(forms.Form):
    """Adds an action to those declared if there is room, else replaces the only one; or drops one.

    The GM may also adopt what is proposed, to go on from there. For a fighter between two of its places in
    the round, the form sets only the action of the next. A declaration with room left is `unfinished` until
    it is sent with `finish`.
    """

    round = NumberField(widget=forms.HiddenInput)
    queued = NumberField(widget=forms.HiddenInput)
    drop = NumberField(required=False, min_value=0)
    adopt = forms.BooleanField(required=False)
    finish = forms.BooleanField(required=False)
    action = forms.CharField(required=False)
    line = forms.CharField(required=False, strip=False, max_length=2000)
    """That of a pasted post, if this answers a question about it."""
    times = NumberField(label=gettext_lazy("How many times"), required=False, min_value=1, max_value=99)

    def __init__(self, data: QueryDict | None, scene: Scene, fighter: Fighter) -> None:
        super().__init__(data, label_suffix="", auto_id="declare-%s")
        self.scene, self.fighter = scene, fighter
        intent = scene.intents.get(fighter.id)
        self.declared = intent.declared if intent else ()
        self.proposed = intent.actions if intent and scene.gm and not self.declared else ()
        self.wait = scene.system.action_type(do="wait")
        self.place = scene.state.place_left(fighter)
        # The chosen action goes between `before` and `after`. The chooser starts from what it replaces.
        self.after: tuple[Action, ...] = ()
        if self.place is None:
            self.appends = scene.system.has_room(scene.state, fighter, self.declared)
            self.before = self.declared if self.appends else ()
            replaced = () if self.before else self.declared or self.proposed
        else:
            # What was played stays, even if nobody had declared it.
            self.declared, self.proposed = intent.actions if intent else (), ()
            self.before = (*self.declared, *[self.wait] * self.place)[: self.place]
            replaced, self.after = self.declared[self.place : self.place + 1], self.declared[self.place + 1 :]
            self.appends = not replaced
        self.current = replaced[0] if replaced else None
        self.initial["times"] = len(list(takewhile(lambda one: one == self.current, replaced))) or 1
        details = scene.presenter.details(scene.state, fighter, gm=scene.gm).items()
        self.details = {name: one for name, one in details if scene.combat.has_gm or not one.needs_ruling}
        for name, detail in self.details.items():
            self.fields[name] = detail.field
            if self.current and self.current.do in detail.kinds:
                value = getattr(self.current, detail.sets or name)
                self.initial[name] = value if _is_given(value) else None

    @cached_property
    def offers(self) -> dict[str, declaring.Offer]:
        if self.place is None and not self.appends and len(self.declared) > 1:
            return {}
        offers = declaring.offers(self.scene.system, self.scene.state, self.fighter, self.before)
        has_gm, needs_ruling = self.scene.combat.has_gm, self.scene.system.needs_ruling
        return {key_of(offer.action): offer for offer in offers if has_gm or not needs_ruling(offer.action)}

    @cached_property
    def adoptable(self) -> tuple[Action, ...]:
        """As much of the proposal as leaves something to choose."""
        room = self.scene.system.has_room(self.scene.state, self.fighter, self.proposed)
        return self.proposed if room else self.proposed[:-1]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("round") != self.scene.state.round:
            # The service refuses it, in words.
            given["round"], given["actions"] = given.get("round") or 0, ()
            self.errors.clear()
        elif self._is_stale():
            raise forms.ValidationError(_("This declaration has changed meanwhile. Check, then retry."))
        elif given.get("drop") is not None:
            given["actions"] = self._without(given["drop"])
        elif given.get("adopt"):
            given["actions"] = self.adoptable
        elif given.get("finish"):
            given["actions"] = self.declared
        else:
            chosen = self._repeated(self._chosen(given.get("action", "")))
            given["actions"] = (*self.before, *chosen, *self.after)
        if given.get("drop") is not None or given.get("adopt") or given.get("finish"):
            for name in ("times", *self.details):
                self.errors.pop(name, None)  # they belong to the chooser, which was not used

    def _is_stale(self) -> bool:
        given = self.cleaned_data
        if "queued" in self.errors or "drop" in self.errors:  # hidden, so their own errors would go unseen
            return True
        if given.get("adopt"):
            return not self.adoptable
        if given.get("finish"):
            return not self.declared or given["queued"] != len(self.declared)
        if self.place is not None and given["drop"] not in (None, self.place):
            return True  # that action has been played since
        return given["queued"] != len(self.declared) and (bool(self.before) or given["drop"] is not None)

    def _without(self, index: int) -> tuple[Action, ...]:
        if self.after and index == self.place:  # what the GM had played first must keep its place
            return (*self.before, self.wait, *self.after)
        return self.declared[:index] + self.declared[index + 1 :]

    def _chosen(self, key: str) -> Action:
        if not (offer := self.offers.get(key)):
            raise forms.ValidationError({"action": _("Choose one of these actions.")})
        if offer.refusal:
            raise forms.ValidationError({"action": self.scene.presenter.refusal_text(offer.refusal)})
        action = replace(offer.action, **self._details_of(offer.action))
        if not offer.aims:
            return action
        for aim in offer.aims:
            if str(aim.target) == self.data.get(f"target:{key}"):
                return replace(action, target=aim.target)
        raise forms.ValidationError({"action": _("Choose a target.")})

    def _repeated(self, action: Action) -> list[Action]:
        scene = self.scene
        if not scene.presenter.repeats(action):
            self.errors.pop("times", None)  # it is hidden
            return [action]
        actions = [action]
        while len(actions) < (self.cleaned_data.get("times") or 1):
            before = (*self.before, *actions)
            room = scene.system.has_room(scene.state, self.fighter, before)
            if not room or scene.system.check(scene.state, self.fighter, action, before):
                words = ngettext(
                    "This action can be added only once.",
                    "This action can be added only {count} times.",
                    len(actions),
                )
                raise forms.ValidationError({"times": words.format(count=len(actions))})
            actions.append(action)
        return actions

    def _details_of(self, action: Action) -> dict[str, object]:
        values = {}
        begun = {one.fold for name, one in self.details.items() if one.fold and self.cleaned_data.get(name)}
        for name, detail in self.details.items():
            if action.do not in detail.kinds:
                self.errors.pop(name, None)  # it is hidden, and its error would be too
            elif _is_given(value := self.cleaned_data.get(name)):
                values[detail.sets or name] = value
            elif (detail.required or detail.fold in begun) and name not in self.errors:
                self.add_error(name, detail.field.error_messages["required"])
        return values

"""The paste, what the GM accepts of it, and fighters' other names."""

import re

from django import forms
from django.core import signing
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from rpgcombat.community.names import fold, tidy

from ....audiences.scene import Scene
from ....models import MAX_NAME
from ....services import pasting
from ....services.locked import DeclinedError
from .. import reader
from ..text.words import keys_in
from .review import signer


def paste_in(request: HttpRequest) -> tuple[str, bool]:
    """The paste, and whether it is HTML. It is sent as a file, since a form's field would be larger."""
    file = request.FILES.get("paste")
    if file and (file.size or 0) > reader.MAX_BYTES:
        raise DeclinedError(reader.too_large())
    paste = file.read().decode(errors="replace") if file else ""
    if not file or not paste.strip():
        raise DeclinedError(_("There is no text in this paste. Copy a post or a page of the topic first."))
    return paste, file.content_type == "text/html"


def last_paste_in(request: HttpRequest, scene: Scene) -> dict[str, str] | None:
    try:
        last = signer(scene.combat, "summary").unsign_object(request.POST.get("last", ""))
    except signing.BadSignature:
        return None
    return dict(last["summary"]) if last["round"] == scene.state.round else None


def acceptances_in(request: HttpRequest, scene: Scene) -> list[pasting.Acceptance]:
    """In the order shown. An answer that the GM chose prevails over a proposal for the same fighter."""
    unsign = signer(scene.combat, "choice").unsign_object
    values = [request.POST[name] for name in request.POST if name.startswith("choice-")]
    try:
        ticked = [pasting.Acceptance(**unsign(str(value))) for value in values if value]
    except signing.BadSignature:
        raise DeclinedError(_("These proposals are not for this combat. Paste the page again.")) from None
    answered = [(one.fighter, bool(one.stance)) for one in ticked if one.answers_question]
    if len(set(answered)) < len(answered):
        raise DeclinedError(_("Two answers are for the same fighter. Keep only one."))
    if not ticked:
        raise DeclinedError(_("Tick an action or choose an answer first."))
    return [one for one in ticked if one.answers_question or (one.fighter, bool(one.stance)) not in answered]


class NamesField(forms.CharField):
    def to_python(self, value: object) -> str:
        return tidy(super().to_python(value) or "")

    def clean(self, value: object) -> list[str]:
        names = {fold(name): name.strip() for name in re.split("[,;]", super().clean(value)) if name.strip()}
        if len(names) > pasting.MAX_OTHER_NAMES or any(len(name) > MAX_NAME for name in names.values()):
            limits = _("Give at most {count} names, of at most {length} characters each.")
            raise forms.ValidationError(limits.format(count=pasting.MAX_OTHER_NAMES, length=MAX_NAME))
        return list(names.values())


class OtherNamesForm(forms.Form):
    """Two fighters may share another name: a player may have two characters."""

    def __init__(self, data: QueryDict | None, scene: Scene) -> None:
        super().__init__(data, label_suffix="", auto_id="names-%s")
        self.fighters = {f"fighter-{fighter.id}": fighter for fighter in scene.state.present()}
        seats = {name: scene.history.seat(fighter) for name, fighter in self.fighters.items()}
        known = pasting.other_names(list(seats.values()))
        for name, seat in sorted(seats.items(), key=lambda pair: not pair[1].for_player):
            owner = seat.character.owner if seat.for_player and seat.character else None
            self.fields[name] = NamesField(
                label=self.fighters[name].name,
                required=False,
                initial=", ".join(known[seat.pk]),
                help_text=_("{name} is recognised already.").format(name=owner.username) if owner else "",
            )

    def clean(self) -> None:
        taken = {keys_in(fighter.name): name for name, fighter in self.fighters.items()}
        for name, given in list(self.cleaned_data.items()):
            for other in given:
                if taken.get(keys_in(other), name) != name:
                    self.add_error(name, _("{name} is another fighter's name.").format(name=other))

    def names(self) -> dict[int, list[str]]:
        return {self.fighters[name].id: given for name, given in self.cleaned_data.items()}

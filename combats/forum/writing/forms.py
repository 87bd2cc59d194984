from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.community.models import Forum

from ...audiences import log
from ...audiences.scene import Scene
from ...models import Step

KINDS = {
    "result": pgettext_lazy("post", "Result"),
    "opening": pgettext_lazy("post", "Opening"),
    "reminder": _("Reminder"),
    "correction": _("Correction"),
    "closing": pgettext_lazy("post", "Closing"),
}


class PostForm(forms.Form):
    """Offers only the posts that the combat has. What is not asked is what the GM most likely wants."""

    kind = forms.ChoiceField(
        label=pgettext_lazy("forum", "Post"),
        error_messages={"invalid_choice": _("The combat has no such post now. Pick another.")},
    )
    round = forms.TypedChoiceField(
        label=pgettext_lazy("post", "Round"),
        coerce=int,
        error_messages={"invalid_choice": _("That round has not been played. Pick another.")},
    )
    format = forms.ChoiceField(label=_("Format"), choices=Forum.PostFormat.choices)
    repeat = forms.BooleanField(label=_("Repeat what ended the previous post"), required=False)

    def __init__(self, asked: dict[str, Any], scene: Scene, forum: Forum) -> None:
        played, ended = log.last_round_played(scene), scene.state.ended
        undone = log.visible_steps(scene).filter(kind=Step.UNDO).exists()
        offered = {
            "result": played,
            "opening": True,
            "reminder": not ended,
            "correction": undone,
            "closing": ended,
        }
        likely = "correction" if scene.step.kind == Step.UNDO else "result" if played else "opening"
        data = {"kind": "closing" if ended else likely, "round": played, "format": forum.post_format} | asked
        super().__init__(data, label_suffix="", auto_id="post-%s")
        self._offer("kind", [(kind, label) for kind, label in KINDS.items() if offered[kind]])
        self._offer("round", [(number, number) for number in range(played, 0, -1)])
        if data["kind"] != "result" or not played:
            del self.fields["round"]

    def _offer(self, name: str, choices: list[tuple[Any, Any]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

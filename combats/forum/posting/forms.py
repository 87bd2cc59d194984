from collections.abc import Sequence

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.community.models import Forum

from ...audiences import log
from ...services.copying import Contents
from .news import News

KINDS = {
    "news": pgettext_lazy("post", "What is new"),
    "result": pgettext_lazy("post", "One round"),
    "opening": pgettext_lazy("post", "Opening"),
    "reminder": _("Reminder"),
    "correction": _("Correction"),
    "closing": pgettext_lazy("post", "Closing"),
}


class PostForm(forms.Form):
    """Offers only the posts that the combat has. Unless asked for another, what is new for the forum."""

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

    def __init__(self, asked: dict[str, str], news: News, forum: Forum) -> None:
        self.news = news
        played, ended = log.last_round_played(news.scene), news.scene.state.ended
        offered = {"result": played, "reminder": not ended, "correction": news.correction(), "closing": ended}
        likely = "result" if "round" in asked else "news"
        data = {"kind": likely, "round": played, "format": forum.post_format} | asked
        super().__init__(data, label_suffix="", auto_id="post-%s")
        self._offer("kind", [(kind, label) for kind, label in KINDS.items() if offered.get(kind, True)])
        self._offer("round", [(number, number) for number in range(played, 0, -1)])
        if data["kind"] != "result" or not played:
            del self.fields["round"]

    def _offer(self, name: str, choices: Sequence[tuple[object, object]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

    def contents(self) -> Contents | None:
        """None for a reminder, which tells no step."""
        match self.cleaned_data["kind"]:
            case "reminder":
                return None
            case "result":
                return self.news.round(self.cleaned_data["round"])
            case "opening":
                return self.news.opening()
            case "correction":
                return self.news.correction()
        return self.news.everything()

from dataclasses import replace

from django import forms
from django.http import QueryDict
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.forms import Plain
from rpgcombat.community.markup.document import Post
from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.models import Forum
from rpgcombat.community.prose import ProseField

from ....models import PostStyle
from ....models.post_style import MAX_FRAME
from ...reading.page import posts_in
from ...reading.page.rounds import Page
from .. import framing
from ..splitting import LONGEST_TITLE, room_in
from .sample import ROUND, sample
from .showing import as_shown

COLOURS = ("harm", "heal", "magic", "notable", "faint", "heading")
FRAME = ("header", "footer")


class FrameField(ProseField):
    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, max_length=MAX_FRAME, rows=3)
        self.widget.attrs["spellcheck"] = "false"

    def has_changed(self, initial: object, data: object) -> bool:
        return self.to_python(initial) != self.to_python(data)

    def validate(self, value: str) -> None:
        known = {*framing.NAMES, *framing.NAMES.values()}
        for name in framing.PLACEHOLDER.findall(value):
            if name.lower() not in known:
                message = gettext("The site cannot fill in {name}. Use one of the words listed above.")
                raise forms.ValidationError(message.format(name=f"{{{name}}}"))


class PostStyleForm(Plain, forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = PostStyle
        fields = [*FRAME, *COLOURS, "colours_headings", "gauges", "has_image", "engine"]
        widgets = {**dict.fromkeys(COLOURS, forms.ColorInput), "gauges": forms.RadioSelect}
        help_texts = {
            "has_image": _("It shows if the forum's readers can reach this site."),
            "engine": _("It decides how hashes are put out of the way, and how players are mentioned."),
        }

    def __init__(self, data: QueryDict | None, style: PostStyle, forum: Forum, site: str) -> None:
        """`site` is the site's address with no final slash."""
        super().__init__(data, instance=style)
        self.forum, self.site = forum, site
        for name in FRAME:
            self.fields[name] = FrameField(str(self.fields[name].label))
        engine = self.fields["engine"]
        assert isinstance(engine, forms.ChoiceField)
        engine.choices = [("", _("Forumactif, or another")), *PostStyle.ENGINES]
        keep_newer_work(self)

    @property
    def colour_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in COLOURS]

    def sample(self) -> Post:
        with translation.override(self.forum.language):
            return sample(self.instance, self.site)

    def text_of_the_sample(self) -> list[str]:
        """In parts, with what was typed."""
        with translation.override(self.forum.language):
            written = framing.write(self.sample(), self.forum, self.instance, self.forum.post_format)
        return [part.text for part in written.parts]

    def _post_clean(self) -> None:
        """By now the instance has what was typed."""
        super()._post_clean()  # type: ignore[misc]
        self.instance.written_in = self.forum.post_format
        if self.errors or not self.instance.frames(self.forum.post_format):
            return
        longer = max(FRAME, key=lambda name: len(self.cleaned_data[name]))
        if (excess := self._excess()) > 0:
            message = gettext(
                "A post holds {limit} characters, so the header and the footer would leave too little room. "
                "Together they must be shorter by at least {excess}."
            )
            self.add_error(longer, message.format(limit=self.forum.post_limit, excess=excess))
        elif not self._is_recognised():
            message = gettext(
                "With this header and this footer, the site would not recognise its own posts in a topic "
                "that a GM pastes. Check that every tag that they open is closed."
            )
            self.add_error(longer, message)

    def _excess(self) -> int:
        format, post = self.forum.post_format, replace(self.sample(), title="x" * LONGEST_TITLE)
        whole = framing.framed(post, self.forum, self.instance, format)
        return framing.LEAST_ROOM - room_in(whole, self.instance.markup(format), self.forum.post_limit)

    def _is_recognised(self) -> bool:
        page, shown = Page("", "", None), as_shown(self.text_of_the_sample()[0], self.forum.post_format)
        for post in posts_in(shown, lambda _name: frozenset(), lambda _line: None, is_html=True)[0]:
            page.add(post)
        return page.last_results == ROUND

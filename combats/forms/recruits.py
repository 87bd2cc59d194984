"""The three ways to add fighters: from sheets, from the bestiary, or on the spot."""

from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from characters.forms.tactics import turns_field
from characters.models import Character
from equipment.rulebooks import offered_rulebooks
from rpgcombat.community.models import Forum
from rpgcombat.community.names import NameField
from rpgcombat.community.numbers import NumberField
from rpgcombat.community.searching import MultiPicker, Picker, SearchedCheckboxes, SearchedSelect
from rpgcombat.community.sorting import Folded

from ..audiences.overview import engaged_in
from ..audiences.scene import Scene
from ..models import MAX_NAME
from ..services.roster import MAX_COPIES, OPEN, RESERVE, VEILED, Recruit, recruit

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class RecruitForm(forms.Form):
    tab: ClassVar["StrOrPromise"]
    for_players: ClassVar[bool] = False

    side = NameField(label=_("Side"), max_length=MAX_NAME, widget=forms.TextInput({"list": "sides"}))
    visibility = forms.ChoiceField(
        label=_("What players see"),
        widget=forms.RadioSelect,
        choices=[
            (OPEN, _("Open: all its figures")),
            (VEILED, _("Veiled: its health in a word")),
            (RESERVE, _("In reserve: nothing, until you bring it in")),
        ],
    )

    def __init__(self, data: QueryDict | None, scene: Scene) -> None:
        self.scene, self.rulebook = scene, scene.combat.rulebook
        alike = [
            one.side
            for one in scene.state.present()
            if scene.history.seat(one).for_player == self.for_players
        ]
        side = alike[-1] if alike else _("Adventurers") if self.for_players else _("Foes")
        initial = {"side": side, "visibility": OPEN if self.for_players else VEILED}
        super().__init__(data, initial=initial, label_suffix="")
        in_play = Character.objects.filter(
            system=self.rulebook.system, ruleset=self.rulebook.ruleset, retired=False, approved=True
        )
        self.sheets = in_play.order_by(Folded("name"))
        self.order_fields([name for name in self.fields if name not in initial])

    @property
    def is_offered(self) -> bool:
        """Whether new sheets can still be made for this combat."""
        return self.rulebook.key in offered_rulebooks(Forum.current())

    @property
    def has_choices(self) -> bool:
        return True

    def recruits(self) -> list[Recruit]:
        raise NotImplementedError


def party_picker(**options: Any) -> MultiPicker:
    """Of a long list, it also finds a character by its player, whose name it shows."""
    field = MultiPicker(
        Character.objects.none(), search_in=["name", "owner__username"], widget=SearchedCheckboxes, **options
    )
    field.hint_from_instance = lambda row: str(row.owner or "")  # type: ignore[method-assign]
    return field


def warn_of_other_combats(field: Any, but: int = 0) -> None:
    """In the labels of a picker of characters. `but` is the id of the combat that they would join."""
    elsewhere = cache(lambda: engaged_in(field.drawn_rows(), but))

    def label(character: Character) -> str:
        if titles := elsewhere().get(character.pk):
            return _("{name} (⚠ also fighting in: {titles})").format(
                name=character.name, titles=", ".join(titles)
            )
        return character.name

    field.label_from_instance = label


class CharactersForm(RecruitForm):
    tab = _("Characters")
    for_players = True
    characters = party_picker(
        label=_("Characters"),
        error_messages={
            "required": _("Tick at least one character."),
            "invalid_choice": _("One of them is already in this combat, or has been retired."),
        },
    )

    def __init__(self, data: QueryDict | None, scene: Scene) -> None:
        super().__init__(data, scene)
        seats = [*map(scene.history.seat, scene.state.present()), *scene.history.reserves(scene.state)]
        seated = [seat.character_id for seat in seats if seat.character_id]
        self.sheets = self.sheets.filter(is_monster=False).exclude(pk__in=seated).select_related("owner")
        self.fields["characters"].queryset = self.sheets  # type: ignore[attr-defined]
        if not scene.combat.flashback:
            warn_of_other_combats(self.fields["characters"], but=scene.combat.pk)

    @property
    def has_choices(self) -> bool:
        return self.sheets.exists()

    def recruits(self) -> list[Recruit]:
        given = self.cleaned_data
        return [recruit(one, given["side"], visibility=given["visibility"]) for one in given["characters"]]


def _count_field() -> NumberField:
    return NumberField(label=_("How many"), min_value=1, max_value=MAX_COPIES, initial=1)


class MonstersForm(RecruitForm):
    tab = _("Bestiary")
    monster = Picker(
        label=_("Monster"), queryset=Character.objects.none(), empty_label="—", widget=SearchedSelect
    )
    count = _count_field()

    def __init__(self, data: QueryDict | None, scene: Scene) -> None:
        super().__init__(data, scene)
        self.fields["monster"].queryset = self.sheets.filter(is_monster=True)  # type: ignore[attr-defined]

    def recruits(self) -> list[Recruit]:
        given = self.cleaned_data
        return [
            recruit(given["monster"], given["side"], count=given["count"], visibility=given["visibility"])
        ]


class OnTheSpotForm(RecruitForm):
    tab = _("On the spot")
    name = NameField(label=_("Name"), max_length=MAX_NAME)
    level = NumberField(label=_("Level"), min_value=1, max_value=999, initial=1)
    turns = turns_field(required=False)
    count = _count_field()
    for_player = forms.BooleanField(label=_("A player controls it, from a private link"), required=False)

    def __init__(self, data: QueryDict | None, scene: Scene) -> None:
        super().__init__(data, scene)
        figures = scene.presenter.figure_fields(scene.state)
        self.fields |= figures
        self.order_fields(["name", "level", *figures])
        if scene.combat.draft:
            self.fields["for_player"].widget = forms.HiddenInput()

    def clean(self) -> None:
        if self.cleaned_data.get("for_player") and (self.cleaned_data.get("turns") or 1) > 1:
            self.add_error("turns", _("A player's fighter has one turn a round."))

    def recruits(self) -> list[Recruit]:
        given = self.cleaned_data
        profile = self.scene.presenter.improvised(self.scene.state, given)
        if not given["for_player"]:
            profile = replace(profile, turns=given["turns"] or 1, tactics="spread")
        return [
            Recruit(
                given["name"],
                given["side"],
                profile,
                None,
                given["for_player"],
                given["count"],
                given["visibility"],
            )
        ]


FORMS: dict[str, type[RecruitForm]] = {
    "characters": CharactersForm,
    "monsters": MonstersForm,
    "new": OnTheSpotForm,
}

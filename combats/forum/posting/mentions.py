"""What the players are called on the forum, so that a reminder can mention them."""

from django import forms
from django.http import QueryDict

from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.models import MAX_PSEUDONYM
from rpgcombat.community.names import NameField

from ...audiences.scene import Scene
from ...services.forum_names import given_names, owners_name


class ForumNamesForm(forms.Form):
    def __init__(self, data: QueryDict | None, scene: Scene) -> None:
        super().__init__(data, label_suffix="", auto_id="forum-names-%s")
        seats = {one.id: (one.name, scene.history.seat(one)) for one in scene.state.present()}
        players = {fighter: pair for fighter, pair in seats.items() if pair[1].for_player}
        given = given_names([seat for _name, seat in players.values()])
        for fighter, (name, seat) in players.items():
            self.fields[f"fighter-{fighter}"] = NameField(
                label=name,
                required=False,
                max_length=MAX_PSEUDONYM,
                initial=given[seat.pk],
                widget=forms.TextInput({"placeholder": owners_name(seat)}),
            )
        keep_newer_work(self)

    def names(self) -> dict[int, str]:
        """By fighter."""
        return {int(field.removeprefix("fighter-")): name for field, name in self.cleaned_data.items()}

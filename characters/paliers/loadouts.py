"""The rules' `Loadout` checks hands, grimoire slots and schools (P4, P12)."""

from rpgcombat.rules.paliers.loadout import LoadoutError

from ..forms.loadout import LoadoutForm
from .profiles import explain, gear_of, loadout_of


class PaliersLoadoutForm(LoadoutForm):
    def clean(self) -> None:
        super().clean()
        gear = {slot: gear_of(self.pieces[likeness]) for slot, likeness in self.chosen()}
        loadout = loadout_of(self.sheet.character.paliers, gear)
        try:
            loadout.check()
        except LoadoutError as error:
            self.add_error(error.place, explain(error, loadout))

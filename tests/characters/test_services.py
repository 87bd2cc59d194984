"""The services, called directly: no view or form stands guard."""

import pytest
from django.http import QueryDict
from django.utils.http import urlencode

from characters.models import Change, Character, PaliersSheet
from characters.paliers.forms import PaliersForm
from characters.refusals import Refusal, SheetDeniedError, SheetRefusedError
from characters.registry import profile_of
from characters.rewards import Loot, Reward
from characters.services import sheets
from characters.services.copies import duplicate
from characters.services.rest import Rest, grant_rest
from equipment.rulebooks import Rulebook
from rpgcombat.community.models import Member
from tests.characters.combat_end import settle
from tests.spreadsheets.files import attempt

BLANK = {
    **dict.fromkeys(["level", "hp", "max_hp", "mp", "max_mp"], 1),
    **dict.fromkeys(["weapon_tier", "off_hand_tier", "armour_tier"], 1),
    "name": "Zoé",
}


def filled(character, **changes):
    typed = BLANK | {"owner": character.owner_id or ""} | changes
    return PaliersForm(character, QueryDict(urlencode(typed)))


def refusal(write, *args):
    """Its code, having checked that it left no trace."""
    before = list(Character.objects.values()), list(PaliersSheet.objects.values()), Change.objects.count()
    with pytest.raises((SheetDeniedError, SheetRefusedError)) as caught:
        write(*args)
    assert (
        list(Character.objects.values()),
        list(PaliersSheet.objects.values()),
        Change.objects.count(),
    ) == before
    return caught.value.code


def reward(character, author, xp=5):
    start = profile_of(character).start
    settle(character, start, start, Reward(xp=xp), author=author, detail="")


def test_a_player_makes_none_of_a_gm_s_writes_even_to_their_own_draft(draft, wolf, player):
    codes = {
        refusal(sheets.approve, draft, player, draft.revision),
        refusal(sheets.set_retired, draft, player, True),
        refusal(lambda: attempt(f"Nom;XP\n{draft.name};9", author=player)),
        refusal(lambda: attempt("Nom\nZoé", author=player)),
        refusal(grant_rest, [draft], player, Rest(health=True)),
        refusal(duplicate, wolf, player),
        refusal(reward, draft, player),
        refusal(reward, draft, None),
    }
    assert codes == {Refusal.NOT_GM}


def test_a_gm_does_not_write_as_the_admin_nor_once_their_account_is_closed(nightmare, gm):
    assert refusal(sheets.save_from_admin, nightmare, gm, lambda: None) == Refusal.NOT_STAFF
    Member.objects.filter(pk=gm.pk).update(is_active=False)
    assert refusal(sheets.set_retired, nightmare, gm, True) == Refusal.NOT_GM


def test_loot_never_takes_anything_away(nightmare, gm):
    start, taken = profile_of(nightmare).start, Reward(loot=(Loot("potion", -1),))
    assert refusal(lambda: settle(nightmare, start, start, taken, author=gm, detail="")) == Refusal.LIMIT


@pytest.mark.parametrize("meanwhile", [{"owner": None}, {"retired": True}])
def test_a_player_s_right_is_judged_on_the_sheet_as_it_is_under_the_lock(draft, player, meanwhile):
    form = filled(Character.objects.get(pk=draft.pk))
    Character.objects.filter(pk=draft.pk).update(**meanwhile)
    codes = {
        refusal(sheets.save_sheet, form, player),
        refusal(sheets.change_loadout, draft, player, QueryDict()),
        refusal(sheets.change_portrait, form.character, player, None),
    }
    assert codes == {Refusal.NOT_YOURS}


def test_a_player_s_form_is_refused_once_the_sheet_is_approved(draft, player, gm):
    form = filled(Character.objects.get(pk=draft.pk))
    sheets.approve(draft, gm, draft.revision)
    assert refusal(sheets.save_sheet, form, player) == Refusal.APPROVED


def test_a_player_creates_only_a_draft_of_their_own(player, gm):
    approved = Character(system="paliers", owner=player)
    monster = sheets.blank_sheet(Rulebook("paliers"), player, is_monster=True)
    gift = filled(sheets.blank_sheet(Rulebook("paliers"), player), owner=gm.pk)
    assert refusal(sheets.save_sheet, filled(approved), player) == Refusal.APPROVED
    assert refusal(sheets.save_sheet, filled(monster), player) == Refusal.NOT_YOURS
    assert refusal(sheets.save_sheet, gift, player) == Refusal.NOT_YOURS
    own = sheets.save_sheet(filled(sheets.blank_sheet(Rulebook("paliers"), player)), player)
    assert (own.owner, own.approved) == (player, False)


def test_a_name_taken_since_the_form_was_checked_is_refused(gm):
    first, second = (filled(sheets.blank_sheet(Rulebook("paliers"), gm)) for _twice in range(2))
    assert second.is_valid()
    sheets.save_sheet(first, gm)
    assert refusal(sheets.save_sheet, second, gm) == Refusal.NAME_TAKEN


def test_what_does_not_fit_is_refused_with_its_code(nightmare, wolf, gm):
    assert refusal(sheets.change_loadout, nightmare, gm, QueryDict("weapon=x")) == Refusal.INVALID
    assert refusal(duplicate, nightmare, gm) == Refusal.NOT_A_MONSTER
    assert refusal(reward, nightmare, gm, 10**12) == Refusal.LIMIT
    assert refusal(sheets.save_sheet, filled(nightmare, hp=2), gm) == Refusal.INVALID


def test_a_draft_is_approved_only_as_it_was_read(draft, gm):
    assert refusal(sheets.approve, draft, gm, draft.revision + 1) == Refusal.STALE


def test_if_one_sheet_has_left_play_nobody_rests(party, gm):
    PaliersSheet.objects.update(hp=1)
    Character.objects.filter(pk=max(one.pk for one in party.values())).update(retired=True)
    assert refusal(grant_rest, party.values(), gm, Rest(health=True)) == Refusal.NOT_IN_PLAY

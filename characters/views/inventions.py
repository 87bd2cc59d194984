"""A GM's own spells and items, from a monster's sheet."""

from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from equipment.inventables import Inventable
from equipment.registry import CATALOGUES
from equipment.rows import HeldRow, by_name
from rpgcombat.community.access import MemberRequest, gms_only
from rpgcombat.community.paging import ranks_on_page
from rpgcombat.community.searching import answer_search

from ..forms.inventions import InventionForm, as_new
from ..holdings import first_names, holders_of, other_holders, rows_of
from ..models import Character
from ..models.possessions import BAG
from ..refusals import SheetRefusedError
from ..registry import SYSTEMS
from ..services import inventions
from .access import require_form, sheet_edited_by

INVENTIONS_A_PAGE = 20


class Listed(NamedTuple):
    kind: Inventable
    row: HeldRow


class Armament(NamedTuple):
    attack: str
    worn: list[str]


def inventions_context(request: MemberRequest, monster: Character) -> dict[str, object]:
    """What `characters/inventions.html` needs."""
    kinds, held = _kinds(monster), rows_of(monster.figures)
    own, others = [], []
    for kind in kinds:
        pks = [row.pk for row in held if isinstance(row, kind.model._meta.concrete_model or kind.model)]
        own += [Listed(kind, row) for row in by_name(kind.inventions().filter(pk__in=pks))]
        rows = kind.inventions().exclude(pk__in=pks).order_by("folded_name", "pk")
        others.append((kind, rows, rows.count()))
    total = sum(count for _kind, _rows, count in others)
    page, ranks = ranks_on_page(request, "inventions", total, INVENTIONS_A_PAGE)
    shown, start, stop = [], ranks.start, ranks.stop
    for kind, rows, count in others:  # each kind has its own table
        shown += [Listed(kind, row) for row in rows[max(start, 0) : max(min(stop, count), 0)]]
        start, stop = start - count, stop - count
    return {"inventables": kinds, "own_inventions": own, "other_inventions": shown, "inventions_page": page}


@never_cache
@gms_only
@require_form
def create(request: MemberRequest, pk: int, key: str) -> HttpResponse:
    monster, kind = _find(request, pk, key)
    if request.method != "POST":
        return _form_page(request, monster, inventions.invention_form(monster, kind, None))
    before = _armament(monster)
    try:
        row = inventions.invent(monster, kind, request.POST, request.user)
    except SheetRefusedError as refusal:
        return _refused(request, monster, kind, None, request.POST, refusal)
    messages.success(request, f"{_saved(row)} {_replacement(monster, before) or _whereabouts(monster, row)}")
    return redirect(monster)


@never_cache
@gms_only
@require_form
def edit(request: MemberRequest, pk: int, key: str, row_pk: int) -> HttpResponse:
    monster, kind = _find(request, pk, key)
    if request.method != "POST":
        if row := inventions.find_invention(kind, row_pk):
            return _form_page(request, monster, inventions.invention_form(monster, kind, row))
        return _gone(request, monster)
    try:
        row = inventions.edit_invention(monster, kind, row_pk, request.POST, request.user)
    except SheetRefusedError as refusal:
        if row := inventions.find_invention(kind, row_pk):
            return _refused(request, monster, kind, row, request.POST, refusal)
        messages.warning(
            request, _("This invention was deleted since you opened the page. Save to make it anew.")
        )
        form = inventions.invention_form(monster, kind, None, as_new(request.POST))
        return _form_page(request, monster, form, status=409)
    messages.success(request, _saved(row))
    for sheet in kind.broken_sheets(row):
        messages.warning(request, str(sheet))
    return redirect(monster)


@never_cache
@gms_only
@require_form
def delete(request: MemberRequest, pk: int, key: str, row_pk: int) -> HttpResponse:
    monster, kind = _find(request, pk, key)
    if not (row := inventions.find_invention(kind, row_pk)):
        return _gone(request, monster)
    status, reason = 200, inventions.why_it_stays(monster, row)
    if request.method == "POST":
        try:
            inventions.delete_invention(monster, kind, row_pk, request.user)
        except SheetRefusedError as refusal:
            status, reason = 409, str(refusal.message)
        else:
            messages.success(request, _("“{name}” has been deleted.").format(name=row))
            return redirect(monster)
    context = {"character": monster, "row": row, "reason": reason}
    return render(request, "characters/invention_delete.html", context, status=status)


def _kinds(monster: Character) -> list[Inventable]:
    return CATALOGUES[monster.system].inventables_of(monster.rulebook)


def _find(request: MemberRequest, pk: int, key: str) -> tuple[Character, Inventable]:
    monster = sheet_edited_by(request.user, pk)
    kind = next((one for one in _kinds(monster) if one.key == key), None)
    if not (kind and monster.is_monster):
        raise Http404
    return monster, kind


def _gone(request: MemberRequest, monster: Character) -> HttpResponse:
    messages.warning(request, _("This invention has been deleted."))
    return redirect(monster)


def _saved(row: HeldRow) -> str:
    text = _("“{name}” is saved, and secret.") if row.secret else _("“{name}” is saved, and published.")
    return text.format(name=row)


def _armament(monster: Character) -> Armament:
    worn = [held.label for held in monster.figures.belongings() if held.slot != BAG]
    return Armament(SYSTEMS[monster.system].attack_of(monster), sorted(worn))


def _replacement(monster: Character, before: Armament) -> str:
    """Nothing if the new row has taken the place of nothing."""
    after = _armament(monster)
    if after.attack != before.attack:
        text = _("{name} now strikes with “{new}”, in place of “{old}”.")
        return text.format(name=monster, new=after.attack, old=before.attack)
    if gone := [label for label in before.worn if label not in after.worn]:
        return _("{name} now has it, in place of “{old}”.").format(name=monster, old=", ".join(gone))
    return ""


def _whereabouts(monster: Character, row: HeldRow) -> str:
    held = [one for one in monster.figures.belongings() if one.item == row]
    if held and all(one.slot == BAG and one.is_gear for one in held):
        text = _("It is in the bag of {name}, since it does not go with the rest of the loadout.")
    elif holders_of(row).exists():
        text = _("{name} now has it.")
    else:
        text = _("For {name} to use it, choose it in one of its spells.")
    return text.format(name=monster)


def _refused(
    request: MemberRequest,
    monster: Character,
    kind: Inventable,
    row: HeldRow | None,
    sent: QueryDict,
    refusal: SheetRefusedError,
) -> HttpResponse:
    form = inventions.invention_form(monster, kind, row, sent)
    if form.is_valid():
        form.main.add_error(None, refusal)
    return _form_page(request, monster, form, status=409 if form.has_conflict() else 422)


def _form_page(
    request: MemberRequest, monster: Character, form: InventionForm, status: int = 200
) -> HttpResponse:
    if found := answer_search(request, form.main):
        return found
    context = {
        "character": monster,
        "form": form,
        "others": first_names(other_holders(form.row, monster)) if form.row.pk else "",
        "refused": form.main.is_bound and not form.is_valid(),
    }
    return render(request, "characters/invention.html", context, status=status)

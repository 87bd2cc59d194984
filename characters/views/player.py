"""What a player may always change: the portrait and the loadout."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.merging import has_conflict

from ..models.character import PORTRAIT_ID_LENGTH
from ..portraits import PortraitForm, current_name, stored_picture
from ..refusals import SheetRefusedError
from ..registry import SYSTEMS
from ..services.sheets import change_loadout, change_portrait
from .access import require_form, sheet_equipped_by


@never_cache
@members_only
@require_form
def loadout(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_equipped_by(request.user, pk)
    form_class = SYSTEMS[character.system].loadout_form
    if request.method != "POST":
        return render(
            request, "characters/loadout.html", {"character": character, "form": form_class(character)}
        )
    try:
        change_loadout(character, request.user, request.POST)
    except SheetRefusedError as refusal:
        form = form_class(character, request.POST)
        if form.is_valid():
            form.add_error(None, refusal)
        context = {"character": character, "form": form}
        return render(request, "characters/loadout.html", context, status=409 if has_conflict(form) else 422)
    messages.success(request, _("The sheet of {name} is saved.").format(name=character.name))
    return redirect(character)


@members_only
@require_form
def portrait(request: MemberRequest, pk: int) -> HttpResponse:
    character = sheet_equipped_by(request.user, pk)
    form = PortraitForm(request.POST, request.FILES) if request.method == "POST" else PortraitForm()
    form.label_suffix = ""
    removing = "remove" in request.POST
    if not removing and not form.is_valid():
        context = {"character": character, "form": form}
        return render(request, "characters/portrait.html", context, status=422 if form.is_bound else 200)
    change_portrait(character, request.user, None if removing else form.cleaned_data["picture"])
    messages.success(request, _("The sheet of {name} is saved.").format(name=character.name))
    return redirect(character)


@require_safe
def picture(request: HttpRequest, name: str) -> HttpResponse:
    """For anyone who has the address: forums and public logs show portraits."""
    current = current_name(name)
    if not current or not (content := stored_picture(current)):
        raise Http404
    is_one_version = name == current and len(name) > PORTRAIT_ID_LENGTH
    kept = "max-age=31536000, immutable" if is_one_version else "max-age=3600"
    return HttpResponse(content, content_type="image/webp", headers={"Cache-Control": f"public, {kept}"})

"""A GM gives a combat its own banner."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from rpgcombat.community.access import MemberRequest, members_only
from rpgcombat.community.forms import Plain
from rpgcombat.community.look import files
from rpgcombat.community.look.views import previews_files
from rpgcombat.community.pictures import PictureField

from ..access import combat_run_by
from ..services import banners
from ..services.authors import GM
from ..services.locked import DeclinedError


class BannerForm(Plain, forms.Form):
    banner = PictureField(files.BANNER_SIZE, label=gettext_lazy("Banner"))


@never_cache
@previews_files
@members_only
def edit(request: MemberRequest, pk: int) -> HttpResponse:
    combat, removing = combat_run_by(request.user, pk), "remove" in request.POST
    form = BannerForm(request.POST, request.FILES) if request.method == "POST" else BannerForm()
    if not removing and not form.is_valid():
        context = {"combat": combat, "form": form}
        return render(request, "combats/banner.html", context, status=422 if form.is_bound else 200)
    try:
        banners.change(combat, GM(request.user), None if removing else form.cleaned_data["banner"])
    except DeclinedError as error:
        messages.error(request, str(error))
    else:
        done = _("The combat now has the forum's banner.") if removing else _("The banner has been saved.")
        messages.success(request, done)
    return redirect(combat)

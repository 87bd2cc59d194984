"""A fighter's own page. Its link is all that a player needs."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from characters.registry import SYSTEMS
from characters.setbacks import setback_of
from characters.views.for_the_forum import for_the_forum
from characters.views.reading import figures_context
from rpgcombat.community.access import member_of

from .. import devices
from ..access import seat_opened_by
from ..audiences.own import own
from ..audiences.panel import in_words, panel
from ..audiences.scene import Scene
from ..duels.buttons import buttons
from ..forms.declaration import DeclarationForm
from ..models import Combat, Kind, Seat
from ..rivals import refuse_a_rival
from ..services import declaring, playing
from ..services.authors import Player
from ..services.locked import DeclinedError
from .following import player_page
from .replies import is_htmx, posted, posted_number, with_revision


def _seat(request: HttpRequest, token: str) -> Seat:
    seat = seat_opened_by(token)
    if seat.combat.kind == Kind.DUEL and seat.character:
        refuse_a_rival(request, seat.character)
    return seat


def _form(seat: Seat, data: QueryDict | None = None) -> tuple[Scene, DeclarationForm | None]:
    scene = Scene(seat.combat, gm=False)
    fighter = scene.history.fighter_in(seat, scene.state)
    return scene, DeclarationForm(data, scene, fighter) if fighter else None


def _show(
    request: HttpRequest,
    seat: Seat,
    scene: Scene,
    form: DeclarationForm | None,
    declined: str = "",
    confirmation: str = "",
) -> HttpResponse:
    url = seat.get_absolute_url()
    context: dict[str, object] = {"url": url, "declined": declined, "confirmation": confirmation}
    if form:
        context |= {"panel": panel(form), "own": own(scene, form.fighter, devices.characters_played(request))}
    context["duel"] = buttons(seat, scene)
    status = 422 if declined or (form and form.errors) else 200
    if is_htmx(request):
        return with_revision(
            render(request, "combats/panel/own.html", context, status=status), scene.revision
        )
    return player_page(request, scene, url, context, status)


def _act(
    request: HttpRequest,
    token: str,
    data: QueryDict | None,
    act: Callable[[Seat, Player, DeclarationForm], str],
) -> HttpResponse:
    """`act` returns its confirmation."""
    seat = _seat(request, token)
    scene, form = _form(seat, data)
    if not form:
        return _show(request, seat, scene, form, _("That fighter is not in the combat."))
    if form.is_bound and not form.is_valid():
        return _show(request, seat, scene, form)
    try:
        confirmation = act(seat, Player(seat, member_of(request)), form)
    except DeclinedError as error:
        return _show(request, seat, scene, form, str(error))
    if is_htmx(request):
        return _show(request, seat, *_form(seat_opened_by(token)), confirmation=confirmation)
    if confirmation:
        messages.success(request, confirmation)
    return redirect(seat)


def _noted(form: DeclarationForm, combat: Combat) -> str:
    """`form` is from before the declaration, which may have made `combat` play the round."""
    scene, given = form.scene, form.cleaned_data
    if not given["actions"]:
        return _("Your declaration is withdrawn.")
    actions = ", ".join(in_words(scene, form.fighter, given["actions"]))
    is_played = combat.published and combat.published.round_after > given["round"]
    noted, played = (
        _("Noted for round {round}: {actions}."),
        _("Noted: {actions}. Round {round} has been played."),
    )
    return (played if is_played else noted).format(round=given["round"], actions=actions)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def play(request: HttpRequest, token: str) -> HttpResponse:
    def declare(seat: Seat, author: Player, form: DeclarationForm) -> str:
        given = form.cleaned_data
        declaring.declare(
            seat.combat,
            author,
            form.fighter.id,
            given["round"],
            given["actions"],
            unfinished=not given["finish"],
        )
        return _noted(form, seat.combat)

    if posted(request) is not None:
        return _act(request, token, request.POST, declare)
    seat = _seat(request, token)
    owner = seat.character.owner_id if seat.character else None
    # Its owner finds it by signing in. After signing out, not even a reload may leave it on the home page.
    if owner and owner == request.user.pk:
        return devices.note_owner(request, _show(request, seat, *_form(seat)))
    if is_htmx(request) or str(owner) in devices.owners_seen(request):
        return _show(request, seat, *_form(seat))
    devices.remember(request, token)
    return devices.save(request, _show(request, seat, *_form(seat)))


@require_safe
@never_cache
def sheet(request: HttpRequest, token: str) -> HttpResponse:
    """Members get the sheet's own page. Anyone else may only read it."""
    seat = seat_opened_by(token)
    if not (character := seat.played_sheet):
        raise Http404(_("This fighter has no sheet."))
    if request.user.is_authenticated:
        return redirect(character)
    details = SYSTEMS[character.system].details(character)
    context = figures_context(character, details) | for_the_forum(request, character, details)
    context |= {"url": seat.get_absolute_url(), "title": seat.combat.title, "setback": setback_of(character)}
    return render(request, "combats/player_sheet.html", context)


@require_POST
def stance(request: HttpRequest, token: str) -> HttpResponse:
    def give(seat: Seat, author: Player, form: DeclarationForm) -> str:
        declaring.set_stance(seat.combat, author, form.fighter.id, request.POST.get("stance", ""))
        return ""  # its button shows as pressed

    return _act(request, token, None, give)


@require_POST
def answer(request: HttpRequest, token: str) -> HttpResponse:
    def choose(seat: Seat, author: Player, form: DeclarationForm) -> str:
        step, choice = posted_number(request, "step"), request.POST.get("choice", "")
        playing.choose(seat.combat, author, form.fighter.id, step, choice)
        return _("Your defence has been played.")

    return _act(request, token, None, choose)

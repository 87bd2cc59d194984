"""Writing a challenge, and the page that its link opens."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from characters.views.access import require_form
from rpgcombat.community.access import MemberRequest, absolute_url, members_only
from rpgcombat.community.searching import answer_search

from ...models import Combat
from ...models.challenges import Challenge
from ...services import challenges
from ...services.entrants import Visitor, able
from ...services.locked import DeclinedError
from ...views.replies import posted
from .. import lists
from ..forms import ChallengeForm
from ..visitors import named, own_first, sheet_named, visitor_of

ANSWERS = {"accept": challenges.accept, "decline": challenges.decline, "withdraw": challenges.withdraw}


@members_only
@require_form
@never_cache
def new(request: MemberRequest) -> HttpResponse:
    """`?character=` or `?opponent=` picks one, and with it the rulebook."""
    visitor = visitor_of(request)
    mine = own_first(request, able(visitor.characters))
    character = named(request, "character", mine)
    opponent = next(iter(able(sheet_named(request, "opponent"))), None)
    lead = character or opponent or next(iter(mine), None)
    peers = [one for one in mine if lead and one.rulebook == lead.rulebook]
    own = sorted(peers, key=lambda one: one != character)
    form = ChallengeForm(posted(request), own, request.user, opponent) if own else None
    if form and (found := answer_search(request, form)):
        return found
    if form and not form.has_opponents:
        form = None
    if form and form.is_valid():
        try:
            return redirect(challenges.send(visitor, *form.teams(), form.terms()))
        except challenges.AlreadyOpenError as error:
            messages.info(request, str(error))
            return redirect(error.challenge)
        except DeclinedError as error:
            form.add_error(None, str(error))
    context = {
        "form": form,
        "system": lead.rulebook.name if lead else "",
        "has_own": bool(own),
        "elsewhere": [(one.pk, one.name, one.rulebook.name) for one in mine if one not in peers],
    }
    status = 422 if request.method == "POST" else 200
    return render(request, "combats/duels/new_challenge.html", context, status=status)


def _challenge_at(token: str) -> Challenge:
    if challenge := Challenge.objects.filter(token=token).select_related("author", "combat").first():
        return challenge
    raise Http404(_("There is no challenge at this address. Check that the link is whole."))


@require_form
@never_cache
def show(request: HttpRequest, token: str) -> HttpResponse:
    """Once the duel has begun, it leads each player to their own page, and anyone else to the log."""
    challenge, visitor = _challenge_at(token), visitor_of(request)
    if request.method == "POST":
        _answer(request, challenge, visitor)
        return redirect(challenge)
    if challenge.combat:
        page = _page_in(challenge.combat, visitor)
        if page == challenge.combat.log_url and not visitor.member and not challenge.combat.ended_at:
            messages.info(
                request, _("The duel has begun. If you play in it, sign in or open your private link.")
            )
        return redirect(page)
    context = {"challenge": lists.shown(challenge, visitor), "link": absolute_url(request, request.path)}
    return render(request, "combats/duels/challenge.html", context)


def _answer(request: HttpRequest, challenge: Challenge, visitor: Visitor) -> None:
    asked = request.POST.get("answer", "")
    if asked not in ANSWERS:
        messages.error(request, _("Nothing was done. Press one of the buttons."))
        return
    try:
        ANSWERS[asked](challenge, visitor)
    except DeclinedError as error:
        if (asked, error.code) != ("accept", Challenge.Status.ACCEPTED):  # that is what was wanted
            messages.error(request, str(error))


def _page_in(combat: Combat, visitor: Visitor) -> str:
    seats = list(
        combat.seats.filter(for_player=True, character__in=visitor.characters).select_related("character")
    )
    owned = [
        one for one in seats if visitor.member and one.character and one.character.owner == visitor.member
    ]
    return (owned or seats)[0].get_absolute_url() if seats else combat.log_url


@require_safe
@never_cache
def watch(request: HttpRequest, token: str) -> HttpResponse:
    """The page asks every few seconds, and reloads once someone has answered."""
    challenge = _challenge_at(token)
    is_same = request.GET.get("key") == lists.key_of(challenge, challenges.duellists_of(challenge))
    return HttpResponse(status=204) if is_same else HttpResponseClientRefresh()

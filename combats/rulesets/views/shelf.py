from django.http import HttpResponse
from django.shortcuts import render

from equipment.rulesets import Ruleset
from rpgcombat.community.access import MemberRequest, staff_only


@staff_only
def list_rulesets(request: MemberRequest) -> HttpResponse:
    return render(request, "rulesets/list.html", {"rulesets": Ruleset.objects.all()})

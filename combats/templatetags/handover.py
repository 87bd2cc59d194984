"""A member's combats, for their account: that page belongs to a lower app, which cannot import this one."""

from django import template

from rpgcombat.community.models import Member

from ..forms.handover import HandoverForm

register = template.Library()


@register.simple_tag
def handover_form(member: Member, staff: Member) -> HandoverForm:
    return HandoverForm(member, staff)

"""Members who challenge each other through the pages."""

from dataclasses import dataclass

from django.test import Client
from django.urls import reverse

from characters.models import Character
from combats.models.challenges import Challenge
from combats.services.entrants import Visitor
from rpgcombat.community.models import Member
from tests.combats.fights import table_of
from tests.combats.table import text_of

USUAL = {"real_stakes": False, "ends_at": 0, "pace": "declared", "days_a_round": 3, "absence": "wait"}


@dataclass
class Person:
    member: Member
    sheet: Character
    browser: Client

    @property
    def visitor(self):
        return Visitor(self.member, self.member.characters.all())

    def reads(self, url):
        return text_of(self.browser.get(url, follow=True))

    def sends(self, other, **fields):
        fields = USUAL | {"character": self.sheet.pk, "opponent": other.sheet.pk} | fields
        return self.browser.post(reverse("combats:new_challenge"), fields)

    def challenges(self, other, **fields):
        response = self.sends(other, **fields)
        assert response.status_code == 302, text_of(response)
        return Challenge.objects.first()

    def answers(self, challenge, answer="accept"):
        return answer_from(self.browser, challenge, answer)

    def duels(self, other, **fields):
        other.answers(challenge := self.challenges(other, **fields))
        return table_of(challenge.combat)


def answer_from(browser, challenge, answer="accept"):
    """What the page then says. It reads the challenge again."""
    response = browser.post(challenge.get_absolute_url(), {"answer": answer}, follow=True)
    challenge.refresh_from_db()
    return text_of(response)

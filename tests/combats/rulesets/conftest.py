import json

import pytest

from combats.rulesets.drafts import Draft
from combats.rulesets.parts import Part
from tests import rulesets


class Desk:
    """A member of staff in the editor. A page is such as "stats" or "actions/attaque"."""

    def __init__(self, client, ruleset):
        self.client, self.ruleset = client, ruleset

    def url(self, page):
        return f"/rulesets/{self.ruleset.slug}/{page}/"

    @property
    def draft(self):
        self.ruleset.refresh_from_db()
        return Draft.of(self.ruleset)

    @property
    def document(self):
        return self.draft.document

    def seen(self, page):
        return Part(*page.split("/")).fingerprint(self.draft)

    def send(self, page, *edits, seen=None):
        """Each edit is a name, then perhaps a value, then perhaps whether it is final."""
        edits = [dict(zip(("name", "value", "final"), one, strict=False)) for one in edits]
        body = json.dumps({"seen": seen or self.seen(page), "edits": edits})
        return self.client.post(self.url(page), body, "application/json").json()

    def press(self, page, name, *, insists=False):
        return self.send(page, (name, "", insists))

    def text(self, page, **query):
        return self.client.get(self.url(page), query).text.replace("\u00a0", " ")

    def publish(self):
        seen = self.client.get(self.url("changes")).context["seen"]
        return self.client.post(self.url("changes"), {"seen": seen}, follow=True).text


@pytest.fixture
def desk_for(staff, visit):
    return lambda name="example": Desk(visit(staff), rulesets.published(name))


@pytest.fixture
def desk(desk_for):
    return desk_for()

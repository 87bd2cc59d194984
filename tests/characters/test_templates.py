"""The templates that a ruleset starts from: valid, alike in both languages, and good games."""

import pytest
from django.core.exceptions import ValidationError

from characters.custom.profiles import profile_of
from characters.custom.starters import TEMPLATES, start_from
from rpgcombat.community.models import Forum

every_template = pytest.mark.parametrize("key", TEMPLATES)
every_language = pytest.mark.parametrize("language", ["fr", "en"])


@every_template
@every_language
def test_a_template_starts_an_unpublished_ruleset_whose_sheets_can_fight(db, key, language):
    forum = Forum.current()
    forum.language = language
    forum.save()
    ruleset = start_from(key, None)
    assert (ruleset.template, ruleset.is_published) == (key, False)
    assert ruleset.name == TEMPLATES[key].document(language)["name"]
    characters = list(ruleset.characters.all())
    assert sum(one.is_monster for one in characters) >= 3 <= sum(not one.is_monster for one in characters)
    assert all(profile_of(one).max_hp > 0 for one in characters)


def test_a_template_can_be_used_twice_but_a_name_only_once(db):
    assert [start_from("chakra", None).name for _ in range(2)] == ["Ninjas", "Ninjas 2"]
    assert start_from("chakra", None, "Konan").name == "Konan"
    with pytest.raises(ValidationError):
        start_from("d20", None, "konan")

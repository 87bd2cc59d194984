from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.utils import timezone

from combats.models import Combat
from equipment.paliers.items import PaliersItem
from rpgcombat.community.models import Member
from tests.combats.table import Table
from tests.replaying import replayed
from tests.rewinding import Snapshot


@pytest.fixture
def built():
    return []


@pytest.fixture
def duel(gm, built):
    """Each call is rolled back, as a test is. It returns what it found in the database."""

    @replayed
    def build(hero):
        built.append(hero)
        table = Table(gm)
        table.add(hero)
        return table

    def attempt(hero):
        with transaction.atomic():
            found = build(hero).state, Combat.objects.get().created_at
            transaction.set_rollback(True)
        return found

    return attempt


def test_the_second_call_gets_the_same_rows_as_if_just_written(duel, built, monkeypatch):
    state, _ = duel("Brann")
    later = timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    again, created_at = duel("Brann")
    assert (again, built) == (state, ["Brann"])
    assert later - timedelta(minutes=1) < created_at <= later


def test_other_arguments_or_other_rows_are_built_anew(duel, built):
    duel("Brann")
    duel("Ysée")
    PaliersItem.objects.filter(key="potion").update(name="Élixir")
    duel("Brann")
    assert built == ["Brann", "Ysée", "Brann"]


def test_each_call_gets_its_own_result_which_holds_its_own_arguments(gm):
    seat, same_gm = replayed(lambda member: [member]), Member.objects.get(pk=gm.pk)
    seat(gm).clear()
    assert seat(same_gm)[0] is same_gm


def test_a_function_that_changes_a_row_is_refused(db):
    with pytest.raises(AssertionError, match="Only new rows"):
        replayed(PaliersItem.objects.update)(retired=True)


def test_rewinding_undoes_what_was_added_changed_and_deleted(transactional_db):
    def found():
        return [set(one.objects.values_list("pk", "name")) for one in (PaliersItem, Permission, Group)]

    snapshot, before = Snapshot(), found()
    Group.objects.create(name="Autre")
    PaliersItem.objects.filter(key="potion").update(name="Élixir")
    Permission.objects.all().delete()
    snapshot.rewind()
    assert found() == before

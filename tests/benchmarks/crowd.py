"""The bulk of a large forum: copies of its landmarks under other names, inserted a table at a time."""

from collections import defaultdict
from copy import copy
from datetime import timedelta
from functools import cache
from itertools import count

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection
from django.db.models import Max
from django.utils import timezone

from characters.models import Change, Character
from combats.models import Kind
from rpgcombat.community.models import Link, Member
from rpgcombat.community.names import fold

SHEETS, ROWS, COMBATS, MEMBERS, ENCOUNTERS = 3000, 5000, 3000, 1000, 300
HELD_ROWS = {
    "paliers": ["PaliersItem", "PaliersSpell"],
    "kiukuni": ["KiukuniItem", "KiukuniSpell"],
    "memtis": ["MemtisItem", "MemtisSpell"],
    "custom": ["CustomRow"],
}
# Half of everything is in one system, as no forum plays four evenly.
SHARES = ("paliers", "custom", "paliers", "kiukuni", "paliers", "memtis")
SYLLABLES = ("al", "bré", "cor", "dra", "é", "fen", "gal", "hé", "is", "jo", "ka", "lu", "mor", "né", "or")
FIVE_YEARS = timedelta(days=5 * 365)


class Crowd:
    def __init__(self, landmarks, scale, random):
        self.landmarks, self.scale, self.random = landmarks, scale, random
        self.new = defaultdict(list)
        self.ids = cache(lambda model: count((model.objects.aggregate(last=Max("pk"))["last"] or 0) + 1))
        self.children = cache(lambda row, name: list(getattr(row, name).all()))
        self.gms, self.players = [], []
        self.characters, self.monsters = defaultdict(list), defaultdict(list)

    def add(self):
        for add_one, total in (
            (self.member, MEMBERS),
            (self.catalogue_row, ROWS),
            (self.sheet, SHEETS),
            (self.encounter, ENCOUNTERS),
            (self.combat, COMBATS),
        ):
            for number in range(round(total * self.scale)):
                add_one(SHARES[number % len(SHARES)], number // len(SHARES))
        for model, rows in self.new.items():
            model.objects.bulk_create(rows, batch_size=500)
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(self.new)):
                cursor.execute(statement)

    def keep(self, row):
        model = type(row)
        if not model._meta.pk.is_relation:
            row.pk = next(self.ids(model))
        self.new[model].append(row)
        return row

    def copy(self, row, **changes):
        twin = copy(row)
        twin._state.adding, twin._state.fields_cache = True, {}
        for name, value in changes.items():
            setattr(twin, name, value)
        return self.keep(twin)

    def copy_whole(self, row, **changes):
        """With its own rows in other tables, such as a weapon's strikes or a sheet's spells."""
        twin = self.copy(row, **changes)
        for link in row._meta.related_objects:
            if link.one_to_many and link.field.name in ("sheet", "weapon"):
                for child in self.children(row, link.get_accessor_name()):
                    self.copy(child, **{link.field.attname: twin.pk})
        for field in row._meta.many_to_many:
            for other in self.children(row, field.name):
                ends = {f"{field.m2m_field_name()}_id": twin.pk, field.m2m_reverse_field_name(): other}
                self.keep(field.remote_field.through(**ends))
        return twin

    def word(self):
        return "".join(self.random.choices(SYLLABLES, k=3)).capitalize()

    def name(self, row):
        """Unique, by the id."""
        row.name = f"{self.word()} {self.word()} {row.pk}"
        return row

    def token(self):
        return f"{self.random.getrandbits(128):032x}"

    def date(self):
        return timezone.now() - FIVE_YEARS * self.random.random()

    def member(self, system, rank):
        is_gm = len(self.new[Member]) % 20 == 0
        member = self.keep(Member(password="!", is_gm=is_gm, date_joined=self.date()))
        member.username = f"{self.word()}{member.pk}"
        member.folded_name = fold(member.username)
        (self.gms if is_gm else self.players).append(member)
        invitation = Link(
            purpose="invitation", role="player", digest=self.token(), made_by=self.landmarks.staff
        )
        invitation.expires_at = timezone.now() + timedelta(days=7)
        invitation.spent_at = None if rank % 50 == 1 else member.date_joined
        self.keep(invitation)

    def catalogue_row(self, system, rank):
        model = apps.get_model("equipment", HELD_ROWS[system][rank % len(HELD_ROWS[system])])
        shipped = self.children(model, "objects")
        row = self.copy_whole(self.random.choice(shipped), retired=rank % 20 == 7)
        row.key, row.name = f"own-{row.pk}", f"{row.name[:30]} {self.word()} {row.pk}"

    def sheet(self, system, rank):
        corner = self.landmarks.corners[system]
        is_monster = rank % 3 == 1
        model = corner.monster if is_monster else self.random.choice(corner.party)
        sheet = self.name(self.copy(model, key=None, portrait="", retired=rank % 10 == 9))
        sheet.owner = None if is_monster else self.random.choice(self.players)
        sheet.approved = is_monster or rank % 100 != 5
        sheet.open_for_training = is_monster and rank % 4 == 1
        self.copy_whole(model.figures, character_id=sheet.pk)
        (self.monsters if is_monster else self.characters)[system].append(sheet)

    def sheet_for(self, seat, corner, rank):
        """Who sits where `seat` was, in the system's combat of that rank."""
        if seat.character_id == corner.party[0].pk and rank % 3 == 0:
            return corner.party[0]
        if seat.character_id == corner.monster.pk and rank % 2 == 0:
            return corner.monster
        is_monster = seat.character_id == corner.monster.pk
        pool = (self.monsters if is_monster else self.characters)[corner.monster.system]
        return self.random.choice(pool) if pool else Character(pk=seat.character_id)

    def gm(self, rank):
        return self.landmarks.gm if rank % 5 == 0 else self.random.choice(self.gms)

    def encounter(self, system, rank):
        corner = self.landmarks.corners[system]
        encounter = self.name(self.copy(corner.encounter, owner=self.gm(rank)))
        for seat in self.children(corner.encounter, "seats"):
            self.copy(seat, encounter_id=encounter.pk, character_id=self.sheet_for(seat, corner, rank).pk)

    def combat(self, system, rank):
        """One in fifty is under way, among other people than the landmarks. One in ten was a duel."""
        corner = self.landmarks.corners[system]
        runs = rank % 50 == 1
        model = corner.running if runs else corner.ended
        began = self.date()
        combat = self.copy(model, slug=self.token(), gm=self.gm(rank), created_at=began, encounter=None)
        combat.title, combat.ended_at = f"{self.word()} contre {self.word()}", None if runs else began
        seats, profiles, steps = [], {}, {None: None}
        for seat in self.children(model, "seats"):
            sheet = self.sheet_for(seat, corner, 1 if runs else rank)
            twin = self.copy(seat, combat_id=combat.pk, character_id=sheet.pk, token=self.token())
            for profile in self.children(seat, "profiles"):
                profiles[profile.pk] = self.copy(profile, seat_id=twin.pk).pk
            if seat.for_player:
                seats.append(sheet)
                self.keep(Change(character_id=sheet.pk, cause="combat", detail=combat.title, differences=[]))
        for step in self.children(model, "steps"):
            fighters = [one | {"profile_id": profiles[one["profile_id"]]} for one in step.state["fighters"]]
            state, parent = step.state | {"fighters": fighters}, steps[step.parent_id]
            steps[step.pk] = self.copy(step, combat_id=combat.pk, parent_id=parent, state=state).pk
        combat.head_id, combat.published_id = steps[model.head_id], steps[model.published_id]
        if rank % 10 == 3:
            self.make_duel(combat, corner.challenge, dict.fromkeys(seats))

    def make_duel(self, combat, model, sheets):
        combat.kind, combat.gm, combat.flashback = Kind.DUEL, None, True
        author = self.random.choice(self.players)
        challenge = self.copy(
            model, token=self.token(), author=author, status="accepted", combat_id=combat.pk
        )
        for duellist, sheet in zip(self.children(model, "duellists"), sheets, strict=False):
            who = {"character_id": sheet.pk, "member_id": sheet.owner_id, "owner_id": sheet.owner_id}
            self.copy(duellist, challenge_id=challenge.pk, accepted=True, **who)

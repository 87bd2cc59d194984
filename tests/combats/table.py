"""A combat to drive from a test, through the same services as the pages."""

import html
import re

from django.urls import reverse

from characters.models import Character
from characters.services.samples import prepare_demo, sample_sheets
from combats.audiences import log
from combats.audiences.scene import Scene
from combats.models import Combat
from combats.narration.lines import plain
from combats.services import creating, declaring, ending, playing, roster, undoing
from combats.services.authors import GM, Player
from equipment.rulebooks import offered_rulebooks
from rpgcombat.community.models import Forum
from rpgcombat.rules.dice import Dice
from tests.dice import SECRET, same_dice


def rulebook_key(system):
    """`custom` stands for the demo's ruleset."""
    if system != "custom":
        return system
    prepare_demo()
    return next(key for key, book in offered_rulebooks(Forum.current()).items() if book.ruleset)


class Table:
    """Fighters are named by their names. The secret is fixed, so a test always rolls the same dice."""

    def __init__(self, gm, system="paliers", title="Les loups du col", **options):
        self.gm = gm
        with same_dice(SECRET):  # from the start, since random tactics are seeded from it
            self.pk = creating.create(gm, title, rulebook_key(system), options).pk

    @property
    def combat(self):
        return Combat.objects.get(pk=self.pk)

    @property
    def by_gm(self):
        """The GM, who has seen everything."""
        return GM(self.gm, Combat.objects.values_list("revision", flat=True).get(pk=self.pk))

    def by_player(self, name):
        """Whoever holds that fighter's link."""
        return Player(self.seat(name))

    def scene(self, gm=True):
        return Scene(self.combat, gm=gm)

    @property
    def state(self):
        return self.scene().state

    def __getitem__(self, name):
        return _named(self.scene(), name)

    def seat(self, name):
        scene = self.scene()
        return scene.history.seat(_named(scene, name))

    def sheet(self, name):
        """A sample character or a starter monster."""
        self.cast()
        return Character.objects.get(name=name, system=self.combat.system)

    def cast(self):
        """The sample party, and its foes with their numbers."""
        return sample_sheets(self.combat.rulebook.key, None)

    def add(self, name, side=None, **how):
        sheet = self.sheet(name)
        side = side or ("Meute" if sheet.is_monster else "Aventuriers")
        roster.add(self.combat, self.by_gm, [roster.recruit(sheet, side, **how)])

    def improvise(self, name, side="Meute", hp=100, dice="1d6", level=1, **how):
        profile = self.scene().system.improvise(self.scene().state, level, hp, Dice.parse(dice))
        roster.add(self.combat, self.by_gm, [roster.Recruit(name, side, profile, **how)])

    def action(self, do, target=None, **details):
        return _action(self.scene(), do, target, details)

    def declare(self, name, do="attack", target=None, *, as_gm=False, **details):
        scene = self.scene()
        fighter = _named(scene, name)
        seat = scene.history.seat(fighter)
        author = self.by_gm if as_gm or not seat.for_player else Player(seat)
        actions = [_action(scene, do, target, details)] if do else []
        declaring.declare(scene.combat, author, fighter.id, scene.state.round, actions)

    def decide(self, command):
        playing.decide(self.combat, self.by_gm, command)

    def resolve(self, whole_round=True):
        playing.resolve(self.combat, self.by_gm, whole_round=whole_round)

    def undo(self, count=1):
        undoing.undo(self.combat, self.by_gm, count)

    def configure(self, co_gms=(), **settings):
        creating.configure(self.combat, self.by_gm, co_gms, **settings)

    def end(self):
        ending.end(self.combat, self.by_gm)

    def log(self, gm=True):
        """The sentences that are in force."""
        entries = (entry for one in log.rounds(self.scene(gm), 1) for entry in one.entries)
        return [
            plain(line.sentence).replace("\u00a0", " ")
            for entry in entries
            if not entry.undone
            for line in entry.lines
        ]

    def url(self, name, *args):
        return reverse(f"combats:{name}", args=[self.pk, *args])

    def link(self, name):
        return self.seat(name).get_absolute_url()

    def post(self, client, name, /, *args, **fields):
        """As the dashboard posts: with htmx, and with the revision that it shows."""
        fields = {"revision": self.combat.revision, **fields}
        return client.post(self.url(name, *args), fields, headers={"HX-Request": "true"})


def _named(scene, name):
    return next(fighter for fighter in scene.state.fighters if fighter.name == name)


def _action(scene, do, target, details):
    return scene.system.action_type(do=do, target=_named(scene, target).id if target else 0, **details)


def text_of(response):
    """What a reader sees of a page or a fragment."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())

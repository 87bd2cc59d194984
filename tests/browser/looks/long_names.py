"""Run in a server's shell. Every other name has no space at which to break."""

from itertools import cycle

from django.apps import apps

from characters.models import Character
from characters.services.samples import sample_sheets
from combats.models import Pace
from combats.samples import make_samples
from combats.services import creating, duels, encounters, ending, playing, roster
from combats.services.authors import GM
from equipment.rows import CatalogueRow
from rpgcombat.community.models import Forum, Member

ENDINGS = cycle(["Interminable" * 10, " de la Très Haute et Très Ancienne Maison du Nord" * 3])


def long(name, length=60):
    return (name + next(ENDINGS))[:length].strip()


def lengthen(rows, field="name"):
    for row in rows:
        name = long(getattr(row, field), row._meta.get_field(field).max_length)
        rows.filter(pk=row.pk).update(**{field: name})


def fight(gm, party, foes):
    combat = creating.create(gm, long("", 120), "paliers", flashback=True)
    sides = long("A"), long("B")
    recruits = [roster.recruit(one, sides[0]) for one in party]
    recruits += [roster.recruit(foe, sides[1], count=count) for foe, count in foes]
    roster.add(combat, GM(gm), recruits)
    for _ in range(2):
        playing.resolve(combat, GM(gm))
    return combat


def fill():
    """Prints a dashboard's address, then those to visit first."""
    Member.objects.update(is_staff=True)
    lengthen(Forum.objects.all())
    lengthen(Member.objects.all(), "username")
    lengthen(Character.objects.all())
    for model in apps.get_models():
        if issubclass(model, CatalogueRow):
            lengthen(model.objects.all())
    gm, (party, foes) = Member.objects.get(), sample_sheets("paliers", None)
    Character.objects.filter(pk=party[0].pk).update(owner=gm)
    running, over = fight(gm, party, foes), fight(gm, party, foes)
    encounters.save(over, GM(gm), long("", 120))
    ending.end(over, GM(gm))
    duellists = duels.sides_of(party[1:2], party[2:3])
    duel = duels.start(long("", 120), duellists, 0, pace=Pace.DECLARED, flashback=True)
    seat = running.seats.filter(for_player=True)[0]
    pages = [one.get_absolute_url() for one in (running, party[0], duel.seats.first(), seat)]
    for combat in make_samples(gm)[1:]:  # the other systems
        seat = combat.seats.filter(for_player=True)[0]
        pages += [one.get_absolute_url() for one in (combat, seat, seat.character)]
    print(*pages, running.log_url, f"{over.log_url}summary/", f"{over.log_url}dice/")

import json
from argparse import ArgumentParser

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.utils import translation

from characters.services.samples import prepare_demo
from rpgcombat.community.links import sign_in_path
from rpgcombat.community.models import Forum, Member

from ...models import Combat
from ...samples import make_sample_boss_fight, make_sample_duel, make_samples, open_sample_monsters

SAMPLE_GM = "MJ de démonstration"


def _paths(combat: Combat) -> dict[str, str]:
    player = combat.seats.filter(for_player=True)[0]
    return {"gm": combat.get_absolute_url(), "player": player.get_absolute_url(), "log": combat.log_url}


class Command(BaseCommand):
    help = "Add a sample combat for each of the forum's rule systems, a boss fight and a duel."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print the paths as JSON")

    def handle(self, *args: str, **options: object) -> None:
        call_command("migrate", verbosity=0)
        gm = Member.objects.filter(username=SAMPLE_GM).first() or Member.objects.create_user(
            SAMPLE_GM, is_gm=True
        )
        with translation.override(Forum.current().language):
            prepare_demo()
            combats, duel, boss = make_samples(gm), make_sample_duel(), make_sample_boss_fight(gm)
            open_sample_monsters(gm)
        found = [{"system": combat.system, **_paths(combat)} for combat in combats]
        sign_in, seats = sign_in_path(gm), list(duel.seats.order_by("character")) if duel else []
        if options["json"]:
            in_duel = duel and {"players": [one.get_absolute_url() for one in seats], "log": duel.log_url}
            self.stdout.write(
                json.dumps(
                    {"sign_in": sign_in, "combats": found, "duel": in_duel, "boss": boss and _paths(boss)}
                )
            )
            return
        site = settings.PUBLIC_URL or "http://127.0.0.1:8000"
        self.stdout.write(f"With `rpgcombat serve` running, sign in as the sample GM (once): {site}{sign_in}")
        for combat in filter(None, (*combats, boss)):
            self.stdout.write(f"\n{combat.title} ({combat.rulebook.name})")
            for page, path in _paths(combat).items():
                self.stdout.write(f"  {page:7}{site}{path}")
        if duel:
            self.stdout.write(f"\n{duel.title} ({duel.rulebook.name}, with no GM)")
            for seat in seats:
                self.stdout.write(f"  player {site}{seat.get_absolute_url()} ({seat.name})")
            self.stdout.write(f"  log    {site}{duel.log_url}")

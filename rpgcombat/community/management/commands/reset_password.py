from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from ... import links
from ...models import Link, Member


class Command(BaseCommand):
    help = "Prints a one-time link with which a member chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "pseudonym", help="in quotes if it has spaces; capitals and accents do not matter"
        )

    def handle(self, *args: object, pseudonym: str, **options: object) -> None:
        if Member._meta.db_table not in connection.introspection.table_names():
            raise CommandError(f"There is no site in {settings.DATA_DIR}. Is RPGCOMBAT_DATA right?")
        try:
            member = Member.objects.get_by_natural_key(pseudonym)
        except Member.DoesNotExist:
            staff = ", ".join(map(str, Member.objects.staff())) or "nobody"
            raise CommandError(f"No member is called {pseudonym!r}. On the staff: {staff}.") from None
        if not member.is_active:
            raise CommandError(f"The account of {member} is closed. Staff can reopen it on the members page.")
        days = links.LIFETIMES[Link.Purpose.PASSWORD].days
        self.stdout.write(f"{member} can choose a new password here, once, within {days} days:")
        self.stdout.write((settings.PUBLIC_URL or "http://127.0.0.1:8000") + links.password_path(member))

import asyncio
import errno
import socket
from argparse import ArgumentTypeError
from contextlib import closing, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import DatabaseError, connection
from django.utils.module_loading import import_string

from combats import clock
from rpgcombat import locks
from rpgcombat.backups import schedule, tables
from rpgcombat.community import links
from rpgcombat.community.models import Member
from rpgcombat.sqlite.base import pool
from rpgcombat.write_failures import Cause, cause_of, disk_trouble

Address = IPv4Address | IPv6Address

OPEN_FILES = 65536


class Command(BaseCommand):
    help = "Brings the database up to date, then serves the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host",
            type=address,
            default="127.0.0.1",
            help="127.0.0.1 by default; 0.0.0.0 opens the site to your network",
        )
        parser.add_argument("--port", type=port_number, default=8000, help="8000 by default")

    def handle(self, *args: object, host: Address | str, port: int, **options: object) -> None:
        with tables.explained(), locks.serving():
            self.migrate()
            with pool.in_use():
                self.listen(ip_address(host), port)

    def migrate(self) -> None:
        """A site that cannot be written can still be read, if its tables are up to date."""
        try:
            call_command("migrate", interactive=False, verbosity=0)
            cause = disk_trouble()
        except CommandError as error:
            if (cause := cause_of(error)) not in (Cause.FULL, Cause.READ_ONLY) or not tables.are_up_to_date():
                raise
        if cause:
            self.stderr.write(f"Pages can be read, but nothing can be saved until this is mended: {cause}.")

    def listen(self, host: Address, port: int) -> None:
        from rpgcombat.server import running

        def ready(port: int) -> str:
            with closing(connection):  # or this thread would keep one of the pool's connections for ever
                return greeting(host, port)

        allow_many_sockets()
        settings.ALLOWED_HOSTS = allowed_hosts(host)
        try:
            running.run(import_string(settings.ASGI_APPLICATION), str(host), port, ready, background)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CommandError(
                    f"Port {port} is already in use. Stop what uses it, or choose another with --port."
                ) from error
            raise CommandError(f"Cannot listen on {in_url(host)}:{port}: {error.strerror}.") from error


async def background() -> None:
    await asyncio.gather(clock.run(), schedule.run())


def allow_many_sockets() -> None:
    """Each viewer is an open file, and a process usually starts with room for 1,024."""
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit; macOS may refuse
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def address(text: str) -> Address:
    try:
        return ip_address(text.strip("[]"))
    except ValueError:
        if text:  # an empty name would resolve to every address
            with suppress(OSError, UnicodeError):
                return ip_address(socket.gethostbyname(text))
        raise ArgumentTypeError(f"{text!r} is not an address, such as 127.0.0.1 or 0.0.0.0") from None


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def in_url(host: Address) -> str:
    return f"[{host}]" if host.version == 6 else str(host)


def allowed_hosts(host: Address) -> list[str]:
    if settings.PUBLIC_URL or host.is_loopback:
        return [*settings.ALLOWED_HOSTS, in_url(host)]
    # A phone may know this machine by any name or address. No link built from it goes to anyone else.
    return ["*"]


def reachable_at(host: Address) -> list[Address]:
    """For 0.0.0.0, the machine's addresses on its networks first: links copied there work on a phone."""
    if not host.is_unspecified:
        return [host]
    own = (
        ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
    )
    usable = [each for each in own if each.version == host.version and not each.is_link_local]
    return sorted(usable, key=lambda each: each.is_loopback) or [host]


def greeting(host: Address, port: int) -> str:
    urls = [f"http://{in_url(each)}:{port}" for each in reachable_at(host)]
    site, *others = dict.fromkeys(filter(None, [settings.PUBLIC_URL, *urls]))
    lines = [f"rpgcombat is running at {site}/", *(f"  and at {url}/" for url in others)]
    lines.append(f"Its data is in {settings.DATA_DIR}. Press Ctrl-C to stop.")
    if not Member.objects.staff().exists():
        try:
            link = site + links.first_account_path()
        except DatabaseError as error:
            lines += ["", f"The link to the first account cannot be made: {cause_of(error) or error}."]
        else:
            lines += ["", "Create the first account with this link, which works once:", link]
    return "\n".join(lines)

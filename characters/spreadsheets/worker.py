"""The process that does a long preview or import, given a draft's member, kind and token."""

import sys
import uuid

import django

from rpgcombat import children


def main(member: str, kind_key: str, token: str) -> None:
    children.end_with_the_server()  # the database then undoes a write that is under way
    django.setup()
    from .drafts import Draft
    from .jobs import work

    work(Draft(int(member), kind_key, uuid.UUID(token)))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Sends one form, notes what went wrong, and puts the site back as it was."""

import json
import re
import traceback
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from unittest.mock import patch
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.utils.datastructures import MultiValueDict

from tests.bad_input.pages import Form, refused_fields

WRITE = re.compile(r'(?:INSERT(?: OR IGNORE)? INTO|UPDATE|DELETE FROM) "(?!django_session|axes_)(\w+)"')


@dataclass
class Outcome:
    response: object = None
    fault: str = ""
    asked: set = field(default_factory=set)
    """The names that the view looked for, even those that no page shows."""
    asked_files: set = field(default_factory=set)
    tables: set = field(default_factory=set)
    """Those that it wrote to."""


def attempt(browser, form, follow=True):
    outcome, cookies, left = Outcome(), deepcopy(browser.cookies), None
    with transaction.atomic():
        try:
            with _watching(outcome):
                response = outcome.response = _send(browser, form)
            _check(response)
            if outcome.tables and (response.status_code >= 400 or refused_fields(response)):
                left = _rows(outcome.tables)
            elif outcome.tables and follow:
                connection.check_constraints(outcome.tables)  # as a commit would
                # What was stored must not break the next page.
                if (after := response.get("Location", "")).startswith("/"):
                    _check(browser.get(after))
        except Exception:
            outcome.fault = traceback.format_exc(limit=-12, chain=False)
        transaction.set_rollback(True)
    browser.cookies = cookies
    if left is not None and (changed := [one for one, rows in _rows(left).items() if rows != left[one]]):
        outcome.fault = f"It was refused, but changed {changed}"
    return outcome


def _check(response):
    assert response.status_code < 500, response.status_code
    assert response.status_code != 429, "a limit hides what the view would do"


def _send(browser, form: Form):
    url = f"{form.path}?{urlencode(form.query, doseq=True)}".removesuffix("?")
    headers = {"HX-Request": "true"} if form.by_script else {}
    if form.method == "GET":
        return browser.get(url, headers=headers)
    if form.seen is not None:
        edits = [{"name": name, "value": value} for name, values in form.body.items() for value in values]
        return browser.post(url, json.dumps({"seen": form.seen, "edits": edits}), "application/json")
    files = {name: SimpleUploadedFile("a.csv", content) for name, content in form.files.items()}
    # As each of our forms does, it has an id: see `answer_once`.
    return browser.post(url, form.body | files, headers=headers | {"Press-Id": "walk"})


@contextmanager
def _watching(outcome):
    read = []

    def noting(name):
        original = getattr(MultiValueDict, name)

        def method(fields, key, *args, **kwargs):
            read.append((fields, key))
            return original(fields, key, *args, **kwargs)

        return patch.object(MultiValueDict, name, method)

    def note_writes(execute, sql, *args):
        if written := WRITE.match(sql):
            outcome.tables.add(written[1])
        return execute(sql, *args)

    writes = connection.execute_wrapper(note_writes)
    with writes, noting("__getitem__"), noting("getlist"), noting("__contains__"):
        yield
    request = outcome.response.wsgi_request
    for fields, key in read:
        if fields is request.GET:
            outcome.asked.add(f"?{key}")
        elif request.method == "POST" and fields is getattr(request, "_post", None):
            outcome.asked.add(key)
        elif fields is getattr(request, "_files", None):
            outcome.asked_files.add(key)
    outcome.tables.discard("community_answeredrequest")


def _rows(tables):
    with connection.cursor() as cursor:
        return {table: cursor.execute(f'SELECT * FROM "{table}" ORDER BY 1').fetchall() for table in tables}

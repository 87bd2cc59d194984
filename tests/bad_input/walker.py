"""Finds one form of each kind, and sends it with bad values."""

import random
import re
from collections import deque
from dataclasses import replace
from itertools import product
from urllib.parse import quote, urljoin

from tests.bad_input import values
from tests.bad_input.pages import Form, forms_on, refused_fields, shape
from tests.bad_input.trying import attempt
from tests.equipment.page_forms import values_on


class Walker:
    """It can take the tour: it spoils each POST before sending it, and explores the pages around it."""

    def __init__(self, browser, seeds, is_thorough, skips):
        """If it is thorough, it takes every kind of form that a route has, and not only the first."""
        self.browser, self.seeds, self.is_thorough, self.skips = browser, seeds, is_thorough, skips
        self.kinds, self.routes, self.faults = set(), set(), {}

    def send(self, url, files=dict, **fields):
        body = {name: value if isinstance(value, list) else [value] for name, value in fields.items()}
        contents = {name: file.read() for name, file in files().items()}
        self.explore(Form.to(url, "POST", body=body, files=contents, by_script="revision" in fields))
        response = self.browser.post(url, fields | files())
        assert response.status_code < 400, url
        if location := response.get("Location"):
            self.explore(Form.to(location), again=self.is_thorough)
        return response

    def form(self, url, **changes):
        page = self.browser.get(url)
        self.explore(Form.to(url), *forms_on(page, url))
        return self.send(url, **values_on(page) | changes)

    def explore(self, *forms, again=False):
        """`again` reads these pages even if they are known, for what is new on them."""
        waiting, to_reread = deque(forms), len(forms) * again
        while waiting:
            form = waiting.popleft()
            to_reread -= 1
            if not form.match or self.skips(form):
                continue
            kind = form.kind if self.is_thorough else (form.method, form.match.view_name)
            is_new = kind not in self.kinds
            self.kinds.add(kind)
            if (is_new or to_reread >= 0) and (plain := self._try(form, follow=False)).response:
                waiting += _next_forms(form, plain)
                if is_new and plain.response.status_code != 405:
                    self._spoil(form, plain)

    def _spoil(self, form, plain):
        """Each seed takes the next of a shuffled list, so that no two seeds send the same."""
        self.routes.add(form.match.view_name)
        dice = random.Random(form.kind)
        names = {*plain.asked, *form.body, *(f"?{name}" for name in form.query)} - {"csrfmiddlewaretoken"}
        names = sorted({shape(name): name for name in sorted(names)}.values())
        singles = _shuffled(dice, product(names, values.WORST), product(names, values.OTHERS))
        crowds = _shuffled(dice, values.WORST, values.OTHERS) if len(form.boxes) > 1 else []
        paths = _shuffled(dice, _bad_paths(form))
        files = _shuffled(dice, product(sorted({*form.files, *plain.asked_files}), values.FILES))
        for seed in self.seeds:
            for name, value in singles[seed : seed + 1]:
                bare = replace(form, body={}) if form.seen else form
                self._try(bare.changed({name: [value]}), {name: value})
            for value in crowds[seed : seed + 1]:
                self._spoil_together(form, value)
            for path in paths[seed : seed + 1]:
                self._try(replace(form, path=path))
            for name, content in files[seed : seed + 1]:
                self._try(replace(form, files=form.files | {name: content}), {name: content})

    def _spoil_together(self, form, value):
        """Every box at once, then without those that refused it, so that the value gets as far as it can."""
        names = sorted(form.boxes)
        if form.seen:
            form, names = replace(form, body={}), random.Random(value).sample(names, min(len(names), 10))
        for _ in range(2):
            response = self._try(
                form.changed({name: [value] for name in names}), {" ".join(names): value}
            ).response
            refused = refused_fields(response) if response else set()
            if refused.isdisjoint(names) or not (names := [name for name in names if name not in refused]):
                return

    def _try(self, form, spoilt="", follow=True):
        outcome = attempt(self.browser, form, follow)
        if outcome.fault:
            where = tuple(re.findall(r'File "(?!.*site-packages)(.*)", line (\d+)', outcome.fault)[-1:])
            cause = outcome.fault.strip().splitlines()[-1][:25]
            sent = re.sub(r"(.)\1{30,}", r"\1\1\1…", f"{form.method} {form.path} {spoilt!r}")
            print(sent[:300], where, cause)  # with `-s`, a long walk tells as it goes
            self.faults.setdefault((where, cause), [outcome.fault[-3000:]]).append(sent[:300])
        return outcome


def _next_forms(form, outcome):
    response = outcome.response
    if response.status_code == 405:  # a script's address. The tour has those that change something.
        if form.method == "GET" and (
            hasattr(form.match.func, "repeatable") or "admin" in form.match.namespaces
        ):
            yield replace(form, method="POST", by_script=True)
    elif form.method == "GET" or not outcome.tables:  # else its links lead to what was rolled back
        yield from forms_on(response, form.path)
        if location := response.get("Location"):
            yield Form.to(urljoin(form.path, location))


def _shuffled(dice, *groups):
    lists = [list(group) for group in groups]
    return [one for group in lists for one in dice.sample(group, len(group))]


def _bad_paths(form):
    for word in form.match.kwargs.values():
        odd = [values.HUGE_ID, "0", "2147483648"] if isinstance(word, int) else [values.HUGE_ID, "a\0b", "²"]
        for value in odd:
            path = re.sub(rf"(?<=[/v-]){re.escape(str(word))}(?=[/.])", quote(value), form.path, count=1)
            if path != form.path:
                yield path

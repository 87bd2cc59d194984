"""The requests that a page can make: its links, its forms, and the addresses that it gives to scripts."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import parse_qs, urljoin, urlsplit

from django.urls import Resolver404, resolve
from lxml import html

TICKED = ("checkbox", "radio")


@dataclass(frozen=True)
class Form:
    """A link is a form too, whose fields are its query."""

    method: str
    path: str
    query: dict = field(default_factory=dict)
    body: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    boxes: frozenset = frozenset()
    """The fields that a user types in or picks from."""
    by_script: bool = False
    seen: str | None = None
    """Set by the ruleset editor, which sends its fields as JSON."""

    @classmethod
    def to(cls, url, method="GET", **rest):
        parts = urlsplit(url)
        return cls(method, parts.path, parse_qs(parts.query, keep_blank_values=True), **rest)

    @cached_property
    def match(self):
        with suppress(Resolver404):
            return resolve(self.path)

    @property
    def kind(self):
        """The same for the forms that differ only by their ids and their values."""
        words = [shape(str(word)) for key, word in self.match.kwargs.items() if not _is_id(key, word)]
        names = {shape(name) for name in (*self.query, *self.body, *self.files)} - {"csrfmiddlewaretoken"}
        return " ".join([self.method, self.match.view_name, *words, *sorted(names)])

    def changed(self, values):
        """A name that starts with `?` is in the address."""
        query = {name[1:]: value for name, value in values.items() if name.startswith("?")}
        body = {name: value for name, value in values.items() if not name.startswith("?")}
        return replace(self, query=self.query | query, body=self.body | body)


def _is_id(key, word):
    return key in ("token", "slug", "object_id", "member") or isinstance(word, int) or len(str(word)) > 30


def shape(name):
    return re.sub(r"\d+", "0", re.sub(r"^(target:|count_|name_).*", r"\1", name))


def forms_on(response, address):
    if response.streaming or "html" not in response.get("Content-Type", "") or not response.content.strip():
        return
    page = html.fromstring(response.text)
    for form in page.iter("form"):
        yield from _ways_to_send(page, form, address)
    for element in page.xpath("//*[@hx-post][not(self::form)]"):
        form = next(element.iterancestors("form"), element)
        yield _filled(page, form, element, urljoin(address, element.get("hx-post")), "POST")
    for text in dict.fromkeys(
        page.xpath("//@*[starts-with(., '/') or starts-with(., '?')] | //@href | //@value")
    ):
        text = text.removeprefix("http://testserver")
        if text.startswith(("/", "?")) and not text.startswith(("//", "/static/")):
            yield Form.to(urljoin(address, text))
    for state in page.xpath("//script[@id='editor-state']"):
        form = _filled(page, page.xpath("//main")[0], None, address, "POST")
        pressed = {name: [""] for name in page.xpath("//main//button/@name")}
        yield replace(form, body=pressed | form.body, seen=json.loads(state.text)["seen"])


def _ways_to_send(page, form, address):
    method = "POST" if form.get("hx-post") is not None else form.method
    url = form.get("hx-post") or form.get("hx-get") or form.get("action") or address
    for button in [None, *form.xpath(".//button[@name or @formaction][not(@hx-post)]")]:
        target = url if button is None else button.get("formaction", url)
        yield _filled(page, form, button, urljoin(address, target), method)


def _filled(page, form, button, url, method):
    controls = form.xpath(
        ".//*[self::input or self::select or self::textarea][@name][not(ancestor::template)]"
    )
    controls += (
        page.xpath("//*[@form=$id][@name][not(self::button)]", id=form.get("id")) if form.get("id") else []
    )
    values, files, boxes = {}, {}, set()
    for control in controls:
        name, kind = control.get("name"), control.get("type")
        if kind == "file":
            files[name] = b"x"
        elif kind != "submit" and "__prefix__" not in name and name != "csrfmiddlewaretoken":
            values.setdefault(name, []).extend(_values_of(control))
            boxes |= {name} if kind != "hidden" else set()
    for element in (form, button):
        if element is not None:
            values |= {name: [str(one)] for name, one in json.loads(element.get("hx-vals", "{}")).items()}
    if button is not None and button.get("name") and button.tag == "button":
        values[button.get("name")] = [button.get("value", "")]
    if "_selected_action" in values:  # the admin's lists: a row and an action
        values["_selected_action"] = page.xpath("//input[@name='_selected_action']/@value")[:1]
        values["action"] = page.xpath("//select[@name='action']/option/@value")[-1:]
    mark = "?" if method == "GET" else ""
    by_script = any(one is not None and one.get("hx-post") is not None for one in (form, button))
    empty = Form.to(
        url, method, files=files, boxes=frozenset(mark + one for one in boxes), by_script=by_script
    )
    return empty.changed({mark + name: value for name, value in values.items()})


def _values_of(control):
    """What a browser sends, once its user has filled in what is required."""
    if control.get("type") in TICKED:
        return [control.get("value", "on")] if control.checked else []
    if control.tag == "select":
        chosen = control.xpath(".//option[@selected]/@value")
        if "required" in control.attrib and not any(chosen):
            return control.xpath(".//option[@value!='']/@value")[:1]
        return chosen or ([] if control.multiple else control.xpath(".//option/@value")[:1])
    return [(control.value or "").removeprefix("\n") or "2" * ("required" in control.attrib)]


def refused_fields(response):
    if response.streaming or b"aria-invalid" not in response.content:
        return set()
    marked = "//*[@aria-invalid='true']/descendant-or-self::*/@name"
    return set(html.fromstring(response.text).xpath(marked))

"""What a browser would send from a page, so that tests post the forms that users really get."""

from html.parser import HTMLParser


class _Controls(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.select, self.checked = {}, None, set()
        self.textarea = None

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        self.textarea = None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "input" and attrs.get("type") == "checkbox":
            if "checked" in attrs:
                self.values.setdefault(attrs["name"], []).append(attrs.get("value", "on"))
        elif tag == "input" and attrs.get("type") == "radio" and attrs["name"] in self.checked:
            return
        elif tag == "input" and "name" in attrs and attrs.get("type") != "submit":
            name, value = attrs["name"], attrs.get("value", "")
            self.checked |= {name} if "checked" in attrs else set()
            # What a field showed may be several values.
            self.values[name] = [*self.values.get(name, []), value] if name.startswith("initial-") else value
        elif tag == "textarea" and "name" in attrs:
            self.textarea = attrs["name"]
        elif tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self.select not in self.values):
            self.values[self.select] = attrs["value"]


def values_on(page):
    controls = _Controls()
    controls.feed(page.text)
    return controls.values


def submit(browser, url, **changes):
    """Open the page, change some fields, and send its form."""
    return browser.post(url, values_on(browser.get(url)) | changes)

import re
from urllib.parse import urlsplit

LINKS = "[...document.querySelectorAll('a[href]:not([download], [hx-get])')].map((link) => link.href)"
FILES = r"\.\w+$|scenario|/export/"


def reachable(page, server, paths, elsewhere):
    """Opens `paths`, then one page of each other kind that links lead to. Yields each kind, as "/log/N/"."""
    to_visit, seen = list(paths), set()
    while to_visit:
        path = to_visit.pop(0)
        kind = re.sub(r"[0-9a-f]{32}|\d+", "N", path)
        if (kind in seen and path not in paths) or path in seen or re.search(f"{elsewhere}|{FILES}", path):
            continue
        seen |= {kind, path}
        if "text/html" in page.goto(path).headers["content-type"]:
            yield kind
            to_visit += [urlsplit(link).path for link in page.evaluate(LINKS) if link.startswith(server.url)]

from urllib.parse import urlsplit

import pytest

from tests.browser.waiting import wait_until

BUDGET = 150_000


def weigh(page, path):
    """Bytes received for each address, headers included, by a browser with an empty cache."""
    addresses, received, pushes = {}, {}, []
    page.goto("about:blank")  # so that nothing of the page before is still loading
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.clearBrowserCache")
    network.on("Network.requestWillBeSent", lambda e: addresses.update({e["requestId"]: e["request"]["url"]}))
    network.on("Network.loadingFinished", lambda e: received.update({e["requestId"]: e["encodedDataLength"]}))
    network.on("Network.webSocketFrameReceived", lambda e: pushes.append(e["response"]["payloadData"]))
    page.goto(path, wait_until="networkidle")
    page.wait_for_selector("#connection[data-state=live]", state="attached")
    wait_until(page, lambda: pushes and addresses.keys() <= received.keys())
    network.detach()
    weights = {urlsplit(url).path: received[key] for key, url in addresses.items()}
    return weights | {"socket": len("".join(pushes).encode())}


@pytest.mark.parametrize("name", ["gm", "player", "log"])
def test_a_first_load_is_under_150_kb(demo, open_page, name):
    page = open_page("fr")
    if name == "gm":
        page.goto(demo["sign_in"])
        page.locator("main button").click()
        page.wait_for_url("/")
    for combat in demo["combats"]:
        weights = weigh(page, combat[name])
        print(f"{combat['system']} {name}: {sum(weights.values())} bytes")
        assert min(weights[combat[name]], weights["/static/css/site.css"]) > 1000  # not from a cache
        assert weights["socket"]
        assert sum(weights.values()) < BUDGET, weights

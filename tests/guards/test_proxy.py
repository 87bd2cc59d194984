import pytest

from rpgcombat import proxy
from tests.guards.visitor import Visitor
from tests.servers import Server

SITE = "https://combats.example.org"
PUBLIC_PEER = "100.128.0.1"  # only ever parsed: the ranges kept for documentation do not count as public


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded_for", "visitor"),
    [
        (0, "192.168.1.5", "203.0.113.9", "192.168.1.5"),
        (1, "127.0.0.1", "203.0.113.9", "203.0.113.9"),
        (1, "172.17.0.1", "198.51.100.1, 203.0.113.9", "203.0.113.9"),
        (1, "127.0.0.1", "198.51.100.1,192.168.1.5", "192.168.1.5"),
        (2, "127.0.0.1", "198.51.100.1, 203.0.113.9, 192.0.2.1", "203.0.113.9"),
        (2, "127.0.0.1", "203.0.113.9", "203.0.113.9"),
        (1, PUBLIC_PEER, "203.0.113.9", PUBLIC_PEER),
        (1, "10.0.0.2", "", "10.0.0.2"),
        (1, "10.0.0.2", "203.0.113.9, \x00nonsense", "10.0.0.2"),
        (1, "::1", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        (1, "::ffff:127.0.0.1", "::ffff:203.0.113.9", "203.0.113.9"),
        (0, "::1", "", "::1"),
    ],
)
def test_only_what_our_proxies_wrote_is_believed(settings, proxies, peer, forwarded_for, visitor):
    settings.PROXIES = proxies
    assert str(proxy.visitor(peer, forwarded_for)) == visitor


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("https") / "site", {"RPGCOMBAT_URL": SITE}) as running:
        yield running


def test_the_deployment_checks_pass(server):
    done = server.run("check", "--deploy", "--fail-level", "WARNING")
    assert done.stdout == "System check identified no issues (2 silenced).\n"


@pytest.mark.parametrize("site", [SITE, None], ids=["public host", "host not passed on"])
@pytest.mark.parametrize("headers", [{"X-Forwarded-Proto": "https"}, {}], ids=["says https", "says nothing"])
def test_no_proxy_causes_a_redirect_loop(server, site, headers):
    visitor = Visitor(server.port, site, headers=headers)
    page = visitor.get("/sign-in/")
    assert (page.status, page.headers["Strict-Transport-Security"]) == (200, "max-age=31536000")
    assert visitor.cookies["csrftoken"]["secure"]
    assert visitor.post("/i18n/setlang/", {"language": "fr"}, {"Origin": SITE}).status == 302


def test_plain_http_is_sent_to_the_public_address(server):
    visitor = Visitor(server.port, headers={"X-Forwarded-Proto": "http"})
    assert visitor.get("/sign-in/?next=/").headers["Location"] == f"{SITE}/sign-in/?next=/"
    assert visitor.get("/health/").status == 200


def test_forms_work_on_the_machine_itself_but_not_from_the_sites_plain_twin(server):
    def switch_language(visitor):
        visitor.get("/sign-in/")
        return visitor.post("/i18n/setlang/", {"language": "fr"}).status

    assert switch_language(Visitor(server.port)) == 302
    assert switch_language(Visitor(server.port, "http://combats.example.org")) == 403


@pytest.mark.parametrize("name", ["RPGCOMBAT_PROXIES", "RPGCOMBAT_RATE_LIMIT"])
def test_a_bad_number_is_explained(tmp_path, name):
    done = Server(tmp_path / "site", {name: "-1"}, migrated=False).run("check", check=False)
    assert (done.returncode, done.stderr.split(",")[0]) == (1, f"{name} must be a whole number")

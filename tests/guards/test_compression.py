import gzip
import os

import pytest
from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.test import Client
from django.urls import path

from rpgcombat import urls

pytestmark = [pytest.mark.django_db, pytest.mark.urls(__name__), pytest.mark.usefixtures("static_files")]

GZIP = {"accept-encoding": "gzip, br"}

urlpatterns = [
    path("json/", lambda request: JsonResponse({"text": "loup " * 500})),
    path("png/", lambda request: HttpResponse(bytes(5000), "image/png")),
    path("progress/", lambda request: StreamingHttpResponse(iter(["1" * 500, "2" * 500]))),
    *urls.urlpatterns,
]


@pytest.mark.parametrize(
    "address", ["/sign-in/", "/json/", "/static/css/site.css", "/static/js/live.js", "/static/icon.svg"]
)
def test_text_is_compressed_for_whoever_asks(client, address):
    plain, packed = client.get(address), client.get(address, headers=GZIP)
    assert (plain.get("Content-Encoding"), packed["Content-Encoding"]) == (None, "gzip")
    assert (packed["Content-Type"], packed["Content-Length"]) == (
        plain["Content-Type"],
        str(len(packed.content)),
    )
    assert len(gzip.decompress(packed.content)) == len(b"".join(plain))
    assert all("Accept-Encoding" in answer["Vary"] for answer in (plain, packed))


def test_images_and_streams_are_left_alone(client):
    assert "Content-Encoding" not in client.get("/png/", headers=GZIP)
    progress = client.get("/progress/", headers=GZIP)
    assert (list(progress), progress["X-Accel-Buffering"]) == ([b"1" * 500, b"2" * 500], "no")


@pytest.mark.parametrize(
    ("site", "query", "encoding"),
    [
        ("cross-site", "?guess=a", None),
        ("same-site", "?guess", None),
        ("cross-site", "?=&", None),
        ("cross-site", "", "gzip"),
        ("same-origin", "?round=3", "gzip"),
    ],
)
def test_a_page_that_repeats_another_sites_words_is_not_compressed(client, site, query, encoding):
    page = client.get("/sign-in/" + query, headers=GZIP | {"sec-fetch-site": site})
    assert page.get("Content-Encoding") == encoding


def test_an_upgrade_is_noticed_even_if_a_script_keeps_its_size_and_date(settings, tmp_path):
    def install(version, text):
        (tmp_path / version).mkdir()
        (tmp_path / version / "app.js").write_text(text)
        os.utime(tmp_path / version / "app.js", (1e9, 1e9))
        settings.STATICFILES_DIRS = [tmp_path / version]
        return Client(headers=GZIP)

    old = install("old", "one()")
    first = old.get("/static/app.js")
    assert first["Cache-Control"] == "no-cache"
    cached = {"if-none-match": first["ETag"], "if-modified-since": first["Last-Modified"]}
    assert old.get("/static/app.js", headers=cached).status_code == 304
    assert gzip.decompress(install("new", "two()").get("/static/app.js", headers=cached).content) == b"two()"

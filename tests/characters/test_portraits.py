from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image, ImageOps

from characters.services.copies import duplicate


def picture(size=(60, 40), format="PNG", mode="RGB", **options):
    Image.new(mode, size).save(file := BytesIO(), format, **options)
    return file.getvalue()


def send(browser, character, content=None):
    sent = {"remove": 1} if content is None else {"picture": SimpleUploadedFile("../moi.png", content)}
    response = browser.post(reverse("characters:portrait", args=[character.pk]), sent)
    character.refresh_from_db()
    return response


def test_a_photo_is_turned_upright_shrunk_and_stripped(visit, player, mine):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Secret author"
    photo = picture((2000, 1000), "JPEG", exif=exif)
    assert b"Secret author" in photo
    send(visit(player), mine, photo)
    served = visit().get(mine.portrait_url)
    assert Image.open(BytesIO(served.content)).size == (320, 640)
    assert b"Secret author" not in served.content
    assert (served["Content-Type"], "immutable" in served["Cache-Control"]) == ("image/webp", True)
    assert (
        f"[img]http://testserver{mine.portrait_url}[/img]" in visit(player).get(mine.get_absolute_url()).text
    )


@pytest.mark.parametrize(
    ("format", "mode", "size"),
    [("GIF", "P", (9, 9)), ("PNG", "LA", (1, 9000)), ("JPEG", "CMYK", (9, 9)), ("WEBP", "RGBA", (9, 9))],
)
def test_each_format_is_taken(browser, nightmare, format, mode, size):
    assert send(browser, nightmare, picture(size, format, mode)).status_code == 302


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "is not a JPEG"),
        (lambda: picture(format="TIFF"), "is not a JPEG"),
        (lambda: picture((500, 500))[:200], "damaged"),
        (lambda: picture((3200, 3200), mode="1"), "too many pixels"),
        (lambda: picture() + bytes(8 * 1024 * 1024), "larger than 8 MB"),
    ],
)
def test_a_bad_picture_is_refused(browser, nightmare, content, error):
    response = send(browser, nightmare, content())
    assert (response.status_code, nightmare.portrait_url) == (422, "")
    assert error in response.text


def test_a_picture_is_deleted_once_no_sheet_shows_it(browser, gm, wolf, django_capture_on_commit_callbacks):
    send(browser, wolf, picture())
    address, statuses = wolf.portrait_url, []
    for monster in (duplicate(wolf, gm), wolf):
        with django_capture_on_commit_callbacks(execute=True):
            send(browser, monster)
        statuses.append(browser.get(address).status_code)
    assert statuses == [200, 404]


@pytest.mark.parametrize(
    ("format", "mode"), [("PNG", "RGBA"), ("PNG", "P"), ("PNG", "I;16"), ("WEBP", "RGB")]
)
def test_a_picture_is_shrunk_before_it_is_turned(browser, nightmare, monkeypatch, format, mode):
    turned, turn = [], ImageOps.exif_transpose
    monkeypatch.setattr(ImageOps, "exif_transpose", lambda image: turned.append(image.size) or turn(image))
    exif = Image.Exif()
    exif[0x0112] = 6
    send(browser, nightmare, picture((2000, 1000), format, mode, exif=exif))
    assert turned == [(640, 320)]
    assert Image.open(BytesIO(browser.get(nightmare.portrait_url).content)).size == (320, 640)


def test_a_large_photo_is_taken(browser, nightmare):
    assert send(browser, nightmare, picture((6000, 4000), "JPEG", "L")).status_code == 302

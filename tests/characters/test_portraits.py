import re
import secrets
import struct
import zlib
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image, ImageOps

from characters.models import Character
from characters.portraits import SIZE, path_of, storage
from characters.services.copies import duplicate
from rpgcombat.community import pictures
from rpgcombat.community.shrinking import shrunk


def picture(size=(60, 40), format="PNG", mode="RGB", **options):
    Image.new(mode, size).save(file := BytesIO(), format, **options)
    return file.getvalue()


def announcing(side, jpeg):
    """With another size in its header. A decoder makes up the pixels that are missing."""
    return jpeg.replace(struct.pack(">BHH", 8, 40, 60), struct.pack(">BHH", 8, side, side))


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
        (lambda: picture((3200, 3200), mode="1"), "too many pixels: the limit is 10 million"),
        (lambda: announcing(15000, picture(format="JPEG")), "or 200 million for a JPEG"),
        (
            lambda: announcing(8000, picture(format="JPEG", progressive=True)),
            "progressive, and has more than 25",
        ),
        (lambda: picture() + bytes(8 * 1024 * 1024), "larger than 8 MB"),
    ],
)
def test_a_bad_picture_is_refused(browser, nightmare, content, error):
    response = send(browser, nightmare, content())
    assert (response.status_code, nightmare.portrait_url) == (422, "")
    assert error in response.text


def size_at(browser, address):
    response = browser.get(address)
    return Image.open(BytesIO(response.content)).size if response.status_code == 200 else None


def released_portrait(*sheets):
    """As earlier releases stored it: with no version, and shared by a monster's copies."""
    name = secrets.token_hex(16)
    storage.save(path_of(name), ContentFile(picture((10, 10), "WEBP")))
    Character.objects.filter(pk__in=[sheet.pk for sheet in sheets]).update(portrait=name)
    return f"/portraits/{name}.webp"


def test_the_bbcode_on_the_forum_follows_the_portrait_until_it_is_removed(
    visit, browser, mine, django_capture_on_commit_callbacks
):
    send(browser, mine, picture((10, 10)))
    posted = re.search(r"\[img]http://testserver(.+?)\[/img]", browser.get(mine.get_absolute_url()).text)[1]
    reader = visit()
    assert reader.get(posted)["Cache-Control"] == "public, max-age=3600"
    for content, size in [(picture((20, 20)), (20, 20)), (picture((30, 30)), (30, 30)), (None, None)]:
        file, on_our_pages = path_of(mine.portrait), mine.portrait_url
        with django_capture_on_commit_callbacks(execute=True):
            send(browser, mine, content)
        assert size_at(reader, posted) == size_at(reader, on_our_pages) == size
        assert mine.portrait_url != on_our_pages
        assert not storage.exists(file)

    send(browser, mine, picture())
    assert size_at(reader, posted) is None


def test_an_address_from_an_earlier_release_follows_too(browser, mine):
    posted = released_portrait(mine)
    assert "immutable" not in browser.get(posted)["Cache-Control"]
    send(browser, mine, picture((20, 20)))
    assert size_at(browser, posted) == (20, 20)


def test_a_monster_and_its_copy_each_follow_their_own_portrait(browser, gm, wolf):
    send(browser, wolf, picture((10, 10)))
    twin = duplicate(wolf, gm)
    posted = [wolf.lasting_portrait_url, twin.lasting_portrait_url]
    send(browser, wolf, picture((20, 20)))
    assert [size_at(browser, address) for address in posted] == [(20, 20), (10, 10)]


@pytest.mark.parametrize("content", [None, picture((20, 20))], ids=["removed", "replaced"])
def test_a_picture_that_a_copy_shares_stays(browser, gm, wolf, content, django_capture_on_commit_callbacks):
    posted = released_portrait(wolf, duplicate(wolf, gm))
    with django_capture_on_commit_callbacks(execute=True):
        send(browser, wolf, content)
    assert size_at(browser, posted) == (10, 10)


def test_the_form_promises_that_posts_will_follow_only_when_they_will(browser, gm, wolf):
    page, promise = reverse("characters:portrait", args=[wolf.pk]), "take its place in the forum posts"
    released_portrait(wolf, duplicate(wolf, gm))
    assert promise not in browser.get(page).text
    send(browser, wolf, picture())
    assert promise in browser.get(page).text


def png(colour_type, depth, left, right, **extra):
    """16 pixels of each colour, side by side. Pillow cannot write most of these depths."""
    bits = "".join(f"{sample:0{depth}b}" for sample in left * 16 + right * 16)
    chunks = {
        "IHDR": struct.pack(">IIBBBBB", 32, 16, depth, colour_type, 0, 0, 0),
        **extra,
        "IDAT": zlib.compress(int(bits, 2).to_bytes(1 + len(bits) // 8) * 16),
        "IEND": b"",
    }
    bodies = [name.encode() + content for name, content in chunks.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4) for body in bodies
    )


def halves(content):
    """The RGBA colour of each half, once it is a portrait."""
    portrait = Image.open(BytesIO(shrunk(content, SIZE))).convert("RGBA")
    return [portrait.getpixel((x, 8)) for x in (4, 28)]


def grey(level, alpha=255):
    return pytest.approx((level, level, level, alpha), abs=8)


GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize(
    ("colour_type", "depth"), [(GREY, 1), (GREY, 2), (GREY, 4), (GREY, 8), (GREY, 16), (RGB, 8), (RGB, 16)]
)
def test_a_png_keeps_its_shades_and_its_colour_key(colour_type, depth, keyed):
    top, channels = 2**depth - 1, 3 if colour_type == RGB else 1
    dark, light = top // 3, top - top // 4
    key = {"tRNS": light.to_bytes(2) * channels} if keyed else {}
    left, right = halves(png(colour_type, depth, [dark] * channels, [light] * channels, **key))

    assert left == grey(dark * 255 / top)
    assert right[3] == 0 if keyed else right == grey(light * 255 / top)


@pytest.mark.parametrize(
    "content",
    [
        *(
            png(PALETTE, depth, [0], [1], PLTE=bytes([85] * 3 + [170] * 3), tRNS=bytes([255, 170]))
            for depth in (1, 2, 4, 8)
        ),
        png(GREY_ALPHA, 8, [85, 255], [170] * 2),
        png(GREY_ALPHA, 16, [0x5555, 0xFFFF], [0xAAAA] * 2),
        png(RGBA, 8, [85] * 3 + [255], [170] * 4),
        png(RGBA, 16, [0x5555] * 3 + [0xFFFF], [0xAAAA] * 4),
    ],
    ids=lambda content: f"type {content[25]}, depth {content[24]}",
)
def test_a_png_keeps_its_shades_and_its_alpha(content):
    assert halves(content) == [grey(85), grey(170, 170)]


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        *(("JPEG", mode) for mode in ("L", "RGB", "CMYK")),
        *(("AVIF", mode) for mode in ("L", "RGB", "RGBA")),
        *(("WEBP", mode) for mode in ("RGB", "RGBA")),
        *(("GIF", mode) for mode in ("L", "P")),
    ],
)
def test_each_other_format_keeps_its_shades(format, mode):
    source = Image.new("RGBA", (32, 16), (51, 51, 51, 255))
    source.paste((153, 153, 153, 170), (16, 0, 32, 16))
    (source if mode == "RGBA" else source.convert("RGB").convert(mode)).save(file := BytesIO(), format)

    assert halves(file.getvalue()) == [grey(51), grey(153, 170 if mode == "RGBA" else 255)]


@pytest.mark.parametrize(
    ("format", "mode"), [("PNG", "RGBA"), ("PNG", "P"), ("PNG", "I;16"), ("WEBP", "RGB"), ("AVIF", "RGB")]
)
def test_a_picture_is_shrunk_before_it_is_turned(monkeypatch, format, mode):
    turned, turn = [], ImageOps.exif_transpose
    monkeypatch.setattr(ImageOps, "exif_transpose", lambda image: turned.append(image.size) or turn(image))
    exif = Image.Exif()
    exif[0x0112] = 6
    portrait = shrunk(picture((2000, 1000), format, mode, exif=exif), SIZE)
    assert turned == [(640, 320)]
    assert Image.open(BytesIO(portrait)).size == (320, 640)


def test_a_large_photo_is_taken(browser, nightmare):
    assert send(browser, nightmare, picture((6000, 4000), "JPEG", "L")).status_code == 302


@pytest.mark.parametrize(("side", "options"), [(7000, {}), (8000, {}), (5000, {"progressive": True})])
def test_a_phones_photo_makes_a_banner(side, options):
    photo = SimpleUploadedFile("a.jpg", announcing(side, picture(format="JPEG", subsampling=0, **options)))
    assert Image.open(BytesIO(pictures.PictureField((1920, 1280)).clean(photo))).size == (1280, 1280)


def test_a_picture_whose_header_hides_its_cost_is_stopped(browser, nightmare):
    """A baseline JPEG with a scan for each colour is held whole, like a progressive one: here in 600 MB."""
    jpeg = announcing(10_000, picture(format="JPEG", subsampling=0))
    three, one = (bytes.fromhex(scan) for scan in ("ffda000c03010002110311", "ffda0008010100"))
    assert three in jpeg
    assert "more than 256 MB of memory" in send(browser, nightmare, jpeg.replace(three, one)).text


def test_a_picture_that_takes_too_long_is_stopped(browser, nightmare, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_SECONDS", 0)
    assert "takes more than 0 seconds" in send(browser, nightmare, picture()).text

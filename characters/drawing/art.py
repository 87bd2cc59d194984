"""Banners and faces: an uploaded picture, or what the pages show when there is none."""

from collections.abc import Mapping
from io import BytesIO

from PIL import Image, ImageColor, ImageDraw, ImageOps

from rpgcombat.community.pictures import stored

Size = tuple[int, int]

HILLS = ((0.18, 0.44, "far"), (0.83, 0.24, "far"), (0.52, 0.48, "near"))
"""Where each peaks, as shares of the width and the height."""
HILL_SLOPE = 0.62


def uploaded(path: str) -> Image.Image | None:
    """`path` may be empty. A lost or damaged file must not take the whole image with it."""
    try:
        content = path and stored(path)
        return Image.open(BytesIO(content)).convert("RGBA") if content else None
    except OSError:
        return None


def covering(picture: Image.Image, size: Size, height: float) -> Image.Image:
    """Cropped to fill the size. `height` says what is kept of a tall one: 0 is its top, and 1 its foot."""
    return ImageOps.fit(picture, size, Image.Resampling.BICUBIC, centering=(0.5, height))


def within(picture: Image.Image, size: Size) -> Image.Image:
    """Unlike `ImageOps.contain`, it never leaves a thin picture with no pixel."""
    share = min(size[0] / picture.width, size[1] / picture.height)
    width, height = (max(round(side * share), 1) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.LANCZOS)


def landscape(size: Size, colours: Mapping[str, str]) -> Image.Image:
    width, height = size
    light = _distances(size, (0.62, 0.3), (0.6, 1.3))
    sky = ImageOps.colorize(light, colours["glow"], colours["sky"], colours["haze"], midpoint=115)
    shades = {
        "far": _mix(colours["haze"], colours["page"], 0.22),
        "near": _mix(colours["haze"], colours["page"], 0.45),
    }
    for across, down, distance in HILLS:
        x, y = across * width, down * height
        spread = (height - y) / HILL_SLOPE
        ImageDraw.Draw(sky).polygon([(x, y), (x + spread, height), (x - spread, height)], shades[distance])
    return sky


def tile(size: Size, hue: int) -> Image.Image:
    light = _distances(size, (0.5, 0.25), (0.71, 1.06))
    return ImageOps.colorize(light, f"hsl({hue}, 38%, 40%)", f"hsl({hue}, 36%, 14%)")


def fading(size: Size, start: float, end: float, least: float) -> Image.Image:
    """A mask that is `least` opaque down to the share `start` of its height, and wholly from `end`."""
    shares = (min(max((row / size[1] - start) / (end - start), 0), 1) for row in range(size[1]))
    levels = bytes(round(255 * (least + (1 - least) * share)) for share in shares)
    return Image.frombytes("L", (1, size[1]), levels).resize(size, Image.Resampling.NEAREST)


def _distances(size: Size, centre: tuple[float, float], radii: tuple[float, float]) -> Image.Image:
    """Black at the centre of an ellipse and white from its edge, both given as shares of the size."""
    (x, y), (across, down) = centre, radii
    # Pillow's gradient is 256 pixels wide, and reaches 181 at the middle of its edges.
    circle = Image.radial_gradient("L").point(lambda level: min(level * 255 // 181, 255))
    extent = (
        128 * (1 - x / across),
        128 * (1 - y / down),
        128 * (1 + (1 - x) / across),
        128 * (1 + (1 - y) / down),
    )
    return circle.transform(size, Image.Transform.EXTENT, extent, Image.Resampling.BILINEAR, fillcolor=255)


def _mix(colour: str, other: str, share: float) -> tuple[int, ...]:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return tuple(round(share * one + (1 - share) * two) for one, two in pairs)

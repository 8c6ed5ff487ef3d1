"""Turns an uploaded picture into a small WebP file. These run in a worker, since anyone can send the bytes."""

import math
import warnings
from io import BytesIO
from typing import TYPE_CHECKING

from bot.refusal import Refusal

if TYPE_CHECKING:
    from PIL import Image

MAX_UPLOAD = 20 * 2**20
MAX_WEBP_UPLOAD = 10 * 2**20
"""WebP's decoder takes the most memory, and copies the file too."""
MAX_PIXELS = 51_000_000
"""Of a photo, which is decoded at a fraction of its size. What cameras call 50 million is a little over that."""
MAX_WHOLE_PIXELS = 25_000_000
"""Of a picture that has to be decoded whole."""
SIDE = 320
MAX_STORED = 32 * 1024

FORMATS = "JPEG, PNG, WebP, AVIF or GIF"
TOO_LARGE = "That picture takes too much time or memory to read. Send a smaller copy."
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")
_TILE_SIDE = 512


def shrink(content: bytes) -> bytes:
    """The first frame, upright, within `SIDE` pixels each way, and with none of the file's metadata."""
    from PIL import AvifImagePlugin, Image, ImageOps

    # By default it starts a thread for each core, and their stacks count against the worker's memory.
    AvifImagePlugin.DEFAULT_MAX_THREADS = 2
    if _is_heic(content):
        raise Refusal(f"That is a HEIC photo, which the bot cannot read. Send it as a {FORMATS}.")
    if content[8:12] == b"WEBP" and len(content) > MAX_WEBP_UPLOAD:
        limit = f"{MAX_WEBP_UPLOAD // 2**20} MiB"
        raise Refusal(f"That file is too large: the limit for a WebP is {limit}. Send a smaller copy, or a JPEG.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(content), formats=_FORMATS) as picture:
            _refuse_too_large(picture)
            picture.draft(None, (2 * SIDE, 2 * SIDE))
            small = _reduced(picture)
            small.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
            small = ImageOps.exif_transpose(small).convert("RGBA")
    except Image.DecompressionBombError:
        limits = f"{MAX_PIXELS // 10**6} million pixels for a JPEG, and {MAX_WHOLE_PIXELS // 10**6} million pixels"
        raise Refusal(f"That picture is too large: the limit is {limits} otherwise. Send a smaller copy.") from None
    except (EOFError, OSError, RuntimeError, SyntaxError, ValueError):
        raise Refusal(f"That file is not a picture, or is damaged. Send a {FORMATS}.") from None
    # A new image has no metadata.
    is_opaque = small.getchannel("A").getextrema() == (255, 255)
    bare = Image.new("RGB" if is_opaque else "RGBA", small.size)
    bare.paste(small)
    while True:
        output = BytesIO()
        bare.save(output, "WEBP", quality=85)
        if output.tell() <= MAX_STORED:
            return output.getvalue()
        bare.thumbnail((max(bare.size) * 0.8,) * 2, Image.Resampling.LANCZOS)


def _is_heic(content: bytes) -> bool:
    """Such a file begins with a box that lists its brands, four letters each."""
    if content[4:8] != b"ftyp":
        return False
    box = content[: min(int.from_bytes(content[:4]), 256)]
    return any(box[start : start + 4] in _HEIC_BRANDS for start in range(8, len(box), 4))


def _refuse_too_large(picture: "Image.Image") -> None:
    from PIL.JpegImagePlugin import JpegImageFile

    what = "a picture that is no JPEG"
    most = MAX_WHOLE_PIXELS
    if isinstance(picture, JpegImageFile):
        # A progressive file is held whole, at two bytes for each sample, and colour often has fewer samples than light.
        samples = [across * down for _, across, down, _ in picture.layer]
        if picture.info.get("progressive") and 2 * sum(samples) > 3 * max(samples):
            what = "a progressive JPEG with finely sampled colour"
        else:
            what = "a JPEG"
            most = MAX_PIXELS
    if picture.width * picture.height > most:
        raise Refusal(
            f"That picture is too large: the limit for {what} is {most // 10**6} million pixels. Send a smaller copy."
        )


def _reduced(picture: "Image.Image") -> "Image.Image":
    """The picture in RGB or RGBA, made smaller by a whole factor that leaves it at least twice `SIDE`.

    It is converted one tile at a time, since each conversion of the whole would take as much memory again.
    """
    from PIL import Image

    picture.load()
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    factor = max(1, max(picture.size) // (2 * SIDE))
    step = factor * math.ceil(_TILE_SIDE / factor)
    reduced = Image.new(mode, (math.ceil(picture.width / factor), math.ceil(picture.height / factor)))
    for top in range(0, picture.height, step):
        for left in range(0, picture.width, step):
            tile = picture.crop((left, top, min(left + step, picture.width), min(top + step, picture.height)))
            if tile.mode == "I;16":
                # Pillow would clip 16-bit greys to white.
                tile = tile.point(lambda value: value / 257)
            reduced.paste(tile.convert(mode).reduce(factor), (left // factor, top // factor))
    # The metadata says which way is up.
    reduced.info = picture.info
    return reduced


def from_export(content: bytes) -> bytes:
    """A portrait as `shrink` makes them is kept as it is, so that it loses nothing by each export and import."""
    from PIL import Image

    shrunk = shrink(content)
    is_own = len(content) <= MAX_STORED and _is_bare(content) and max(Image.open(BytesIO(content)).size) <= SIDE
    return content if is_own else shrunk


def _is_bare(content: bytes) -> bool:
    """Whether it is a WebP file with the chunks of one picture and its transparency, and so with no metadata."""
    if not content.startswith(b"RIFF%bWEBP" % max(0, len(content) - 8).to_bytes(4, "little")):
        return False
    chunks = []
    start = 12
    while start < len(content):
        chunks.append(content[start : start + 4])
        length = int.from_bytes(content[start + 4 : start + 8], "little")
        start += 8 + length + length % 2
    return start == len(content) and chunks in ([b"VP8 "], [b"VP8X", b"ALPH", b"VP8 "])

"""Pictures that are shrunk one tile at a time, and the memory that the largest take."""

import random
import sys
from io import BytesIO

import pytest
from PIL import Image, ImageChops

from bot.pictures.portraits import MAX_STORED, MAX_UPLOAD, MAX_WEBP_UPLOAD, from_export, shrink
from bot.refusal import Refusal
from bot.workers import pool

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux refuses memory past the limit")


def encoded(picture, file_format, **options):
    file = BytesIO()
    picture.save(file, file_format, **options)
    return file.getvalue()


def shrunk(picture, **options):
    return Image.open(BytesIO(shrink(encoded(picture, "PNG", **options))))


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "LA", "P", "I;16"])
def test_the_tiles_join_into_the_whole_picture(mode):
    grey = Image.radial_gradient("L").resize((1999, 1301))
    picture = grey.convert("I").point(lambda value: value * 257).convert(mode) if mode == "I;16" else grey.convert(mode)
    small = shrunk(picture).convert("L")
    assert small.size == (320, 208)
    _, largest_difference = ImageChops.difference(small, grey.resize(small.size)).getextrema()
    assert largest_difference < 12


def test_a_large_picture_keeps_its_transparency_and_is_set_upright():
    picture = Image.new("P", (2000, 1000))
    picture.putpalette([0, 0, 0, 255, 0, 0])
    picture.paste(1, (0, 0, 1000, 1000))
    exif = Image.Exif()
    exif[0x0112] = 6
    small = shrunk(picture, transparency=0, exif=exif)
    assert small.size == (160, 320)
    assert small.getpixel((80, 80)) == pytest.approx((255, 0, 0, 255), abs=4)
    assert small.getpixel((80, 240))[3] == 0


@pytest.mark.parametrize(("size", "expected"), [((100_000, 1), (320, 1)), ((1, 100_000), (1, 320))])
def test_a_picture_can_be_one_pixel_thin(size, expected):
    assert shrunk(Image.new("RGB", size)).size == expected


@linux_only
@pytest.mark.parametrize(
    ("file_format", "options", "limit", "memory"),
    [
        ("PNG", {"compress_level": 1}, MAX_UPLOAD, 256 * 2**20),
        ("WEBP", {"lossless": True, "method": 0}, MAX_WEBP_UPLOAD, pool.MEMORY),
    ],
)
async def test_the_largest_picture_fits_in_a_worker(file_format, options, limit, memory):
    picture = Image.new("RGBA", (5000, 5000))
    rows = limit // 2**20 * 30
    picture.paste(Image.frombytes("RGBA", (5000, rows), random.Random(1).randbytes(4 * 5000 * rows)))
    content = encoded(picture, file_format, **options)
    assert limit / 2 < len(content) <= limit
    worker = pool.Worker(seconds=60, memory=memory)
    try:
        assert Image.open(BytesIO(await worker.run(shrink, content))).size == (320, 320)
    finally:
        await worker.close()


@linux_only
async def test_a_photo_of_50_million_pixels_and_20_mib_takes_little_memory():
    content = encoded(Image.new("RGB", (8192, 6144), "red"), "JPEG").ljust(MAX_UPLOAD, b"\0")
    worker = pool.Worker(seconds=60, memory=160 * 2**20)
    try:
        assert Image.open(BytesIO(await worker.run(shrink, content))).size == (320, 240)
    finally:
        await worker.close()


@pytest.mark.parametrize(
    ("mode", "side", "options", "limit"),
    [
        ("L", 7200, {}, "a JPEG is 51 million"),
        ("RGB", 5001, {"progressive": True, "subsampling": 0}, "progressive JPEG .* is 25 million"),
    ],
)
def test_a_refusal_states_the_limit_of_its_kind_of_jpeg(mode, side, options, limit):
    with pytest.raises(Refusal, match=limit):
        shrink(encoded(Image.new(mode, (side, side)), "JPEG", **options))


@pytest.mark.parametrize("file_format", ["PNG", "WEBP", "AVIF"])
def test_transparency_is_kept_and_an_export_keeps_it_exactly(file_format):
    picture = Image.new("RGBA", (400, 400))
    picture.paste((255, 0, 0, 255), (0, 0, 200, 400))
    content = shrink(encoded(picture, file_format))
    small = Image.open(BytesIO(content))
    assert small.getpixel((80, 80)) == pytest.approx((255, 0, 0, 255), abs=6)
    assert small.getpixel((240, 80))[3] == 0
    assert from_export(content) == content
    assert b"Secret" not in from_export(encoded(small, "WEBP", xmp=b"Secret"))


def test_noisy_transparency_fits_the_limit():
    noise = Image.frombytes("RGBA", (320, 320), random.Random(1).randbytes(4 * 320**2))
    assert len(shrink(encoded(noise, "PNG"))) <= MAX_STORED


@pytest.mark.parametrize("brands", [b"heic\0\0\0\0mif1heic", b"mif1\0\0\0\0mif1heix"])
def test_heic_is_named(brands):
    with pytest.raises(Refusal, match="HEIC photo"):
        shrink(b"\0\0\0\x18ftyp" + brands + bytes(100))


@pytest.mark.parametrize("kept", [40, 300, -20])
def test_a_damaged_avif_is_refused(kept):
    with pytest.raises(Refusal, match="damaged"):
        shrink(encoded(Image.effect_noise((64, 64), 50), "AVIF")[:kept])


def test_a_long_webp_is_refused_with_its_own_limit():
    with pytest.raises(Refusal, match="WebP is 10 MiB"):
        shrink(encoded(Image.new("RGB", (9, 9)), "WEBP").ljust(MAX_WEBP_UPLOAD + 1, b"\0"))

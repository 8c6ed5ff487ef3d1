"""What the largest pictures that a portrait may have take in a worker process. It needs Linux.

python -m benchmarks.worker_memory

"Longest" is the peak with the file padded to the most bytes that may be sent.
"""

import asyncio
import math
import os
import random
from io import BytesIO
from pathlib import Path

from PIL import Image

from bot.pictures.portraits import MAX_PIXELS, MAX_UPLOAD, MAX_WEBP_UPLOAD, MAX_WHOLE_PIXELS, shrink
from bot.workers import pool

PHOTO = math.isqrt(MAX_PIXELS)
WHOLE = math.isqrt(MAX_WHOLE_PIXELS)
NOISY_ROWS = 300
PICTURES = {
    "JPEG": (PHOTO, "RGB", "JPEG", {}),
    "JPEG, progressive": (PHOTO, "RGB", "JPEG", {"progressive": True}),
    "JPEG, progressive 4:4:4": (WHOLE, "RGB", "JPEG", {"progressive": True, "subsampling": 0}),
    "JPEG, progressive CMYK": (WHOLE, "CMYK", "JPEG", {"progressive": True}),
    "GIF, transparent": (WHOLE, "P", "GIF", {"transparency": 0}),
    "PNG": (WHOLE, "RGB", "PNG", {}),
    "PNG, transparent": (WHOLE, "RGBA", "PNG", {}),
    "PNG, 16-bit grey": (WHOLE, "I;16", "PNG", {}),
    "WebP": (WHOLE, "RGB", "WEBP", {"method": 0}),
    "WebP, lossless": (WHOLE, "RGBA", "WEBP", {"method": 0, "lossless": True}),
    "AVIF": (WHOLE, "RGB", "AVIF", {"speed": 10}),
    "AVIF, transparent 4:4:4": (WHOLE, "RGBA", "AVIF", {"speed": 10, "subsampling": "4:4:4"}),
}


def encoded(side, mode, file_format, options):
    """A black picture with a band of noise, which makes the file some MiB long."""
    picture = Image.new("RGBA", (side, side))
    picture.paste(Image.frombytes("RGBA", (side, NOISY_ROWS), random.Random(1).randbytes(4 * side * NOISY_ROWS)))
    picture = picture.convert("L") if mode == "I;16" else picture
    file = BytesIO()
    picture.convert(mode).save(file, file_format, **options)
    assert file.tell() <= MAX_UPLOAD
    return file.getvalue()


def mebibytes(pid, field):
    """One of the kernel's figures for a process: VmRSS is its resident memory now, and VmHWM the most so far."""
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(fields[field].split()[0]) // 1024


async def measure(content):
    worker = pool.Worker(seconds=60)
    try:
        pid = await worker.run(os.getpid)
        idle = mebibytes(pid, "VmRSS")
        await worker.run(shrink, content)
        return idle, mebibytes(pid, "VmHWM"), mebibytes(pid, "VmRSS")
    finally:
        await worker.close()


def main():
    # No job is interrupted, so each runs once, in the process that is measured.
    pool.QUICK_CPU_SECONDS = 0
    print(f"{'MiB':<24}{'Idle':>8}{'Peak':>8}{'After':>8}{'Longest':>8}")
    for name, picture in PICTURES.items():
        content = encoded(*picture)
        idle, peak, after = asyncio.run(measure(content))
        most = MAX_WEBP_UPLOAD if "WEBP" in picture else MAX_UPLOAD
        _, longest, _ = asyncio.run(measure(content.ljust(most, b"\0")))
        print(f"{name:<24}{idle:>8}{peak:>8}{after:>8}{longest:>8}", flush=True)


if __name__ == "__main__":
    main()

"""Takes the manual's screenshots in the playground, at a phone's width: `python -m scripts.screenshots`."""

import asyncio
import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.async_api import async_playwright

from bot.playground.preview import open_preview
from bot.settings import file_url
from tests.support.browser import QUIET
from tests.support.table import Person, Table

IMAGES = Path(__file__).parent.parent / "docs" / "images"
PHONE = 390
SCALE = 2
BACKGROUND = "#313338"

FIGHT = [
    ("gm", "/fight start foes:Wolf, Guard, Troll", []),
    ("p1", "Attack", [12, 3, 3, 3, 3, 3]),
    ("p2", "Attack", [19, 19, 18, 9, 3, 3, 3, 3, 3, 17]),
    ("gm", "Next round", []),
    ("p1", "Attack", [14, 19, 4, 3, 3, 3]),
    ("p1", "/fight show", []),
]
# Each picture is phones side by side. A phone is a game's channel and what is typed or pressed there, with its dice.
# A step that opens a form ends with its answers.
# A phone shows the last reply that its first person sees. The steps of one channel follow on from each other.
PICTURES = {
    "play": [
        ("pendragon", FIGHT),
        ("onyx", [("p2", "/character adjust entry:Health amount:-3", []), ("p2", "/sheet", [])]),
        ("pegasus", [("p1", "/odds what:Climbing + 2 Karma complexity:4 difficulty:2", [])]),
    ],
    "first-sheet": [
        (
            "empty",
            [
                ("p1", "/help", []),
                ("gm", "/campaign create name:Quills system:essence", []),
                ("p1", "New character", [], "Ada"),
            ],
        ),
        ("empty", [("p1", "Roll one", None)]),
        ("empty", [("p1", "Keep", []), ("p1", "/roll what:Knowledge difficulty:3", [4])]),
    ],
    "table": [
        ("onyx", [("gm", "/session start", []), ("gm", "/help", [])]),
        ("onyx", [("gm", "/call what:Stealth difficulty:6 note:Past the sentries", []), ("p2", "Roll", [7, 11])]),
        (
            "onyx",
            [
                ("p1", "Roll", [2]),
                ("p1", "/character adjust entry:Health amount:-2", []),
                ("gm", "End session", []),
                ("gm", "1 advance", []),
            ],
        ),
    ],
    "winter": [
        (
            "pendragon",
            [
                ("gm", "/fight end", []),
                ("gm", "/pendragon winter", []),
                ("p1", "Experience", [9, 17]),
                ("p1", "/pendragon winter", []),
            ],
        ),
        (
            "pendragon",
            [
                ("p1", "/pendragon heir name:Orla", None),
                ("gm", "/character set character:Orla entries:spouse Kerris, child Suboti the Younger 1345", []),
                ("p1", "/pendragon family character:Suboti", []),
            ],
        ),
    ],
}


async def phone(table, browser, game, steps):
    channel = table.stage.channels[game]
    viewer = table.stage.people[steps[0][0]]
    for who, line, dice, *answers in steps:
        person = Person(table, table.stage.people[who], channel)
        seen = await (person if line.startswith("/") else person.press)(line, dice=dice)
        if answers:
            await person.fill(seen, *answers)
    viewport = {"width": PHONE, "height": 1200}
    preview = await open_preview(table.env, channel, [viewer])
    async with await browser.new_page(viewport=viewport, device_scale_factor=SCALE) as page:
        await page.goto(preview.url)
        messages = page.locator("article.channel-message")
        await messages.last.wait_for()
        await page.wait_for_function("() => window.simcordPreview.ready")
        picture = await messages.last.screenshot()
    await preview.close()
    return Image.open(io.BytesIO(picture))


def side_by_side(phones):
    margin = 12 * SCALE
    height = max(each.height for each in phones) + 2 * margin
    picture = Image.new("RGB", (PHONE * SCALE * len(phones), height), BACKGROUND)
    for number, each in enumerate(phones):
        picture.paste(each, (number * PHONE * SCALE, margin))
    return picture.quantize(255, dither=Image.Dither.NONE)


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with Table.open(file_url(Path(folder, "play.db"))) as table, async_playwright() as playwright:
            await table.stage.add_samples()
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            for name, phones in PICTURES.items():
                side_by_side([await phone(table, browser, *each) for each in phones]).save(
                    IMAGES / f"{name}.png", optimize=True
                )


if __name__ == "__main__":
    asyncio.run(main())

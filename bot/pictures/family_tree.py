"""A family tree as a PNG image. It runs downwards, with each generation indented, so that it fits a phone."""

import re
import unicodedata
from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

from bot.pictures.lettering import TEXT, TITLE, WIDTH, fitted, font, text_width

MOST_BRANCHES = 40
"""A longer picture would be unreadable, and slow to draw."""
MOST_CHILDREN = 24

# Discord fits the image into about 300 points each way, so four generations have to come out near a square.
_MARGIN = 14
_INDENT = 26
_DEEPEST = 6
_FACE = 64
_CARD_HEIGHT = 80
_LINE = 33
_GAP = 10
# The font has all of these: Latin, Greek and Cyrillic, and common punctuation.
_DRAWABLE = re.compile("[ -~\xa1-\u024f\u0384-\u03ce\u0400-\u0481\u048a-\u04ff\u1e00-\u1eff\u2013-\u2026]+")


class Colours(NamedTuple):
    back: str
    card: str
    ink: str
    faint: str
    branch: str
    stress: str
    disc: str


ON_SCREEN = Colours("#1e2128", "#2d323d", "#f4f5f7", "#c3c9d4", "#8791a3", "#ffc247", "#46587a")
ON_PAPER = Colours("#ffffff", "#f1ede4", "#1c1a17", "#55504a", "#8a8378", "#8a4b00", "#d9d2c3")


class Person(NamedTuple):
    name: str
    years: str = ""
    portrait: bytes | None = None
    stressed: bool = False


class Branch(NamedTuple):
    """A person with a spouse or else, if `couple` is empty, siblings who have no sheets."""

    depth: int
    couple: Sequence[Person]
    children: Sequence[Person] = ()
    is_remarriage: bool = False
    """Whether the person has a branch above already, so that no line leads here from their parents."""


def drawable(name: str) -> str:
    """The name without its emoji, or an empty string if the font lacks its script."""
    letters = (
        each for each in unicodedata.normalize("NFC", name) if unicodedata.category(each) not in ("So", "Sk", "Cf")
    )
    bare = " ".join("".join(letters).replace("\ufe0f", "").split())
    return bare if _DRAWABLE.fullmatch(bare) else ""


def draw(branches: Sequence[Branch], left_out: int = 0, colours: Colours = ON_SCREEN) -> bytes:
    """Branches come parents first, and every name is `drawable`. `left_out` counts those that did not fit."""
    flowed = [_flowed(each.children[:MOST_CHILDREN], len(each.children), _left(each.depth)) for each in branches]
    heights = [
        (_CARD_HEIGHT if each.couple else len(lines) * _LINE) + _GAP
        for each, lines in zip(branches, flowed, strict=True)
    ]
    footer_height = _LINE if left_out else 0
    canvas = _Canvas(sum(heights) + 2 * _MARGIN - _GAP + footer_height, colours)
    top = _MARGIN
    bottoms = dict[int, int]()
    for branch, lines, height in zip(branches, flowed, heights, strict=True):
        if branch.couple:
            if branch.depth and not branch.is_remarriage:
                canvas.twig(branch.depth, bottoms[branch.depth - 1], top + _CARD_HEIGHT // 2)
            canvas.card(branch, top)
            bottoms[branch.depth] = top + _CARD_HEIGHT
        for number, line in enumerate(lines):
            middle = top + number * _LINE + _LINE // 2
            canvas.twig(branch.depth, bottoms[branch.depth - 1], middle)
            for x, name, years in line:
                canvas.write(x, middle, name)
                canvas.write(x + text_width(f"{name} "), middle, years, colours.faint)
        top += height
    if left_out:
        canvas.write(_MARGIN, top + _LINE // 2, f"and {left_out} more, in the text", colours.faint)
    output = BytesIO()
    canvas.image.save(output, "PNG", compress_level=3)
    return output.getvalue()


def _left(depth: int) -> int:
    return _MARGIN + _INDENT * min(depth, _DEEPEST)


def _flowed(children: Sequence[Person], total: int, left: int) -> list[list[tuple[float, str, str]]]:
    """Children side by side, in as many lines as they need: each one's x, name and years."""
    lines: list[list[tuple[float, str, str]]] = []
    x = float(WIDTH)
    left = left + 6
    shown = list(children)
    if total > len(children):
        shown.append(Person(f"and {total - len(children)} more"))
    for child in shown:
        name = fitted(child.name, WIDTH - _MARGIN - left - text_width(f" {child.years}"))
        if x + (width := text_width(f"{name} {child.years}")) > WIDTH - _MARGIN:
            lines.append([])
            x = left
        lines[-1].append((x, name, child.years))
        x += width + 20
    return lines


def _room_for(person: Person) -> int:
    return _FACE + 24 + int(max(text_width(person.name, TITLE), text_width(person.years)))


class _Canvas:
    def __init__(self, height: int, colours: Colours) -> None:
        from PIL import Image, ImageDraw

        self.colours = colours
        self.image = Image.new("RGB", (WIDTH, height), self.colours.back)
        self.pen = ImageDraw.Draw(self.image)
        # Pillow does not smooth a circle, so it is drawn large and scaled down.
        large = Image.new("L", (4 * _FACE, 4 * _FACE))
        ImageDraw.Draw(large).ellipse((0, 0, *large.size), 255)
        self._circle = large.reduce(4)

    def write(self, x: float, y: float, text: str, colour: str = "", size: int = TEXT, anchor: str = "lm") -> None:
        self.pen.text((x, y), text, colour or self.colours.ink, font(size), anchor)

    def twig(self, depth: int, top: int, bottom: int) -> None:
        """The line from a parent's card to a child."""
        x = _left(depth) - _INDENT // 2
        self.pen.line([(x, top), (x, bottom), (_left(depth), bottom)], self.colours.branch, 3)

    def card(self, branch: Branch, top: int) -> None:
        """A couple side by side. The spouse takes up to half of the card."""
        left = _left(branch.depth)
        right = WIDTH - _MARGIN
        (person, *spouse) = branch.couple
        self.pen.rounded_rectangle((left, top, right, top + _CARD_HEIGHT), 14, self.colours.card)
        if spouse:
            divide = max((left + right) // 2, right - _room_for(spouse[0]) - TITLE)
            divide = min(divide, max(left + _room_for(person), (left + right) // 2))
            self.write(divide + 4, top + _CARD_HEIGHT / 2, "&", self.colours.faint)
            self._person(spouse[0], divide + 20, right, top)
            right = divide
        self._person(person, left, right, top)

    def _person(self, person: Person, left: int, right: int, top: int) -> None:
        middle = top + _CARD_HEIGHT // 2
        x = left + _FACE + 18
        self._face(person, left + 8, middle - _FACE // 2)
        name = fitted(person.name, right - x - 4, TITLE)
        colour = self.colours.stress if person.stressed else self.colours.ink
        self.write(x, middle - 17 if person.years else middle, name, colour, TITLE)
        self.write(x, middle + 19, fitted(person.years, right - x - 4), self.colours.faint)

    def _face(self, person: Person, x: int, y: int) -> None:
        """The portrait, or else the initial."""
        from PIL import Image, ImageOps

        self.image.paste(self.colours.disc, (x, y), self._circle)
        if person.portrait is None:
            self.write(x + _FACE / 2, y + _FACE / 2, person.name[0], size=TITLE, anchor="mm")
            return
        face = ImageOps.fit(
            Image.open(BytesIO(person.portrait)).convert("RGBA"), self._circle.size, centering=(0.5, 0.2)
        )
        self.image.paste(
            Image.alpha_composite(Image.new("RGBA", face.size, self.colours.disc), face), (x, y), self._circle
        )

"""The family tree's picture."""

import unicodedata
from io import BytesIO

import pytest
from PIL import Image

from bot.pictures import family_tree, lettering
from bot.pictures.family_tree import Branch, Person, drawable


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Þórdís", "Þórdís"),
        ("Ярослав", "Ярослав"),
        ("Ἀ", ""),
        ("Zoe\u0308 ⚔️", "Zoë"),
        ("太郎", ""),
        ("Ali علي", ""),
        ("🐉", ""),
    ],
)
def test_a_name_is_drawn_whole_or_not_at_all(name, drawn):
    assert drawable(name) == drawn


@pytest.mark.parametrize("size", [lettering.TITLE, lettering.TEXT])
def test_the_font_has_every_letter_that_is_drawn(size):
    font = lettering.font(size)
    letters = [each for each in map(chr, range(0x2100)) if unicodedata.category(each) != "Cn" and drawable(each)]
    assert len(letters) > 1000
    assert [each for each in letters if bytes(font.getmask(drawable(each))) == bytes(font.getmask("太"))] == []


def test_a_portrait_is_drawn_and_long_names_stay_inside_the_margin():
    portrait = BytesIO()
    Image.new("RGB", (90, 200), "red").save(portrait, "WEBP", lossless=True)
    long = Person("W" * 64, "born -9999 · retired at 19998")
    couple = [long, long._replace(portrait=portrait.getvalue())]
    branches = [each for depth in range(9) for each in (Branch(depth, couple), Branch(depth + 1, [], [long] * 30))]
    picture = Image.open(BytesIO(family_tree.draw(branches, 3)))
    assert picture.width == 720
    assert (255, 0, 0) in {colour for _, colour in picture.getcolors(2**16)}
    assert len(picture.crop((721 - family_tree._MARGIN, 0, 720, picture.height)).getcolors()) == 1

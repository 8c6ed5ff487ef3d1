import re
from pathlib import Path

import pytest

from tests.dice.scripts import rolled

MANUAL = (Path(__file__).parents[2] / "docs" / "dice.md").read_text(encoding="utf-8")
TABLES = re.findall(r"^\| Type \| Dice \| Result .*\n.*\n((?:\|.*\n)+)", MANUAL, re.MULTILINE)
EXAMPLES = [[cell.strip(" `") for cell in row.split("|")[1:4]] for table in TABLES for row in table.splitlines()]


def test_the_manual_has_examples():
    assert len(EXAMPLES) >= 30


@pytest.mark.parametrize(("text", "faces", "title"), EXAMPLES)
def test_an_example_in_the_manual_is_true(text, faces, title):
    assert rolled(text, *map(int, faces.split())).title == title

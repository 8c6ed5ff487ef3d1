"""Reads a random table as it is pasted from a book, a spreadsheet or Markdown."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted

MAX_LINES = 500
MAX_NUMBER = 10_000
_MOST_TITLES = 3

_RULE = re.compile(r"[-=_*~`|:+\s]*|```\w+")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:\s]++")
_FIRST_CELL = re.compile(r"[-–\dd% ]*+\|(?!\|)")
_BULLET = re.compile(r"[-–—*•·◦▪‣]\s+")
_STYLED_TITLE = re.compile(r"#+\s.*|.*:\**")
_NUMBERS = re.compile(
    r"[*_(]{0,2}(?P<low>[0-9]{1,6})(?:"
    r"(?:[-–—−‑‒] ?| [-–—−‑‒] | ?(?:\.\.|to) ?)(?P<high>[0-9]{1,6})(?![^\W\d])"
    r"|(?P<up>\+| or (?:more|higher)\b)|(?P<down> or (?:less|lower)\b))?"
    r"[*_]{0,2}(?P<mark>[.):,;](?![0-9])[*_]{0,2}| ?[-–—=→](?=\s)|\t)?(?(mark)|(?=\s|$))\s*",
    re.IGNORECASE,
)
_RANGE = r"[0-9]{1,6}(?:[-–][0-9]{1,6})?"
_PAIR = re.compile(r"([0-9]{1,6})(?:, ?| or |/)([0-9]{1,6})(?=\s)")
_WIDE_GAP = re.compile(rf"(?<=\S) {{2,}}+(?={_RANGE}[.):]?\s)")
_NEXT_COLUMN = re.compile(rf"\t(?={_RANGE}[.):]?\s)| (?={_RANGE}[.)] )")
_PERCENTAGE = re.compile(r"([0-9]{1,3}) ?%[.:]?\s")
_DATE = re.compile(r"[0-9]{1,2}-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\t")
_TERM = r"[0-9]{0,2}[dwtкд](?:[0-9]{1,5}|%)"
_DICE = re.compile(rf"(?<!\w){_TERM}(?: ?\+ ?{_TERM}){{0,2}}(?: ?[+-] ?[0-9]{{1,3}})?(?![\w%])", re.IGNORECASE)
_D66 = [10 * tens + ones for tens in range(1, 7) for ones in range(1, 7)]
_AS_RESULTS = f"If that is part of the result, begin each line with a dash and a space, like {code('- 3 wolves')}."


class Line(NamedTuple):
    low: int
    high: int
    text: str

    @property
    def numbers(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"


class Table(NamedTuple):
    dice: str
    """What is rolled, in dice notation."""
    lines: tuple[Line, ...]
    titles: tuple[str, ...] = ()
    """The lines on top that are not results."""

    def line_for(self, total: int) -> Line:
        return next(line for line in self.lines if line.low <= total <= line.high)


class _Dice(NamedTuple):
    notation: str
    totals: Sequence[int]


class _Row(NamedTuple):
    """A line of the text that is not blank."""

    number: int
    text: str
    """Its cells, with a tab between them."""
    is_title: bool

    def refusal(self, cause: str) -> Refusal:
        return Refusal(f"Line {self.number}, {quoted(' '.join(self.text.split()), 40)}: {cause}")

    @property
    def numbers(self) -> re.Match[str] | None:
        """The number or range that it begins with, if a result follows that."""
        found = _NUMBERS.match(self.text)
        return found if found and (found.end() < len(self.text) or found["mark"]) else None

    @property
    def is_plainly_numbered(self) -> bool:
        """Whether it begins with more than a bare number, which could be a count."""
        found = self.numbers
        return bool(found and (found["high"] or found["up"] or found["down"] or found["mark"]))

    @property
    def is_dice(self) -> bool:
        return bool(_DICE.fullmatch(re.sub(r"(?i)^[#*_(\s]*(?:roll:? )?|[*_):\s]*$", "", self.text)))


def with_title_marked(text: str, name: str) -> str:
    """The text with `#` before a first line that only repeats the table's name."""
    first, _, rest = text.partition("\n")
    is_title = rest.strip() and fold(_DICE.sub("", first).strip("*_() \t")) == fold(name)
    return f"# {text}" if is_title else text


@lru_cache(maxsize=128)
def read(text: str) -> Table:
    """The table, or a refusal that names the line which is unclear."""
    rows = _with_numbers_first(_rows(text))
    if dated := next((row for row in rows if _DATE.match(row.text)), None):
        raise dated.refusal("a spreadsheet has turned this range into a date. Write it like 1-3 again.")
    count = _titles(rows)
    titles = rows[:count]
    body = _with_numbers_joined(rows[count:])
    if not body:
        raise Refusal(f"A table needs its results, one on each line, such as {code('1-3 Wolves')}.")
    if len(body) > MAX_LINES:
        raise Refusal(f"A table holds at most {MAX_LINES} lines, and that has {len(body):,}.")
    is_numbered = _is_numbered(body)
    # Above numbered lines, any title may name the dice. Above others, `2d4 wolves` may be a title's own words.
    named = (row for row in reversed(titles) if _DICE.search(row.text) and (is_numbered or _names_dice(row)))
    header = next(named, None)
    table = _numbered(_in_one_column(body), header) if is_numbered else _unnumbered(body, header)
    return table._replace(titles=tuple(row.text.lstrip("# ").replace("\t", " · ") for row in titles if not row.is_dice))


def _names_dice(row: _Row) -> bool:
    return row.is_dice or any(row._replace(text=part).is_dice for part in re.split(r"\t|(?=\()", row.text))


def _rows(text: str) -> list[_Row]:
    rows = []
    lines = text.split("\n")
    has_rule = any(map(_TABLE_RULE.fullmatch, lines))
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        line = line.strip()
        if _RULE.fullmatch(line):
            continue
        if (pair := _PAIR.match(line)) and int(pair[2]) == int(pair[1]) + 1:
            line = f"{pair[1]}-{pair[2]}{line[pair.end() :]}"
        line = _WIDE_GAP.sub("\t", line)
        cells = re.split(r"[|\t]" if has_rule or _FIRST_CELL.match(line) else r"\t", line)
        joined = "\t".join(filter(None, (" ".join(cell.split()) for cell in cells)))
        is_title = bool(_TABLE_RULE.fullmatch(following) or _STYLED_TITLE.fullmatch(line))
        rows.append(_Row(number, joined, is_title))
    return rows


def _with_numbers_first(rows: list[_Row]) -> list[_Row]:
    """The rows with a range at the start of each, if they have it in their last cell, or have percentages instead."""
    last_cells = [row.text.rpartition("\t") for row in rows[1:]]
    if len(rows) > 1 and all(rest and re.fullmatch(_RANGE, last) for rest, _, last in last_cells):
        cells = [row.text.rpartition("\t") for row in rows]
        if not any(row.numbers for row in rows) and any(re.fullmatch(r"\d+\D\d+", last) for _, _, last in cells):
            return [row._replace(text=f"{last}\t{rest}") for row, (rest, _, last) in zip(rows, cells, strict=True)]
    shares = [_PERCENTAGE.match(row.text) for row in rows]
    if len(rows) < 2 or not all(shares[1:]) or sum(map(bool, shares)) < 2:
        return rows
    numbered = []
    total = 0
    for row, share in zip(rows, shares, strict=True):
        if share:
            row = row._replace(text=f"{total + 1}-{total + int(share[1])}\t{row.text[share.end() :]}")
            total += int(share[1])
        numbered.append(row)
    if total != 100:
        raise rows[-1].refusal(f"the percentages add up to {total}, and not to 100. {_AS_RESULTS}")
    return numbered


def _titles(rows: list[_Row]) -> int:
    """How many of the first rows are titles, column headings or the dice."""
    count = 0
    for index, row in enumerate(rows[:_MOST_TITLES]):
        if _with_numbers_joined(rows[index:])[0].numbers or _BULLET.match(row.text):
            break
        rest = _with_numbers_joined(rows[index + 1 :])
        heads_numbers = bool(rest) and (rest[0].is_plainly_numbered or _counts_up(rest))
        # Dice alone below other dice, or below two results, are a result.
        is_the_dice = row.is_dice and index <= count + 1 and not any(each.is_dice for each in rows[:index])
        if heads_numbers or is_the_dice or (row.is_title and index <= count + 1 and rest):
            count = index + 1
    return count


def _counts_up(rows: list[_Row]) -> bool:
    """Whether the first two rows begin with a die's first numbers."""
    found = [row.numbers for row in rows[:2]]
    if len(found) < 2 or not found[0] or not found[1]:
        return False
    return int(found[0]["low"]) <= 3 and int(found[1]["low"]) == int(found[0]["low"]) + 1


def _with_numbers_joined(rows: list[_Row]) -> list[_Row]:
    """A table that is copied from a PDF may have each number on a line of its own, above its result."""
    numbers = rows[::2]
    results = rows[1::2]
    if len(numbers) != len(results) or len(rows) < 4:
        return rows
    if not all(_NUMBERS.fullmatch(row.text) for row in numbers) or any(row.text.isdigit() for row in results):
        return rows
    pairs = zip(numbers, results, strict=True)
    return [number._replace(text=f"{number.text.rstrip('.):')}\t{result.text}") for number, result in pairs]


def _is_numbered(rows: list[_Row]) -> bool:
    unnumbered = [row for row in rows if not row.numbers]
    if unnumbered and (any(row.is_plainly_numbered for row in rows) or _counts_up(rows)):
        raise unnumbered[0].refusal(
            "other lines begin with a number, and this one does not. Give it one, or join it to the line above. "
            f"If the numbers are counts, begin each line with a dash and a space, like {code('- 3 wolves')}."
        )
    return not unnumbered


def _in_one_column(rows: list[_Row]) -> list[_Row]:
    """Books print a long table in columns side by side, each of which goes on where the one before it ends."""
    last = rows[-1].numbers
    assert last
    following = int(last["high"] or last["low"]) + 1
    columns = [[row._replace(text=text) for text in _NEXT_COLUMN.split(row.text)] for row in rows]
    found = [each for row in columns for each in row]
    starts = [int(numbers["low"]) for each in found if (numbers := each.numbers)]
    if len(columns[0]) > 1 and len(set(starts)) == len(found) and starts[1] == following:
        return found
    if len(rows) > 2 and all(f" {number} " in row.text for number, row in enumerate(rows, following)):
        raise rows[0].refusal(
            "this may be two columns side by side. Put each result on a line of its own or, if it is one, take the "
            "numbers off and begin each line with a dash."
        )
    return rows


def _dice_of(header: _Row) -> _Dice:
    found = _DICE.search(header.text)
    assert found
    notation = re.sub("[wtкд]", "d", found[0].lower().replace(" ", "").replace("%", "100"))
    bonus = re.search(r"[+-][0-9]+$", notation)
    lowest = int(bonus[0]) if bonus else 0
    highest = lowest
    for count, sides in re.findall(r"([0-9]*)d([0-9]+)", notation):
        lowest += int(count or 1)
        highest += int(count or 1) * int(sides)
    if not 0 <= lowest <= highest <= MAX_NUMBER or re.search(r"(?<![0-9])0+d|d0+(?![0-9])", notation):
        raise header.refusal(f"a table's dice give totals from 0 to {MAX_NUMBER:,}, and these do not.")
    return _Dice(notation.removeprefix("1") if notation.startswith("1d") else notation, range(lowest, highest + 1))


def _unnumbered(rows: list[_Row], header: _Row | None) -> Table:
    dice = _dice_of(header) if header else _Dice(f"d{len(rows)}", range(1, len(rows) + 1))
    if dice.notation == "d66" and len(rows) == len(_D66):
        dice = _Dice("d6*10+d6", _D66)
    if header and len(dice.totals) != len(rows):
        raise header.refusal(
            f"these dice have {len(dice.totals):,} totals, and {len(rows)} lines follow. Begin each line with its "
            f"number or range. {_AS_RESULTS}"
        )
    texts = (row.text[found.end() :] if (found := _BULLET.match(row.text)) else row.text for row in rows)
    lines = (Line(total, total, text.replace("\t", " · ")) for total, text in zip(dice.totals, texts, strict=True))
    return Table(dice.notation, tuple(lines))


def _number(digits: str, dice: _Dice | None) -> int:
    """A percentile die shows 100 as `00`, and a d10 shows 10 as `0`."""
    if int(digits) or (dice and dice.totals[0] == 0):
        return int(digits)
    return int(f"1{digits}")


def _line(row: _Row, dice: _Dice | None) -> Line:
    found = row.numbers
    assert found
    text = row.text[found.end() :].replace("\t", " · ")
    if not text:
        raise row.refusal("no result follows the number.")
    low = _number(found["low"], dice)
    high = _number(found["high"], dice) if found["high"] else low
    if found["up"] and dice:
        high = max(high, dice.totals[-1])
    if found["down"]:
        low = min(low, dice.totals[0] if dice else 1)
    if low > high:
        advice = "A die begins at 1, and 00 stands for 100." if not int(found["low"]) else "Put the lower number first."
        raise row.refusal(f"this range runs backwards. {advice}")
    if high > MAX_NUMBER:
        raise row.refusal(f"a table's numbers go up to {MAX_NUMBER:,}. {_AS_RESULTS}")
    return Line(low, high, text)


def _numbered(rows: list[_Row], header: _Row | None) -> Table:
    dice = _dice_of(header) if header else None
    lines = sorted(((_line(row, dice), row) for row in rows), key=lambda pair: (pair[0].low, pair[1].number))
    if len(rows) == 1 and re.search(rf"\s0?{lines[0][0].high + 1}(?:[.)]|[-–][0-9]+)?\s", lines[0][0].text):
        raise rows[0].refusal(
            "this holds several results, and each needs a line of its own. A command's option keeps no line breaks, "
            "so paste the table into the form."
        )
    if dice is None:
        highest = max(line.high for line, _ in lines)
        dice = _Dice(f"d{highest}", range(1, highest + 1))
    elif dice.notation == "d66" and lines[0][0].low == _D66[0]:
        dice = _Dice("d6*10+d6", _D66)
    _refuse_gaps(lines, dice, has_header=header is not None)
    return Table(dice.notation, tuple(line for line, _ in lines))


def _refuse_gaps(lines: list[tuple[Line, _Row]], dice: _Dice, *, has_header: bool) -> None:
    """Each total of the dice has to belong to exactly one line."""
    for (earlier, earlier_row), (line, row) in pairwise(lines):
        if line.low <= earlier.high:
            advice = "" if row.is_plainly_numbered else f" {_AS_RESULTS}"
            raise row.refusal(f"{line.low} is on line {earlier_row.number} too.{advice}")
    totals = iter(dice.totals)
    wanted: int | None = next(totals)
    for index, (line, row) in enumerate(lines):
        if line.low not in dice.totals or line.high not in dice.totals or wanted is None:
            raise row.refusal(f"{dice.notation} cannot give {line.high if line.low in dice.totals else line.low}.")
        if wanted < line.low:
            advice = "" if row.is_plainly_numbered else f" {_AS_RESULTS}"
            if not (has_header or index):
                advice += f" If the table takes several dice, put them on top, like {code('2d6')} or {code('d66')}."
            raise row.refusal(f"no line before this one has {wanted}.{advice}")
        wanted = next((total for total in totals if total > line.high), None)
    if wanted is not None:
        raise lines[-1][1].refusal(f"the table ends here, and no line has {wanted}, which {dice.notation} can give.")

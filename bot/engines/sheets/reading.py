"""Splits typed text into entries: its lines, its headings, its free text, and entries that stand side by side."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bot.dice import looks_like_dice
from bot.engines.sheets import entries, quoting
from bot.engines.sheets.documents import MAX_ENTRIES
from bot.engines.sheets.entries import COMMON_KINDS, COMMON_TEXTS, GEAR, VALUE, Entry, Vocabulary
from bot.engines.sheets.headings import (
    CUSTOMS,
    HEADINGS,
    NOTE_TITLE,
    OPEN_LISTS,
    PLAIN,
    UNRELATED,
    heading_kind,
    under_heading,
)
from bot.engines.sheets.layout import BAR_LENGTH, EMPTY, FULL
from bot.engines.sheets.names import MAX_NAME, clean, fold, refuse_dice_names
from bot.engines.sheets.problems import Problem, Problems
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted

NAME_LABELS = ("name", "character", "character name", "full name")
_RULE = re.compile(r"[-=_*~#`|:+\s]*|```\w+|\|[^|\d]*+\| *value *\|", re.IGNORECASE)
_HEADING_WITHOUT_COLON = re.compile(rf"^({'|'.join(CUSTOMS['without_colon'])}) (?=[A-Z])")
_DOTTED_LINE = re.compile(r"[._…]{3,}+ ?(?=\d)")
_NEXT_LABEL = re.compile(r"\s(?=[*_]{0,2}\w++[*_]{0,2}:)")
_LABEL = re.compile(r"[#*_ ]*+([^\W\d_][^:=\d\"(),;·|]{0,40}+)[:=][*_\s]*+(.+)", re.DOTALL)
_FORUM_TAG = re.compile(r"\[/?(?:[biu]|size|color|center|list|spoiler|quote|\*)(?:=[^\]\n]{0,40})?\]", re.IGNORECASE)
_MOST_WORDS_IN_A_HEADING = 3
_BAR = re.compile(f" [{FULL}{EMPTY}]{{{BAR_LENGTH}}}")
_CELL = re.compile(r"[^·•|\t]+")
_VALUE_BEFORE_NAME = re.compile(
    rf"(?<=[\s:=*])\+?(?:{VALUE})[*◆◇\s\"]*\s(?=[*_]*[a-z?])(?!hand)|\"\s+(?=[a-z?])", re.IGNORECASE
)
_SIGNED_COUNT = re.compile(r"[-+−][0-9]+ [^\d/:]+")
"""Its sign would otherwise be dropped as a bullet."""
_NAME_AND_NUMBER = re.compile(
    rf"(?!(?i:vs|or|and|to|of|kh|kl)\b)(?:[A-ZÀ-Þ][^\W\d]*+(?: [^\W\d]++){{0,2}}|[a-z]{{3,}}+)"
    rf":? \+?(?:{VALUE})(?: \([^()]*+\))?"
)
_JOINED_VALUE = re.compile(r"\b([^\W\d_]{3,20})(?=\d)")


@dataclass(slots=True)
class Reading:
    entries: list[Entry] = field(default_factory=list)
    problems: Problems = field(default_factory=Problems)
    lines: list[str] = field(default_factory=list)
    """The text as it was given. `Entry.line` is an index of this."""
    name: str | None = None
    """From a `Name:` line."""


def read(text: str, vocabulary: Vocabulary) -> Reading:
    reader = _Reader(vocabulary)
    pieces: list[tuple[str, str]] = []
    text = vocabulary.rewrite_lines(clean(text))
    for (piece, separator), (following, _) in pairwise([*quoting.separated(text), ("", "")]):
        reader.following = following
        if pieces or piece.strip() or separator not in (",", ";"):
            pieces.append((piece, separator))
        if separator in ("\n", ""):
            reader.read_line(pieces)
            pieces = []
    reader.end_text()
    return reader.reading


def read_line(text: str, vocabulary: Vocabulary, heading: str) -> list[Entry] | None:
    """The entries of one line of a whole sheet, or None if any part of it is not an entry.

    A name that the game knows, and that has no value, is a line of a form that was left blank.
    """
    reader = _Reader(vocabulary, skips_blanks=True)
    try:
        reader.read_pieces(list(quoting.separated(vocabulary.rewrite_lines(text))), heading)
    except Refusal:
        return None
    return None if reader.reading.problems or reader.reading.name else reader.reading.entries


def is_known(piece: str, vocabulary: Vocabulary) -> bool:
    """Whether a piece of a line begins with an entry that the game knows by its kind or its name."""
    if len(piece) > entries.LONGEST_ENTRY or not re.search(r"\d", piece):
        return entries.is_known(piece, vocabulary)
    first = next(iter(_cells(vocabulary.rewrite(piece))), "")
    return entries.is_known(_side_by_side(first, "", vocabulary)[0], vocabulary)


def parse(text: str, vocabulary: Vocabulary) -> list[Entry]:
    reading = read(text, vocabulary)
    reading.problems.refuse()
    return reading.entries


def definitions(text: str, vocabulary: Vocabulary, example: str) -> list[Entry]:
    """Entries for `/campaign define`, each of which has to say what kind it is, or stand below a heading that does."""
    if not (parsed := [under_heading(entry, vocabulary) for entry in parse(text, vocabulary)]):
        raise Refusal(f"There are no definitions in that. Write them like {code(example)}.")
    for entry in parsed:
        if entry.key in vocabulary.kinds and "d" in entry.value:
            refuse_dice_names([entry.value])  # As in `skill d6 (Agility)`, where the name was taken for a value.
        if entry.kind not in vocabulary.kinds:
            raise entry.refusal("a definition begins with what kind it is", example)
    return parsed


class _Reader:
    def __init__(self, vocabulary: Vocabulary, *, skips_blanks: bool = False) -> None:
        self.vocabulary = vocabulary
        self.skips_blanks = skips_blanks
        self.reading = Reading()
        self.heading = ""
        self.title = ""
        self.lines_below = 0
        self.after_blank = True
        self.continued: str | None = None
        """The kind of a heading within the last line, if that line ended in a comma."""
        self.text: list[str] = []
        """The lines below a heading of free text."""
        self.number = 0
        self.following = ""
        """The first piece of the next line."""

    def read_line(self, pieces: list[tuple[str, str]]) -> None:
        typed = "".join(piece + separator for piece, separator in pieces).strip()
        if not typed and self.after_blank:
            return
        self.number = len(self.reading.lines)
        self.reading.lines.append(typed)
        line = _FORUM_TAG.sub("", typed)
        if _RULE.fullmatch(line):
            if self.text:
                self.text.append(typed)
        elif self._starts_section(line):
            self.lines_below = 0
        else:
            self._read_content(typed, pieces)
            self.lines_below += 1
        self.after_blank = not line

    def end_text(self) -> None:
        if text := "\n".join(self.text).strip():
            with self.reading.problems.of(Entry(text, line=self.number)):
                self._add(entries.read_text(text, self.heading, text))
        self.text = []

    def _takes_text(self) -> bool:
        return self.heading in COMMON_TEXTS or self.heading in self.vocabulary.texts

    def _starts_section(self, line: str) -> bool:
        title = line.strip("#*_=-•| ")
        level = len(line) - len(line.lstrip("#"))
        is_marked = bool(level) or title.endswith(":")
        title = title.rstrip(":*_ ")
        if len(title) > MAX_NAME or re.search(r"[:,;·=]", title):
            return False
        is_name = fold(title) in self.vocabulary.names and fold(title) not in self.vocabulary.headings
        is_marked |= line.startswith("**") and line.endswith("**") and not is_name and not re.search(r"\d", line)
        kind = heading_kind(title, self.vocabulary, in_full=not is_marked)
        is_listed = fold(title) in HEADINGS or fold(title) in self.vocabulary.headings or NOTE_TITLE.fullmatch(title)
        # `Weapon skills` is a heading, and `note Lacks social skills` is not.
        is_entry = entries.split_kind(title, self.vocabulary)[0] and fold(title) not in CUSTOMS["not_entries"]
        is_text = entries.split_kind(line, self.vocabulary)[2] and line[0].isalpha() and not NOTE_TITLE.match(title)
        if is_text or (is_entry and not is_listed and not level):
            return False
        if not is_marked:
            is_words = self._takes_text() or self.heading in self.vocabulary.phrases
            is_words |= self.heading in (GEAR, "effect")
            if kind is None or is_name or (is_words and not (self.lines_below and is_listed)):
                return False
            if self.heading == GEAR and kind == UNRELATED and not self._is_above_statistics():
                return False  # As `Horse` in a list of equipment.
            if not is_listed and (re.search(r"\d", title) or len(title.split()) > _MOST_WORDS_IN_A_HEADING):
                return False
        elif not level and (is_name or (kind is None and self.heading in OPEN_LISTS and not self.after_blank)):
            # A line of a form that was left blank.
            return is_name or line.rstrip("*_").endswith(":")
        elif kind is None and self.heading == UNRELATED and not level:
            return False
        self.end_text()
        self.heading = kind or PLAIN
        self.title = title
        self.continued = None
        return True

    def _is_above_statistics(self) -> bool:
        """Whether the line stands apart, or above a value that is no gear, and so begins another creature's block."""
        is_armour = any(word in self.vocabulary.equipment for word in fold(self.following).split())
        has_value = (
            bool(re.search(r"\d", self.following)) and not is_armour and is_known(self.following, self.vocabulary)
        )
        return has_value or (self.after_blank and bool(self.following.strip()))

    def _read_content(self, typed: str, pieces: list[tuple[str, str]]) -> None:
        label = _LABEL.fullmatch(tidied(quoting.without_bullet(pieces[0][0])))
        has_heading = bool(label and heading_kind(label[1], self.vocabulary))
        if self._takes_text():
            is_first = not self.lines_below and not self.reading.lines[self.number - 1].endswith(":")
            if is_first or not (has_heading or is_known(pieces[0][0], self.vocabulary)):
                self.text.append(typed)
                return
            self.end_text()
            self.heading = ""
        if self.heading == UNRELATED and not (has_heading and self.after_blank):
            self._reject(typed, f"What stands below {quoted(self.title)} is not this character's. Leave it out.")
            return
        heading = self.read_pieces(pieces, self.continued or self.heading)
        self.continued = heading if typed.endswith(",") else None
        if has_heading and heading != UNRELATED and self.heading != GEAR:
            self.heading = ""

    def read_pieces(self, pieces: list[tuple[str, str]], heading: str) -> str:
        """Read what stands between a line's commas. Returns the heading that the line ends under."""
        position = 0
        while position < len(pieces):
            if len(self.reading.entries) > 2 * MAX_ENTRIES:
                raise Refusal(f"That is too many entries: a sheet holds at most {MAX_ENTRIES}.")
            piece = pieces[position][0]
            if entries.split_kind(_unstyled_label(piece), self.vocabulary)[2]:
                position = self._read_free_text(pieces, position)
                continue
            position += 1
            if len(piece) > entries.LONGEST_ENTRY:
                self._reject(piece, f"{quoted(piece)}: this is too long for one entry.")
                continue
            if not heading and _SIGNED_COUNT.fullmatch(piece := piece.strip()):
                advice = f"Write it like {code(f'{GEAR} {piece}')}."
                self._reject(piece, f"{quoted(piece)}: a number comes before a name only for gear. {advice}")
                continue
            piece = tidied(_BAR.sub("", piece))
            is_gear = entries.split_kind(piece, self.vocabulary)[0] == GEAR
            for cell in _cells(piece if is_gear else self.vocabulary.rewrite(piece)):
                heading = self._read_cell(cell, heading)
        return heading

    def _ends_text(self, piece: str) -> bool:
        """Where any name may have a value, one with a capital is taken for an entry."""
        is_named = len(piece) <= entries.LONGEST_ENTRY and piece.lstrip()[:1].isupper()
        return bool(is_named and self.vocabulary.split_formula(piece)) or is_known(piece, self.vocabulary)

    def _read_free_text(self, pieces: list[tuple[str, str]], start: int) -> int:
        """Read free text, commas included, up to the next known entry. Returns that entry's index."""
        end = start + 1
        while end < len(pieces) and pieces[end - 1][1] == "," and not self._ends_text(pieces[end][0]):
            end += 1
        typed = _unstyled_label(",".join(piece for piece, _ in pieces[start:end])).rstrip(", ")
        kind, phrase, _ = entries.split_kind(typed, self.vocabulary)
        if kind and (phrase := quoting.unquote(phrase)):
            with self.reading.problems.of(Entry(typed, line=self.number)):
                self._add(entries.read_text(typed, kind, phrase))
        return end

    def _read_cell(self, cell: str, heading: str) -> str:
        """Returns the heading of what follows in the line."""
        if cell.endswith(":") and (kind := heading_kind(cell, self.vocabulary)) not in (None, UNRELATED):
            return kind or heading
        if heading != UNRELATED and (label := _LABEL.fullmatch(cell)):
            title = label[1].strip("*_ ")
            rest = label[2]
            if fold(title) in NAME_LABELS and self.reading.name is None:
                end = found.start() if (found := _NEXT_LABEL.search(quoting.masked(rest))) else len(rest)
                self.reading.name = quoting.unquote(rest[:end].strip("*_ "))
                return self._read_cell(rest[end:].strip(), heading) if found else heading
            kind = heading_kind(title, self.vocabulary)
            is_kind = fold(title) in self.vocabulary.kinds or fold(title) in COMMON_KINDS - {GEAR}
            opens_with_value = entries.is_value(rest.split()[0].strip("()*."))
            if (
                kind != GEAR
                and self.vocabulary.split_formula(cell)
                and (cell[label.end(1)] == "=" or looks_like_dice(rest))
            ):
                kind = None  # As in `History: d20+Int`.
            if kind == UNRELATED and not (opens_with_value and heading in OPEN_LISTS):
                heading = UNRELATED
            elif kind and not is_kind and (kind == GEAR or not opens_with_value):
                heading = kind
                cell = rest
        if heading == UNRELATED:
            self._reject(cell, f"{quoted(cell)} is not this character's own. Begin it with {code('note')} to keep it.")
            return heading
        for typed in _side_by_side(cell, heading, self.vocabulary):
            with self.reading.problems.of(Entry(typed, line=self.number)):
                entry = self._read_entry(typed, heading)
                if not self._is_blank(entry, heading):
                    kind = entry.kind or (heading if heading in COMMON_KINDS - {GEAR} else "")
                    self._add(replace(entry, kind=kind, heading=heading))
        return heading

    def _read_entry(self, typed: str, heading: str) -> Entry:
        """Under a heading of gear, what is no entry of the game's own is gear."""
        if heading != GEAR or entries.split_kind(typed, self.vocabulary)[0]:
            return entries.read_entry(typed, self.vocabulary, heading)
        gear = replace(entries.read_entry(f"{GEAR} {typed}", self.vocabulary), typed=typed)
        is_gear = gear.kind == GEAR and entries.is_gear(gear, self.vocabulary)
        return gear if is_gear else entries.read_entry(typed, self.vocabulary, heading)

    def _is_blank(self, entry: Entry, heading: str) -> bool:
        """Whether it is a line of a form that was not filled in."""
        if (
            entry.value
            or entry.kind
            or entry.links
            or entry.flags
            or heading not in ("", PLAIN, *CUSTOMS["left_blank"])
        ):
            return False
        needs_value = entry.key in self.vocabulary.names and entry.key not in self.vocabulary.valueless
        return needs_value and (self.skips_blanks or entry.typed.endswith(":"))

    def _add(self, entry: Entry) -> None:
        self.reading.entries.append(entry if entry.line == self.number else replace(entry, line=self.number))

    def _reject(self, typed: str, message: str) -> None:
        self.reading.problems.append(Problem(Entry(typed, line=self.number), message))


def _unstyled_label(piece: str) -> str:
    """`**Note:** text` as `Note: text`."""
    return re.sub(r"^(?:- )?[*_]{1,2}(\w{1,20})(?::[*_]{1,2}|[*_]{1,2}:)", r"\1:", piece.strip())


def tidied(piece: str) -> str:
    """The piece without a forum's tags and a form's dotted lines, and with a colon after a heading."""
    if '"' in piece:
        return piece
    return _HEADING_WITHOUT_COLON.sub(r"\1: ", _DOTTED_LINE.sub(" ", _FORUM_TAG.sub("", piece)))


def _cells(piece: str) -> Iterator[str]:
    """What stands between dots, bars and tabs. A value in a cell of its own belongs to the name before it."""
    held = ""
    for found in _CELL.finditer(quoting.masked(piece)):
        typed = piece[found.start() : found.end()].strip()
        if not typed.strip("=_~-–— "):
            continue
        if held and (held.endswith(":") or typed[0] == "(" or entries.is_value(typed.split()[0].strip("*"))):
            held = f"{held} {typed}"
            continue
        if held:
            yield held
        held = quoting.without_bullet(typed)
    if held:
        yield held


def _side_by_side(cell: str, heading: str, words: Vocabulary) -> list[str]:
    """`SIZ 14 DEX 11` as two entries. An unknown name is split off only if it has a capital and a value."""
    kind = entries.split_kind(cell, words)[0]
    if kind == GEAR or (kind or heading) in words.phrases:
        return [cell]
    if '"' not in cell:
        cell = _JOINED_VALUE.sub(lambda found: f"{found[0]} " if fold(found[0]) in words.names else found[0], cell)
    cuts = [0]
    for found in _VALUE_BEFORE_NAME.finditer(quoting.masked(cell)):
        follows_value = found[0][0] != '"' or re.search(r"\([-+−]?\d+\)\s*$", cell[cuts[-1] : found.end()])
        if follows_value and fold(cell[found.end() :].split()[0]) not in words.flags:
            cuts.append(found.end())
    if len(cuts) == 1:
        return [cell]
    parts = [cell[start:end].strip() for start, end in pairwise([*cuts, len(cell)])]
    if words.takes_any_name and not kind and heading != GEAR and all(map(_NAME_AND_NUMBER.fullmatch, parts)):
        return parts
    known = [entries.is_known(part, words) for part in parts]
    is_clear = all(
        is_known or (part.lstrip("*_")[:1].isupper() and re.search(r"\d", part))
        for part, is_known in zip(parts, known, strict=True)
    )
    return parts if is_clear and (any(known) or heading in CUSTOMS["side_by_side"]) else [cell]

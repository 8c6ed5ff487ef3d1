"""One entry, `[kind] Name [value] [(links)] [flags]`: reading it and writing it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace

from bot.engines.sheets.documents import MAX_AMOUNT, MAX_TEXT, MAX_VALUE_DICE
from bot.engines.sheets.names import MAX_NAME, fold, pick, refuse_dice_names
from bot.engines.sheets.quoting import (
    INSIDE_BRACKETS,
    QUOTATION,
    QUOTED,
    plain_figures,
    quote,
    separated,
    unquote,
    without_bullet,
)
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted

_KIND = re.compile(r"([^\W\d]{1,64})(?:\s*[:=]\s*|\s+)(.+)", re.DOTALL)
VALUE = r"-?(?:\d{1,3}(?:[,. ]\d{3}){1,4}|\d{1,15})(?: ?/ ?\d{1,15})?|-?\d{0,4}d ?\d{1,7}(?: ?[+-] ?\d{1,7})?"
_LAST_VALUE = re.compile(rf"(?:(?:^|(?<=[\s:=*]))|(?<=[a-z)])(?=\+)(?<!\dd))(?:\+ ?)?({VALUE})$", re.IGNORECASE)
_VALUE_IN_NAME = re.compile(r"(?<![^\s:=(])[+-]?(?:\d[\d.,]*|\d*d\d+)(?![^\s:=)+])", re.IGNORECASE)
_LAST_LINKS = re.compile(rf"\(({INSIDE_BRACKETS})\)$")
_DICE = re.compile(r"(\d*)d(\d+)([+-]\d+)?")
QUALIFIED = re.compile(r"(?:(?P<current>current|curr?\.?)|max(?:imum|\.)?|total) (?P<name>.+)", re.IGNORECASE)
LONGEST_ENTRY = 1000

_PREPOSITIONS = ("of ", "in ")
GEAR = "gear"
COMMON_KINDS = frozenset({"counter", "effect", GEAR})
COMMON_TEXTS = frozenset({"description", "note"})


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The words that mean something in one game's entries, folded."""

    kinds: Set[str] = frozenset()
    flags: Set[str] = frozenset()
    texts: Set[str] = frozenset()
    """Kinds that take free text."""
    names: Set[str] = frozenset()
    """Names that the game knows. An entry for one of them ends a run of free text."""
    openings: Set[str] = frozenset()
    """First words by which the game knows a name, if a value follows."""
    valueless: Set[str] = frozenset()
    """The members of `names` that are whole entries without a value."""
    phrases: Set[str] = frozenset()
    """Kinds that take words and no value, so that a number or a slash is a part of the words."""
    repeatable: Set[str] = frozenset()
    """Names that a sheet may list several times, with different values."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """The game's own headings, each with the kind that it gives."""
    equipment: Set[str] = frozenset()
    """Words by which a line with a value, under a heading of gear, is the game's own entry."""
    takes_any_name: bool = False
    """Whether any name with a number is an entry, so that `Luck +1` makes one where the sheet has none."""
    rewrite_lines: Callable[[str], str] = str
    """As `rewrite`, for notations that reach across the commas of a line."""
    rewrite: Callable[[str], str] = str
    """Turns the game's customary notations into entries, with `·` between them."""
    split_formula: Callable[[str], tuple[str, str] | None] = lambda typed: None
    """For a game whose values may be formulas: the name and the value of an entry that has no kind."""

    def with_words(self, more: "Vocabulary") -> "Vocabulary":
        """Both vocabularies' words, with the functions of `more`."""
        return Vocabulary(
            kinds=self.kinds | more.kinds,
            flags=self.flags | more.flags,
            texts=self.texts | more.texts,
            names=self.names | more.names,
            openings=self.openings | more.openings,
            valueless=self.valueless | more.valueless,
            phrases=self.phrases | more.phrases,
            repeatable=self.repeatable | more.repeatable,
            headings={**self.headings, **more.headings},
            equipment=self.equipment | more.equipment,
            takes_any_name=more.takes_any_name,
            rewrite_lines=more.rewrite_lines,
            rewrite=more.rewrite,
            split_formula=more.split_formula,
        )


@dataclass(frozen=True, slots=True)
class Entry:
    typed: str
    kind: str = ""
    phrase: str = ""
    """All that follows the kind, for kinds that take words and no value."""
    name: str = ""
    value: str = ""
    """A number, `19/26` or dice, in lower case and with no spaces; or a formula, as it was typed."""
    links: tuple[str, ...] = ()
    flags: frozenset[str] = frozenset()
    signed: bool = False
    """Whether the value is a number or dice with a sign and no `=`, and so may mean a change by that much."""
    heading: str = ""
    """The kind of the heading above it."""
    line: int = 0
    is_aside: bool = False
    """Whether it is a note that keeps a remark of another entry."""
    roll: Callable[[int, int, int], int] | None = None
    """Gives the total of dice that stand where a number is wanted, from their count, sides and bonus.

    The count is below zero for dice that are taken away.
    """

    @property
    def key(self) -> str:
        return fold(self.name)

    def refusal(self, cause: str, example: str = "") -> Refusal:
        """Where a form has made the entry, nobody has typed it, so only its name is quoted."""
        advice = f" Write it like {code(example)}." if example else ""
        return Refusal(
            typed=f"{quoted(self.typed)}: {cause}.{advice}", tapped=f"{quoted(self.name or self.typed)}: {cause}."
        )

    def number(self, low: int, high: int, example: str = "") -> int:
        if self.roll and "d" in self.value:
            count, sides, bonus = replace(self, value=self.value.removeprefix("-")).dice(example)
            if not (1 <= count <= MAX_VALUE_DICE and 1 <= sides <= MAX_AMOUNT):
                raise self.refusal(f"a value takes 1 to {MAX_VALUE_DICE} dice of 1 to {MAX_AMOUNT:,} sides", example)
            if self.value.startswith("-"):
                count = -count
            least, most = sorted([count + bonus, count * sides + bonus])
            if not low <= least <= most <= high:
                given = f"those dice give {least:,} to {most:,}"
                raise self.refusal(f"this takes a whole number from {low:,} to {high:,}, and {given}", example)
            return self.roll(count, sides, bonus)
        if not self.value.removeprefix("-").isdigit() or not low <= int(self.value) <= high:
            raise self.refusal(f"this takes a whole number from {low:,} to {high:,}", example)
        return int(self.value)

    def amount(self) -> int:
        """By how much a signed entry changes a number. Dice are rolled."""
        value = _bare(plain_figures(self.value)).removeprefix("+")
        if value.removeprefix("-").isdigit():
            return int(value)
        if not _DICE.fullmatch(value.removeprefix("-")):
            raise self.refusal("a change is a number or one kind of dice", f"{self.name} -1d6")
        return replace(self, value=value).number(-MAX_AMOUNT, MAX_AMOUNT)

    def resource(self, low: int, high: int, example: str = "") -> tuple[int | None, int]:
        """`19/26` is 19 left of 26, and a lone number is the maximum."""
        left, _, most = self.value.rpartition("/")
        maximum = replace(self, value=most).number(low, high, example)
        return replace(self, value=left).number(-high, maximum, example) if left else None, maximum

    def dice(self, example: str) -> tuple[int, int, int]:
        """The count, sides and bonus of a value such as `d20+1` or `5d6`."""
        if not (found := _DICE.fullmatch(self.value)):
            raise self.refusal("this takes dice", example)
        return int(found[1] or 1), int(found[2]), int(found[3] or 0)

    def with_value(self, link: str) -> "Entry | None":
        """This entry with a link as its value, if the link is one, as in `Bow 12 (3d6)`."""
        found = _LAST_VALUE.fullmatch(plain_figures(link))
        return replace(self, value=_bare(found[1]), links=()) if found else None

    def pick(self, typed: str, names: Collection[str], kind: str, hint: str = "") -> str:
        """One of `names`, or a refusal that says which entry it was about."""
        try:
            return pick(typed, names, kind, hint=hint)
        except Refusal as miss:
            raise Refusal(typed=f"{quoted(self.typed)}: {miss}", tapped=miss.without_syntax) from None

    def allow(self, *flags: str, value: bool = True, links: bool = False) -> None:
        """Refuse the parts that this entry has no use for, so that none is silently ignored."""
        if stray := self.flags - set(flags):
            raise self.refusal(f"{min(stray)} means nothing here")
        if self.links and not links:
            raise self.refusal("the part in brackets means nothing here")
        if self.value and not value:
            raise self.refusal("this takes no value", f"{self.kind} {self.name}".strip())


def is_value(text: str) -> bool:
    return bool(_LAST_VALUE.fullmatch(plain_figures(" ".join(text.split()))))


def looks_like_number(formula: str) -> bool:
    """Whether a formula would be read as a plain value with no dice, as `3` and `(3)` are."""
    return is_value(formula.strip("()").removesuffix(".")) and "d" not in formula.lower()


def agree(one: str, other: str) -> bool:
    """Whether two values can both be true. `Health 12` agrees with `Health 3/12`."""
    return f"/{one}".endswith(f"/{other}") or other.endswith(f"/{one}")


def is_known(piece: str, vocabulary: Vocabulary) -> bool:
    """Whether text is an entry that the game knows by its kind or its name."""
    _, rest, is_text = split_kind(piece, vocabulary)
    if is_text:
        return not rest.startswith(_PREPOSITIONS)
    if len(piece) > LONGEST_ENTRY:
        return False
    entry = _unchecked(without_bullet(piece), vocabulary)
    if entry.kind or entry.key in vocabulary.valueless:
        return True
    return bool(entry.value) and (entry.key in vocabulary.names or entry.key.partition(" ")[0] in vocabulary.openings)


def is_gear(entry: Entry, vocabulary: Vocabulary) -> bool:
    """Whether an entry with no kind, under a heading of gear, is no entry of the game's own."""
    if re.match(QUOTED, entry.typed):
        return True
    if entry.flags or ":" in entry.name:
        return False
    is_armour = any(word in vocabulary.equipment for word in entry.key.split())
    has_bonus = entry.signed and entry.value.isdigit() and not entry.links
    if has_bonus and not is_armour and entry.key not in vocabulary.valueless:
        return True  # As `Sword +2` is, whatever else is called Sword.
    if is_known(entry.typed, vocabulary):
        return False
    return not entry.value or (entry.value.lstrip("-").isdigit() and not entry.links and not is_armour)


def shown(name: str, vocabulary: Vocabulary, *, has_value: bool) -> str:
    """The name of gear or an effect for a sheet to print: in quotes only if a paste would read it otherwise."""
    words = fold(name).split()
    is_other = is_known(f"{name} 1" if has_value else name, vocabulary) or not words or words[-1] in vocabulary.flags
    is_other |= has_value and any(word in vocabulary.equipment for word in words)
    return quote(name, always=is_other)


def write(kind: str, name: str, value: object = "", links: Iterable[str] = (), *flags: str) -> str:
    """An entry as text: the inverse of `read_entry`."""
    bracket = ", ".join(link if _DICE.fullmatch(link) else quote(link, always=link.islower()) for link in links)
    # A name's last word could be taken for a flag or, if it is a lone d, for the start of dice.
    is_unclear = (" " in name and value == "") or fold(name).rpartition(" ")[2] == "d"
    name = quote(name, always=is_unclear or f"{name} ".startswith(_PREPOSITIONS))
    if isinstance(value, int) and value < 0:
        value = f"= {value}"
    return " ".join(filter(None, (kind, name, str(value), bracket and f"({bracket})", *flags)))


def read_text(typed: str, kind: str, phrase: str) -> Entry:
    """An entry of free text."""
    if len(phrase) > MAX_TEXT:
        raise Entry(typed).refusal(f"free text holds at most {MAX_TEXT:,} characters")
    return Entry(typed, kind, phrase)


def split_kind(piece: str, vocabulary: Vocabulary) -> tuple[str, str, bool]:
    """The kind that a piece begins with, the rest, and whether that is free text."""
    piece = without_bullet(piece)
    if found := _KIND.fullmatch(piece):
        word = fold(found[1])
        for kind in (word, word.removesuffix("s")):
            is_text = kind in COMMON_TEXTS or kind in vocabulary.texts
            if not is_text and piece[len(found[1]) :].lstrip().startswith(_PREPOSITIONS):
                break
            if kind == GEAR and re.match(r"\s*:|\s+(?:and|&)\s", piece[len(found[1]) :], re.IGNORECASE):
                break  # A heading, which may stand above armour too.
            if is_text or kind in COMMON_KINDS or kind in vocabulary.kinds:
                return kind, found[2], is_text
    return "", piece, False


def read_entry(typed: str, vocabulary: Vocabulary, heading: str = "") -> Entry:
    formula = None if heading in COMMON_KINDS else _formula(typed, vocabulary)
    entry = formula or _unchecked(typed, vocabulary)
    if not entry.name:
        raise entry.refusal("this has no name")
    if len(entry.name) > MAX_NAME:
        raise entry.refusal(f"a name holds at most {MAX_NAME} characters")
    if formula or entry.kind == GEAR or (entry.kind or heading) in vocabulary.phrases or re.search(QUOTATION, typed):
        return entry
    if not entry.kind and not entry.value and re.fullmatch(r"[0-9][0-9,]* [^\d/:]+", typed):
        raise entry.refusal("a number comes before a name only for gear", f"{GEAR} {typed}")
    if entry.kind and _DICE.fullmatch(entry.key):
        refuse_dice_names([entry.name])
    has_number = _VALUE_IN_NAME.search(plain_figures(entry.name))
    if has_number or "/" in entry.name:
        apart = re.sub(r"(?<=\d)(?:\s*/\s*|\s+)(?=[^\W\d][^\d/]*+\d)", ", ", typed)
        whole = write(entry.kind, entry.name, entry.value, entry.links, *sorted(entry.flags))
        ways = []
        if apart != typed and "/" not in apart:
            ways.append(f"{code(apart)} for separate entries")
        if entry.value and not re.search(r"\d\W*$", entry.name):
            ways.append(f"{code(whole)} for one name")
        if not entry.value and not entry.kind:
            ways.append(f"{code(f'note {typed}')} for text")
        cause = "this holds two values" if has_number and entry.value else "a name holds no number and no slash"
        raise entry.refusal(f"{cause}. Write {', or '.join(ways) or 'one name and one value'}")
    return entry


def _formula(typed: str, vocabulary: Vocabulary) -> Entry | None:
    """The entry, if it has no kind and its value is a formula rather than a number."""
    if not (found := vocabulary.split_formula(typed)) or split_kind(typed, vocabulary)[0]:
        return None
    name, value = found
    if looks_like_number(value):
        return None
    if name.endswith(" +") and not typed.startswith(('"', "“")):
        return Entry(typed, name=name.removesuffix(" +"), value=f"+{value}", signed=True)
    is_signed = plain_figures(value)[0] in "+-" and not typed.removesuffix(value).rstrip().endswith("=")
    return Entry(typed, name=name, value=value, signed=is_signed)


def _unchecked(typed: str, vocabulary: Vocabulary) -> Entry:
    kind, rest, _ = split_kind(typed, vocabulary)
    entry = _parts(Entry(typed, kind), rest, vocabulary)
    # With nothing left, the word was the name after all, as in `armour 4`.
    return _parts(Entry(typed), typed, vocabulary) if kind and not entry.name else entry


def _parts(entry: Entry, text: str, vocabulary: Vocabulary) -> Entry:
    """Read from the right, since only the name can hold any word."""
    phrase = " ".join(unquote(text).split())
    opening = re.match(QUOTED, text)
    name = " ".join(unquote(opening[0]).split()) if opening else ""
    rest = " ".join(text[opening.end() if opening else 0 :].split())
    value = ""
    links: list[str] = []
    flags: set[str] = set()
    signed = False
    rest = rest.removesuffix(".")
    while rest := rest.rstrip(" ◆◇*:=" if value else " ◆◇*"):
        head, _, word = rest.rpartition(" ")
        if (head or name) and not value and fold(word) in vocabulary.flags:
            flags.add(fold(word))
            rest = head
        elif not links and (bracket := _LAST_LINKS.search(rest)):
            rest = rest[: bracket.start()]
            # As in `Lore (Dragons) (12)`.
            if (
                not value
                and rest.rstrip().endswith(")")
                and (found := _LAST_VALUE.fullmatch(plain_figures(bracket[1])))
            ):
                value = _bare(found[1])
            else:
                links, inside = _bracket(bracket[1], vocabulary)
                flags |= inside
        elif not value and (found := _LAST_VALUE.search(plain_figures(rest))):
            value = _bare(found[1])
            rest = rest[: found.start()]
            signed = found[0][0] in "+-" and "/" not in value and not rest.rstrip().endswith("=")
        else:
            break
    if not value and len(links) == 1 and (found := _LAST_VALUE.fullmatch(plain_figures(links[0]))):
        value = _bare(found[1])
        links = []
    name = f"{name} {rest.strip(' :=-–—*')}".strip()
    return Entry(entry.typed, entry.kind, phrase, name, value, tuple(map(unquote, links)), frozenset(flags), signed)


def _bracket(text: str, vocabulary: Vocabulary) -> tuple[list[str], set[str]]:
    """Links, and flags. An attribute may be called Natural, so a flag is in lower case, or follows a semicolon."""
    links = []
    flags = set()
    separator = ""
    for piece, following in separated(text):
        part = piece.strip()
        if fold(part) in vocabulary.flags and (part.islower() or separator == ";"):
            flags.add(fold(part))
        elif part:
            links.append(part)
        separator = following
    return links, flags


def _bare(value: str) -> str:
    return re.sub("[ ,.]", "", value).lower()

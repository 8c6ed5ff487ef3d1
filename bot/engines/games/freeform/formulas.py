"""Dice notation in which names stand for numbers and for other rolls."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from bot import dice
from bot.dice.spelling import DIE, LOCAL_LETTER, normalised
from bot.engines.sheets import quoting
from bot.engines.sheets.names import fold
from bot.engines.sheets.quoting import QUOTED
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted

MAX_WRITTEN_OUT = 10_000
"""Characters in all of a sheet's rolls, since each change to the sheet parses them all."""

_WORDS = r"[^\W\d](?:(?! vs\b)[^-+*/(){}\[\],;<>=≥≤#]|(?<=[^\W\d])-(?=[^\W\d]))*+(?:\([^\W\d][\w ']*\))?"
_TERM = re.compile(
    rf"\[[^\[\]]*+\]|(?:^|[-+*/,;<>=≥≤#{{]|\bvs\b\.?(?! *(?:ac|dc|tn)[: ]*\d))[ (]*+(?!{DIE})({QUOTED}|{_WORDS})"
)
_AFTER_NAME = re.compile(rf" (?:(?:with |at )?(?:adv|dis)(?:adv)?(?:antage)?$|{DIE}.*)")
_COMMENT = re.compile(rf"(?:{QUOTED}|(?<=\d)#|[^#])*+")

_MOD = " mod"
_ONLY_A_SUM = re.compile(r"[^*/(){}]*")

_NAME_FIRST = re.compile(rf"({QUOTED}) ?+[:=]?+ ?+(.+)|([^\d:=<>]+?) ?[:=] ?(.+)")
_FORMULA_START = re.compile(
    rf" (?=[-+({{]*+(?:\d|{DIE})|{LOCAL_LETTER}[^ ]*$|[({{]*+[^ +*/(]++(?: ?[+*/]| - )|[^ ]*-\d|[({{][^)]*[-+*/,])"
)


class Term(NamedTuple):
    """Where a name stands in a formula."""

    start: int
    end: int
    name: str


class Expansion(NamedTuple):
    """A formula with its names written out."""

    text: str
    uses: frozenset[str]
    """The names in it, those in its rolls, and the score of each mod."""


def split_entry(typed: str) -> tuple[str, str] | None:
    """The name and the value of `Str 3`, `Attack d20+Str` or `Dodge = Dex`."""
    typed = typed if '"' in typed else typed.replace("**", "")
    typed = " ".join(typed.split())
    if found := _NAME_FIRST.fullmatch(typed):
        return quoting.unquote(found[1] or found[3]), found[2] or found[4]
    if found := _FORMULA_START.search(normalised(typed)):
        return typed[: found.start()].rstrip(" -–—"), typed[found.end() :]
    return None


def terms(formula: str, known: Collection[str]) -> Iterator[Term]:
    """Each name in a formula, whether or not it is among the folded names in `known`."""
    if fold(formula) in known:
        yield Term(0, len(formula), formula)
        return
    offset = 0
    for roll in dice.split_rolls(formula):
        for start, end, name in _terms_of_roll(roll, known):
            yield Term(offset + start, offset + end, name)
        offset += len(roll) + len(";")


def _terms_of_roll(formula: str, known: Collection[str]) -> Iterator[Term]:
    before_comment = _COMMENT.match(formula)
    assert before_comment, "the pattern matches an empty text"
    for found in _TERM.finditer(normalised(before_comment[0])):
        if not found[1]:
            continue
        start = found.start(1)
        text = found[1].rstrip()
        if text[0] in '"“':
            yield Term(start, found.end(1), quoting.unquote(formula[start : found.end(1)]))
            continue
        if fold(text) not in known:
            text = _AFTER_NAME.sub("", text)
        for part in [text] if fold(text) in known else text.split("-"):
            if not re.match(DIE, part) and not _is_local_die(part, known):
                yield Term(start, start + len(part), formula[start : start + len(part)])
            start += len(part) + 1


def _is_local_die(part: str, known: Collection[str]) -> bool:
    """`W6` is a die, unless it is or begins a name on the sheet."""
    return bool(re.match(LOCAL_LETTER, part)) and not any(name.startswith(fold(part)) for name in known)


def respelled(formula: str, known: Collection[str], spelling: Callable[[str], str]) -> str:
    """The formula with each name as `spelling` gives it, in quotes where it would not be read back whole."""
    for start, end, typed in reversed(list(terms(formula, known))):
        name = spelling(typed)
        is_alone = end - start == len(formula)
        formula = formula[:start] + (name if is_alone else as_term(name)) + formula[end:]
    return formula


def as_term(name: str) -> str:
    """A name as it is written beside other terms."""
    return name if name.replace(" ", "").isalpha() else quoting.quote(name, always=True)


class Expander:
    """Writes out the names of one sheet. Each roll is worked out once, however often it is used."""

    def __init__(self, numbers: Mapping[str, int], rolls: Mapping[str, str], uncounted: Collection[str] = ()) -> None:
        """`uncounted` names the campaign's rolls, which have a limit of their own on their length."""
        self._uncounted = uncounted
        self.numbers = numbers
        self.rolls = rolls
        self.names = {fold(name): name for name in (*numbers, *rolls)}
        self._done: dict[str, dice.Expression | str] = {}
        """Each roll that has been worked out, or why it cannot be."""
        self._uses: dict[str, frozenset[str]] = {}
        self._length = 0

    def roll(self, name: str, within: tuple[str, ...] = ()) -> dice.Expression:
        """`within` holds the rolls that are being written out, and that led to this one."""
        if name in within:
            circle = " → ".join([*within[within.index(name) :][:10], name])
            raise Refusal(f"These names would go round in a circle: {circle}. Give one of them a number or dice.")
        if name not in self._done:
            try:
                self._done[name] = self._parsed(name, within)
            except Refusal as refusal:
                self._done[name] = str(refusal)
        if isinstance(done := self._done[name], str):
            raise Refusal(done)
        return done

    def usable(self, name: str) -> dice.Expression | None:
        """The roll, unless it needs a name that the sheet lacks, or a counter's present value spoils it."""
        try:
            return self.roll(name)
        except Refusal:
            return None

    def has_dice(self, name: str) -> bool:
        """Whether this is the name of a roll with dice. Any other entry is a number."""
        roll = self.usable(name) if name in self.rolls else None
        return roll is not None and roll.has_dice

    def with_mods(self, formula: str) -> str:
        """A formula with no dice, in which `Might mod` stands for each `Might` that is only added or taken away.

        A score that is multiplied, divided or in brackets, as in `(Might-10)/2`, is meant as the score.
        """
        found = list(terms(formula, self.names))
        signs = formula
        for start, end, _ in reversed(found):
            signs = signs[:start] + signs[end:]
        if not _ONLY_A_SUM.fullmatch(normalised(signs.partition("#")[0])):
            return formula
        for start, end, typed in reversed(found):
            name = self.names[fold(typed)]
            if (mod := self.mod_of(name)) and not self.has_dice(mod):
                formula = formula[:start] + as_term(mod) + formula[end:]
            elif name in self.rolls and not self.is_mod(name):
                own = self.rolls[name].partition("#")[0].strip()
                if (inner := self.with_mods(own)) != own:
                    is_alone = end - start == len(formula)
                    formula = inner if is_alone else f"{formula[:start]}({inner}){formula[end:]}"
        return formula

    def is_mod(self, name: str) -> bool:
        """Whether this is the `Might mod` of a `Might`."""
        return fold(name).endswith(_MOD) and fold(name).removesuffix(_MOD) in self.names

    def mod_of(self, name: str) -> str | None:
        return self.names.get(fold(name + _MOD))

    def with_numbers_as_zero(self) -> "Expander":
        """The same rolls, with every number as 0. A roll without dice counts as a number."""
        rolls = {name: formula for name, formula in self.rolls.items() if self.has_dice(name)}
        numbers = {name: 0 for name in self.names.values() if name not in rolls}
        return Expander(numbers, rolls, self._uncounted)

    def _parsed(self, name: str, within: tuple[str, ...]) -> dice.Expression:
        formula = self.rolls[name]
        text, self._uses[name] = self.expanded(formula, (*within, name))
        if name not in self._uncounted:
            self._length += len(text)
            if self._length > MAX_WRITTEN_OUT:
                raise Refusal(f"Written out, the rolls hold at most {MAX_WRITTEN_OUT:,} characters in all.")
        try:
            expression = dice.parse(text)
        except Refusal as refusal:
            raise Refusal(f"{name} could not be rolled. {refusal}") from None
        if expression.comment and "#" not in formula:
            advice = f"Put a sign or a comma before it, or {code('#')} if it is a comment."
            raise Refusal(f"In {name}, {quoted(expression.comment)} is no part of the dice. {advice}")
        return expression

    def expanded(self, formula: str, within: tuple[str, ...] = ()) -> Expansion:
        text = ""
        position = 0
        uses: set[str] = set()
        subject = within[-1] if within else "That roll"
        for start, end, typed in terms(formula, self.names):
            if (name := self.names.get(fold(typed))) is None:
                raise Refusal(f"{subject} needs a number or a roll called {quoted(typed)} on the sheet.")
            text += formula[position:start]
            before = normalised(text.rstrip()[-1:])
            after = normalised(formula[end:].lstrip()[:1])
            text += self._term(name, before, after, within)
            position = end
            uses |= {name, *self._uses.get(name, ())}
            if self.is_mod(name):
                uses.add(self.names[fold(name).removesuffix(_MOD)])
            if len(text) > dice.MAX_CHARACTERS:
                break
        text += formula[position:]
        if len(text) > dice.MAX_CHARACTERS:
            raise Refusal(f"{subject} would be over {dice.MAX_CHARACTERS} characters long with its names written out.")
        return Expansion(text, frozenset(uses))

    def _term(self, name: str, before: str, after: str, within: tuple[str, ...]) -> str:
        """A name's value, in brackets if a character beside it would otherwise bind to a part of it."""
        if name in self.numbers:
            value = self.numbers[name]
            return f"({value})" if value < 0 else str(value)
        roll = self.roll(name, within)
        notation = roll.notation
        if not before and after in ("", "#"):
            return notation
        if not roll.single:
            raise Refusal(f"{name} is several rolls or has a target, so it cannot be a part of another roll.")
        is_added = before in ("", "+", "(") and after in ("", "+", "-", ")") and notation[0] != "-"
        return notation if is_added else f"({notation})"

"""A parsed expression, and the result of rolling it."""

from dataclasses import dataclass

from bot.dice.limits import MAX_CHARACTERS, MAX_DIGITS, MAX_DRAWN, MAX_NUMBER, MAX_TITLE, MAX_WORKING
from bot.dice.modifiers import matching
from bot.dice.source import Dice, system_dice
from bot.dice.tree import Node, Number
from bot.refusal import Refusal
from bot.text.markup import BOLD, STRIKE, code, italic, markdown
from bot.text.wording import successes

_NEEDS = {">=": "%s or more", "<=": "%s or less", ">": "more than %s", "<": "less than %s", "=": "exactly %s"}
PASSING = {comparator: matching(comparator, 0) for comparator in _NEEDS}
"""For each comparator, the values of total − target that pass the test."""


def result_too_long() -> Refusal:
    return Refusal(f"A result can have at most {MAX_DIGITS} digits. Use smaller numbers, as in {code('2d6*1000')}.")


@dataclass(slots=True)
class Roll:
    """One roll of an expression: a total, with an optional test."""

    tree: Node
    counts: bool = False
    """Whether the total is a number of successes."""
    comparator: str = ""
    target: Node | None = None
    times: int = 1
    has_dice: bool = True
    """Whether dice are written in it, even `0d6`."""

    def notation(self) -> str:
        text = self.tree.notation()
        if self.target and self.comparator == ">=":
            text += f" vs {self.target.notation()}"
        elif self.target:
            # After a bare "!", a comparison would say which faces explode.
            text = (f"({text})" if text[-1] == "!" else text) + self.comparator + self.target.notation()
        return text if self.times == 1 else f"{self.times}#{text}"

    def needs(self, target: object) -> str:
        return _NEEDS[self.comparator] % target

    def amount(self, total: int) -> str:
        return successes(total) if self.counts else str(total)

    def template(self) -> str:
        """The text before the result, with a `%s` for each list of dice and each subtotal."""
        text = self.tree.template()
        if not self.target:
            return text
        target = self.target.template()
        return f"{text} = %s, needs {self.needs(target if isinstance(self.target, Number) else target + ' = %s')}"


Line = tuple[str, list[str], str, int, bool | None]
"""A finished roll: its template, the texts that fill it, its result in words, its total, and whether it passed."""


class Expression:
    """A parsed text. It is shared through a cache, so it must not be changed."""

    __slots__ = ("_explained", "_plan", "_redraws", "_typed", "comment", "dice", "rolls")

    def __init__(
        self, rolls: list[Roll], dice: int, comment: str, typed: str, explained: list[object], redraws: bool
    ) -> None:
        self.rolls = rolls
        self.dice = dice
        """How many dice it asks for."""
        self.comment = comment
        self._typed = typed
        self._explained = explained
        self._redraws = redraws
        self._plan: list[tuple[Roll, str]] = []
        for roll in rolls:
            self._plan += ((roll, roll.template()),) * roll.times

    @property
    def notation(self) -> str:
        """The roll in standard spelling, without its comment. It parses to the same roll."""
        text = "; ".join([roll.notation() for roll in self.rolls])
        # Spelling a roll out can take it past the limit on length.
        return text if len(text) <= MAX_CHARACTERS else self._typed or text

    @property
    def single(self) -> bool:
        """Whether this is one untested roll, which can be used as a number."""
        return len(self._plan) == 1 and not self.rolls[0].target

    @property
    def has_dice(self) -> bool:
        return any(roll.has_dice for roll in self.rolls)

    @property
    def takes_bonus(self) -> bool:
        """Whether a modifier can help it. Nothing helps a roll that has to be exactly its target."""
        return all(roll.comparator != "=" for roll in self.rolls)

    @property
    def reading(self) -> str:
        """How the spellings that differ between dice bots were read, or nothing if there are none."""
        if not self._explained:
            return ""
        phrases = list(dict.fromkeys(map(str, self._explained)))
        return f"Read as: {'; '.join(phrases[:6])}{'; …' if len(phrases) > 6 else '.'}"

    def roll(self, dice: Dice = system_dice) -> "Result":
        if self._redraws:
            dice = _limited(dice)
        lines: list[Line] = []
        for roll, template in self._plan:
            parts: list[str] = []
            total = roll.tree.roll(dice, parts)
            if abs(total) > MAX_NUMBER:
                raise result_too_long()
            if roll.target:
                passed = _test(roll, roll.target, total, dice, parts)
                lines.append((template, parts, "Success" if passed else "Failure", total, passed))
            else:
                lines.append((template, parts, successes(total) if roll.counts else f"{total}", total, None))
        return Result(self, lines)


def _test(roll: Roll, target: Node, total: int, dice: Dice, parts: list[str]) -> bool:
    parts.append(roll.amount(total))
    needed = target.roll(dice, parts)
    if abs(needed) > MAX_NUMBER:
        raise result_too_long()
    if not isinstance(target, Number):
        parts.append(str(needed))
    return total - needed in PASSING[roll.comparator]


def _limited(dice: Dice) -> Dice:
    left = MAX_DRAWN

    def draw(count: int, sides: int) -> list[int]:
        nonlocal left
        left -= count
        if left < 0:
            raise Refusal(
                f"That roll drew more than {MAX_DRAWN:,} dice. Reroll or explode on fewer faces, as in {code('8d6!')}."
            )
        return dice(count, sides)

    return draw


class Result:
    """The outcome of rolling an expression."""

    __slots__ = ("_lines", "expression")

    def __init__(self, expression: Expression, lines: list[Line]) -> None:
        self.expression = expression
        self._lines = lines

    @property
    def total(self) -> int:
        """The total of the first roll."""
        return self._lines[0][3]

    @property
    def totals(self) -> list[int]:
        return [line[3] for line in self._lines]

    @property
    def success(self) -> bool | None:
        """Whether a single test passed. None for anything else."""
        return self._lines[0][4] if len(self._lines) == 1 else None

    @property
    def notation(self) -> str:
        return self.expression.notation

    @property
    def comment(self) -> str:
        return self.expression.comment

    @property
    def title(self) -> str:
        results = [line[2] for line in self._lines]
        title = " · ".join(results)
        while len(title) > MAX_TITLE:
            results.pop()
            title = f"{' · '.join(results)} · …"
        return title

    @property
    def working(self) -> str:
        """Every die and each result, in `bot.text.markup`. Where that is too long for a message, dice are left out."""
        reading = self.expression.reading
        ending = f"\n{italic(reading)}" if reading else ""
        room = MAX_WORKING
        text = self._working(room, None) + ending
        # Markdown at most doubles a text, so a short one need not be measured.
        while len(text) >= MAX_WORKING // 2 and len(markdown(text)) >= MAX_WORKING:
            room = room * 3 // 4
            share = room // len(self._lines)
            text = self._working(share, share if room < MAX_WORKING // 4 else None) + ending
        return text

    def _working(self, room: int, cut_at: int | None) -> str:
        """The lines, with about `room` characters of dice in each. `cut_at` also cuts the arithmetic round them."""
        lines = []
        for template, parts, result, total, passed in self._lines:
            if sum(map(len, parts)) > room:
                most = max(room // sum(len(part) > 40 for part in parts), 40) if max(map(len, parts)) > 40 else 40
                parts = [_fewer_dice(part, most) for part in parts]
            text = template % tuple(parts)
            if cut_at is not None and len(text) > cut_at:
                text = f"{_cut(text, cut_at)} …" + ("" if passed is None else f" = {total}")
            lines.append(f"{text}{' =' if passed is None else ':'} {BOLD}{result}{BOLD}")
        return "\n".join(lines)

    def __str__(self) -> str:
        """Every die, in plain text. Those that do not count stand between tildes."""
        text = ""
        for template, parts, result, _, passed in self._lines:
            text += f"\n{template % tuple(parts)}{' =' if passed is None else ':'} {result}"
        return text[1:].replace(STRIKE, "~")

    def __repr__(self) -> str:
        return f"<Result {self.notation}: {self.title}>"


def _fewer_dice(part: str, most: int) -> str:
    if len(part) <= most:
        return part
    end = part.rfind(", ", 0, most)
    if end > 0:
        return f"{part[:end]}, … {part.count(', ', end)} more"
    return f"{_cut(part, most)} …" if ", " in part or "→" in part or "!" in part else part


def _cut(text: str, most: int) -> str:
    """The start of a text, up to a space so that no number is cut, with any strike closed."""
    text = text[:most].rpartition(" ")[0]
    return text + STRIKE * (text.count(STRIKE) % 2)

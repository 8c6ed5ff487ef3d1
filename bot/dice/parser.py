"""Parse text into an expression, by recursive descent.

expression = roll {";" roll}
roll       = [label] [repeat] sum [test] [comment]
sum        = product {("+" | "-") product}
product    = operand {("*" | "/") operand}
operand    = {sign} (dice [modifiers] | number | "(" sum ")" | group [modifiers]) [label] [advantage]
"""

import re
from functools import lru_cache

from bot.dice import mistakes
from bot.dice.expression import Expression, Result, Roll, result_too_long
from bot.dice.fixes import Mistake
from bot.dice.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_DICE, MAX_NUMBER, MAX_REPEATS, MAX_SIDES
from bot.dice.modifiers import Keep
from bot.dice.source import Dice, system_dice
from bot.dice.spelling import (
    COMMAND,
    DIE,
    LEADING_LABEL,
    LOCAL_LETTER,
    NEXT_ROLL,
    NEXT_ROLL_AFTER_D,
    normalised,
    roll_ends,
    split_rolls,
    with_d,
    without_inline_brackets,
)
from bot.dice.suffixes import COMPARATOR, SUFFIXES, Suffix, comparator, number, read_suffix
from bot.dice.tree import Chain, Group, Negative, Node, Number, Pool, Wrapped
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted

_END = "\0"
_SAFE_DIGITS = 12
"""No sum of numbers this short can be too long a result."""
_STARTS = rf"[-+ ]*+(?:[0-9({{]|{DIE})"
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_REPEAT = re.compile(rf"([0-9]++)(?: *+([#x]) *+(?={_STARTS})| ++(?=[1-9])|x *+(?={LOCAL_LETTER}))")
# An empty alternative is matched faster than an optional group.
_OPERAND = re.compile(rf"([-+ ]*+)(?:([({{])|([0-9]*+)(?:(?: *+(?={DIE})d *+|({LOCAL_LETTER}))([0-9]++|[%f])|)) *+")
_LABEL = re.compile(r"\[ *+([^\[\]]+?) *\] *+")
_ADVANTAGE = re.compile(r"(?:with +|at +)?(adv(?:antage)?|dis(?:adv(?:antage)?)?)(?:(?![\w'’]|-[a-ce-z])|(?=vs)) *+")
_TEST = re.compile(rf"(?:({COMPARATOR})|vs\.?(?: *(?:ac|dc|tn):?)?(?={_STARTS})) *+")
_LOCAL_TEST = re.compile(rf"()(?:vs\.?(?: *(?:ac|dc|tn):?)?) *+(?={LOCAL_LETTER})")
_SIGNED_D20 = re.compile(rf"([-+]) *(?:d *|{LOCAL_LETTER})20(?![0-9])")
_DOUBLED_SIGN = re.compile(rf"(\+\+|--) *([0-9]++)(?! *{DIE}|{LOCAL_LETTER})")
_TICKS = re.compile("[`｀]+")
_SPACES = re.compile(" *")
_SUFFIX_STARTS = frozenset("kdpmreictf!<>")
_CLOSERS = {"(": ")", "{": "}"}


@lru_cache(maxsize=512)
def parse(text: str, *, modifier: int = 0, difficulty: int | None = None) -> Expression:
    """Read a roll. Each of its rolls is helped by `modifier`, and is tested `vs difficulty`."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"A roll can be at most {MAX_CHARACTERS} characters long. Shorten it, as in {code('8d6+3')}.")
    if not text.isprintable() and _UNPRINTABLE.search(text):
        raise Refusal(f"That roll contains a control character. Type the roll again, as in {code('2d6+3')}.")
    try:
        parser = _Parser(text)
        if ";" in parser.text and ";" in parser.text.partition("#")[2]:
            parser.splits_comments = _is_readable(text)
        return parser.expression(modifier, difficulty)
    except Mistake as mistake:
        raise mistake.refusal(lambda fix: _Parser(fix).expression(0, None)) from None


def _is_readable(text: str) -> bool:
    """Whether the text is a roll if each `;` that dice follow ends a comment.

    If not, a `#` comment runs to the end. Saved rolls and buttons of earlier releases may hold anything there.
    """
    try:
        _Parser(text).expression(0, None)
    except Refusal:
        return False
    return True


def roll(text: str, dice: Dice = system_dice) -> Result:
    """Read a roll and roll it."""
    return parse(text).roll(dice)


def _too_many_dice() -> Refusal:
    return Refusal(
        f"A roll can ask for at most {MAX_DICE:,} dice in all, of up to {MAX_SIDES:,} sides, "
        f"as in {code(f'{MAX_DICE}d6')}."
    )


def _check_bounds(tree: Node) -> None:
    """Refuse what is too long a result, or divides by zero, however the dice fall."""
    low, high = tree.bounds()
    if low > MAX_NUMBER or high < -MAX_NUMBER:
        raise result_too_long()


class _Parser:
    """Every method starts on a character that is not a space, and leaves `at` on the next such."""

    splits_comments = True
    """Whether a `;` and further dice end a comment that starts with `#`."""
    has_local_letter = False
    """Whether any dice so far are written like `2W6`."""

    # `roll` sets these anew for each roll.
    pools: list[Pool]
    summed: int
    """How many of the roll's pools are added up, rather than counted."""
    advantaged: bool
    counts: bool

    def __init__(self, typed: str) -> None:
        text = normalised(typed)
        if "[[" in text:
            typed, text = without_inline_brackets(typed, text)
        self.typed = typed
        self.text = text + _END
        self.at = 0
        self.start = 0
        self.depth = 0
        self.explained: list[object] = []
        self.redraws = False
        self.may_overflow = False

    def expression(self, modifier: int, difficulty: int | None) -> Expression:
        text = self.text
        if text[0] in " /!.r":
            self.skip(COMMAND)
        rolls = []
        comments = []
        sources = []
        asked = 0
        times = 0
        while True:
            if text[self.at] == "(" and (label := self.skip(LEADING_LABEL)):
                comments.append(self.typed[label.start(1) : label.end(1)])
            self.start = self.at
            rolls.append(made := self.roll(modifier, difficulty))
            sources.append(self.typed[self.start : self.at])
            times += made.times
            for pool in self.pools:
                asked += pool.size * made.times
            if text[self.at] == _END:
                break
            if text[self.at] != ";" and (comment := self.comment()):
                comments.append(comment)
            if text[self.at] == ";":
                self.at += 1
                self.skip(_SPACES)
            if text[self.at] == _END:
                break
        if times > MAX_REPEATS:
            raise Refusal(f"At most {MAX_REPEATS} rolls can be made at once, as in {code(f'{MAX_REPEATS}#d6')}.")
        if asked > MAX_DICE:
            raise _too_many_dice()
        has_options = modifier != 0 or difficulty is not None
        source = "" if has_options else ";".join(sources)
        comment = "; ".join(comments) if comments else ""
        if ";" in comment and self.splits_comments:
            # The "Again" button writes all comments after one "#", where they must not read as further rolls.
            comment = ",".join(split_rolls(comment, NEXT_ROLL_AFTER_D))
        expression = Expression(rolls, asked, comment, source, self.explained, self.redraws)
        if has_options and len(expression.notation) > MAX_CHARACTERS:
            raise Refusal(f"With its options, that roll is over {MAX_CHARACTERS} characters long. Shorten it.")
        return expression

    def skip(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def around(self) -> tuple[str, str]:
        """This roll up to here, and all that follows."""
        return self.text[self.start : self.at], self.text[self.at : -1]

    def roll(self, modifier: int, difficulty: int | None) -> Roll:
        self.pools = []
        self.summed = 0
        self.advantaged = False
        self.counts = False
        repeat = _REPEAT.match(self.text, self.at) if self.text[self.at] != "d" else None
        if repeat:
            self.at = repeat.end()
        opening = self.text[self.at]
        if opening in "+-" and (signed := _SIGNED_D20.match(self.text, self.at)):
            raise mistakes.signed_d20(self.around()[0], signed[1], self.text[signed.end() : -1])
        tree = self.sum()
        made = Roll(tree, self.counts and not self.summed)
        if self.text[self.at] in "<>=≥≤v" and (test := self.skip(_TEST) or self.skip_local_test()):
            made.comparator = comparator(test[1] or ">=")
            made.target = self.sum()
            if test[1]:
                low, high = made.target.bounds()
                if low == high:
                    mistakes.check_comparison(made.tree, made.comparator, low, in_braces=opening == "{")
        if repeat:
            made.times = self.times(repeat)
        if not self.pools:
            made.has_dice = False
        if modifier:
            self.add_modifier(made, modifier)
        if difficulty is not None:
            if made.target:
                raise Refusal(f"{quoted(made.notation())} already has a test. Leave out the test, or the difficulty.")
            made.comparator = ">="
            made.target = Number(number(str(difficulty)))
        if self.may_overflow:
            _check_bounds(made.tree)
            if made.target:
                _check_bounds(made.target)
        return made

    def skip_local_test(self) -> re.Match[str] | None:
        """`W20 vs W20` is a test, but in `d20 vs T800` the words are a comment."""
        return self.skip(_LOCAL_TEST) if self.has_local_letter else None

    def add_modifier(self, made: Roll, modifier: int) -> None:
        """A bonus always helps: it raises a target that the roll has to stay under, and otherwise the total."""
        if made.comparator == "=":
            raise Refusal(
                f"{quoted(made.notation())} has to be exactly its target, so no modifier can help or hinder it. "
                f"Leave the modifier out, or test with {code('vs')} or {code('<=')}."
            )
        term = ("+" if modifier > 0 else "-", self.number(str(abs(modifier))))
        if made.target is None or made.comparator not in ("<", "<="):
            made.tree = Chain(made.tree, [term])
            return
        made.target = Chain(made.target, [term])
        try:
            mistakes.check_comparison(made.tree, made.comparator, made.target.bounds()[0], in_braces=False)
        except Mistake:
            # The roll's notation has to read back, and `3d6<=10-5` could be a count of successes.
            made.tree = Wrapped(made.tree)

    def times(self, repeat: re.Match[str]) -> int:
        if not self.pools and repeat[2] != "#":
            times = repeat[1]
            rest = self.text[repeat.end() : self.at].strip()
            raise Mistake("Two numbers need a sign between them.", ("multiply", f"{times}*{rest}"))
        if not int(repeat[1]):
            raise Refusal(f"A roll is repeated from 1 to {MAX_REPEATS} times, as in {code('6#4d6kh3')}.")
        return int(repeat[1])

    def sum(self) -> Node:
        text = self.text
        first = self.operand()
        if text[self.at] in "*/":
            first = self.product(first)
        last = first
        rest: list[tuple[str, Node]] = []
        while (sign := text[self.at]) in "+-":
            if text[self.at + 1] == sign:
                self.check_doubled_sign(last)
            self.at += 1
            last = self.operand()
            if text[self.at] in "*/":
                last = self.product(last)
            rest.append((sign, last))
        return Chain(first, rest) if rest else first

    def check_doubled_sign(self, before: Node) -> None:
        found = _DOUBLED_SIGN.match(self.text, self.at)
        # On one die, both readings of "++" agree.
        if found and isinstance(before, Pool) and (before.size > 1 or found[1] == "--"):
            read = self.around()[0]
            tail = self.text[found.end() : -1]
            raise mistakes.doubled_sign(read, before, found[1][0], number(found[2]), tail)

    def product(self, first: Node) -> Chain:
        """The rest of a product, from the sign after its first operand."""
        self.may_overflow = True
        rest = []
        while (sign := self.text[self.at]) in "*/":
            self.at += 1
            if sign == "/":
                self.explained.append("division rounds down")
            rest.append((sign, self.operand()))
        return Chain(first, rest)

    def operand(self) -> Node:
        found = _OPERAND.match(self.text, self.at)
        assert found, "every part of the pattern is optional"
        self.at = found.end()
        signs, bracket, digits, letter, sides = found.groups()
        node: Node
        if sides:
            if letter:
                self.check_count_on_sum(found)
                self.has_local_letter = True
            node = self.pool(digits, sides)
        elif digits:
            node = Number(int(digits)) if len(digits) <= _SAFE_DIGITS else self.number(digits)
        elif bracket:
            node = self.brackets(bracket)
        else:
            raise mistakes.missing_operand(*self.around())
        if self.text[self.at] in "[adw":
            node = self.label_and_advantage(node)
        return Negative(node) if signs and signs.count("-") % 2 else node

    def label_and_advantage(self, node: Node) -> Node:
        if label := self.skip(_LABEL):
            node = Wrapped(node, " ".join(self.typed[label.start(1) : label.end(1)].split()) or "…")
        while self.text[self.at] in "adw" and (advantage := self.skip(_ADVANTAGE)):
            self.advantage(advantage[1][0] == "a")
        return node

    def check_count_on_sum(self, operand: re.Match[str]) -> None:
        """Refuse `5d10+2t7`, in which the `t` may be meant to count successes."""
        size, sides = operand.group(3, 5)
        at = operand.start(4)
        if self.has_local_letter or not size or self.typed[at] != "t" or sides == "%":
            return
        if any(pool.size > 1 and not pool.count and int(sides) in pool.faces for pool in self.pools):
            raise mistakes.bad_tail(self.text[self.start : at], self.text[at:-1])

    def number(self, digits: str) -> Number:
        if len(digits) > _SAFE_DIGITS:
            self.may_overflow = True
        return Number(number(digits))

    def pool(self, size: str, sides: str) -> Pool:
        pool = Pool(int(size) if size else 1, 3 if sides == "f" else 100 if sides == "%" else int(sides), sides == "f")
        if pool.size > MAX_DICE:
            raise _too_many_dice()
        if not 0 < pool.sides <= MAX_SIDES:
            raise Refusal(f"A die has from 1 to {MAX_SIDES:,} sides, as in {code('2d6')}.")
        if self.text[self.at] in _SUFFIX_STARTS and (suffix := self.suffix(pool, pool.size, pool.faces)):
            pool.steps = suffix.steps
            pool.count = suffix.count
        self.pools.append(pool)
        if not pool.count:
            self.summed += 1
        return pool

    def suffix(self, subject: Node, size: int, faces: range | None) -> Suffix | None:
        if not (found := SUFFIXES.match(self.text, self.at)):
            return None
        self.at = found.end()
        written = found[0]
        suffix = read_suffix(written, subject.notation(), size, faces)
        self.explained += suffix.explained
        if suffix.redraws:
            self.redraws = True
        if suffix.count:
            self.counts = True
        if len(written) > 10:
            self.may_overflow = True
        return suffix

    def brackets(self, opening: str) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Refusal(f"Brackets can be at most {MAX_DEPTH} deep. Use fewer, as in {code('(2d6+3)*2')}.")
        summed = self.summed
        members = [self.sum()]
        while self.text[self.at] == ",":
            self.at += 1
            members.append(self.sum())
        if self.text[self.at] != _CLOSERS[opening]:
            raise mistakes.unclosed(*self.around(), _CLOSERS[opening])
        self.depth -= 1
        self.at += 1
        while self.text[self.at] == " ":
            self.at += 1
        if len(members) == 1:
            return Wrapped(members[0])
        group = Group(members)
        if suffix := self.suffix(group, len(members), None):
            group.steps = tuple(step for step in suffix.steps if isinstance(step, Keep))
            group.count = suffix.count
        if group.count:
            self.summed = summed
        return group

    def advantage(self, highest: bool) -> None:
        d20 = next((pool for pool in self.pools if pool.sides == 20), None)
        if self.advantaged or not d20 or d20.size != 1:
            raise Refusal(
                f"Advantage or disadvantage applies once, to a single d20, as in {code('d20+5 adv')}. "
                f"For other dice, keep the highest or lowest: {code('3d6kh2')}."
            )
        keep = Keep("kh1" if highest else "kl1", keeps=True, highest=highest, number=1)
        d20.size = 2
        d20.steps = (keep, *d20.steps)
        self.advantaged = True

    def comment(self) -> str:
        """The words after a roll, as typed. A `;` and further dice end them."""
        start = self.at
        next_roll = NEXT_ROLL if self.has_local_letter else NEXT_ROLL_AFTER_D
        following = next_roll.search(self.text, start)
        end = following.start() if following else len(self.typed)
        if self.text[start] == "#":
            start += 1
            if following:
                end = next(roll_ends(self.text, start, next_roll), len(self.typed))
            if end < len(self.typed) and not self.splits_comments:
                self.explained.append("all after “#” is a comment, since what follows “;” cannot be rolled")
                end = len(self.typed)
        else:
            read = self.text[self.start : start]
            tail = self.text[start:end]
            if self.has_local_letter:
                tail = with_d(tail)
            if not mistakes.is_comment(read, tail):
                raise mistakes.bad_tail(read, tail)
            start = start + 1 if tail[0] in ",:!" else self.start + len(read.rstrip())
        self.at = end
        words = self.typed[start:end].strip()
        # Backticks that were opened round the roll close before its comment, or after it.
        ticks = _TICKS.findall(self.typed[:start])
        if len(ticks) % 2:
            words = words.removeprefix(ticks[-1]) if words.startswith(ticks[-1]) else words.removesuffix(ticks[-1])
        return words.strip()

"""Tell a comment from a mistyped roll, and say what would have worked."""

import re
from fractions import Fraction

from bot.dice.modifiers import meeting
from bot.dice.spelling import DIE
from bot.dice.suffixes import SUFFIXES
from bot.dice.tree import Node, Pool, Wrapped, kept_ranks
from bot.markup import code
from bot.refusal import Refusal
from bot.wording import quoted, shortened

_ROLL_LIKE = re.compile(
    rf"""[-+*/^%=<>≥≤)}}\]\[{{\\&|]
    | [(,.:!]*\ *(?:[0-9]++(?!st\b|nd\b|rd\b|th\b)|d?{DIE})
    | [(,.:!]\ *(?:$|[-+*/(!])
    | (?!dc|ac)[acdefhiklmoprstx]{{1,3}}[<>=≥≤]*[0-9]
    | (?:[dftx]|cs|m[ia]|vs\.?)\ *$
    | (?:x|vs\.?)\ *-?[0-9] | (?:[kdpr]|c[sf])\ *[<>=] | (?:adv|dis)\b(?![-'’])""",
    re.VERBOSE,
)
_ADDED_DICE = re.compile(rf"[-+] *[0-9]*{DIE}")
_DECIMAL = re.compile(r"(.*?)([*/]) *([0-9]{0,15}\.[0-9]{1,6})(?![0-9])(.*)")
_COUNT = re.compile(r"(?:t|>>|cs *>=) *([0-9]+)")
_TIMES = re.compile(r"x *([0-9]+)")
_ANOTHER_ROLL = re.compile(rf",? *([0-9]*{DIE}.*)")


def _form(text: str) -> str:
    return code(shortened(text.strip(), 120))


def is_comment(read: str, tail: str) -> bool:
    """Whether `tail`, which follows the roll `read`, is words. Both are tidied."""
    if read[-1] not in " ]" and not tail.startswith((", ", ": ")):
        return False
    if read.rstrip().endswith(" !") or tail[0].isnumeric() != tail[0].isdigit():
        return False
    return not (_ROLL_LIKE.match(tail) or _ADDED_DICE.search(tail) or (tail[0].isdigit() and not tail[0].isascii()))


def bad_tail(read: str, tail: str) -> Refusal:
    """Why `tail` cannot follow `read`."""
    if re.match(r"\.[0-9]", tail):
        return _decimal(read + tail)
    read, tail = read.strip(), tail.strip()
    if read.endswith(" !"):
        return Refusal(
            f"That could explode the dice or start a comment. Write {_form(f'{read[:-1].strip()}! {tail}')} "
            f"or {_form(f'{read[:-1]}# {tail}')}."
        )
    if found := _COUNT.match(tail):
        return Refusal(
            f"A count belongs to dice, not to a sum. To test the total, write {_form(f'{read} vs {found[1]}')}."
        )
    if found := _TIMES.match(tail):
        return Refusal(
            f"{code('x')} means different things to different bots. To multiply, write "
            f"{_form(f'{read}*{found[1]}')}; to repeat, {_form(f'{found[1]}#{read}')}; to explode, {code('2d6!')}."
        )
    if found := _ANOTHER_ROLL.match(tail):
        return Refusal(
            f"Two rolls need a sign between them: {_form(f'{read} + {found[1]}')} for one total, "
            f"or {_form(f'{read}; {found[1]}')} for two."
        )
    if tail[0] in ")}]":
        return Refusal(f"The {code(tail[0])} after {_form(read)} closes nothing. Pair brackets: {code('(2d6+3)*2')}.")
    if tail[0] == "(" and read.isdecimal():
        return Refusal(f"To multiply, write {_form(f'{read}*{tail}')}; to repeat, {_form(f'{read}#{tail}')}.")
    if _ADDED_DICE.search(tail):
        advice = f"Words inside a roll go in square brackets, as in {code('1d8[slashing]+2d6[fire]')}"
    elif len(tail) > 1 and SUFFIXES.fullmatch(tail):
        advice = f"A modifier goes straight after its dice, as in {code('4d6kh3+2')}"
    else:
        advice = f"Write a roll such as {code('4d6kh3+2')}"
    return Refusal(
        f"I cannot read {quoted(tail, 40)} after {_form(read)}. {advice}, "
        f"or start a comment with {code('#')}: {_form(f'{read} # {tail}')}."
    )


def gap(read: str, tail: str) -> Refusal:
    """Dice or a number should have come between `read` and `tail`."""
    if re.match(r"\.[0-9]", tail):
        return _decimal(read + tail)
    example = f"as in {code('2d6+3')} or {code('d20+5 # to hit')}"
    if read.strip():
        place = f"{read.strip()[-40:]} ⟨?⟩ {shortened(tail, 40)}"
        return Refusal(f"Dice or a number are missing here: {_form(place)}. Fill the gap, {example}.")
    if tail.strip():
        return Refusal(f"{quoted(tail.strip(), 40)} is not a roll. Start with dice or a number, {example}.")
    return Refusal(f"There is nothing to roll. Give dice or a number, {example}.")


def unclosed(read: str, tail: str, closer: str) -> Refusal:
    """`closer` should have come between `read` and `tail`."""
    if closer in tail:
        return bad_tail(read, tail)
    return Refusal(f"A bracket is left open. Close it: {_form(read.strip() + closer)}.")


def _decimal(text: str) -> Refusal:
    whole = "6d6*3/2"
    if (found := _DECIMAL.match(text)) and (factor := Fraction(found[3])):
        factor = factor if found[2] == "*" else 1 / factor
        times = f"*{factor.numerator}" if factor.numerator > 1 or factor == 1 else ""
        whole = f"{found[1].strip()}{times}{f'/{factor.denominator}' if factor.denominator > 1 else ''}{found[4]}"
    return Refusal(f"Rolls use whole numbers. Write a fraction as a division, which rounds down: {_form(whole)}.")


def check_comparison(tree: Node, comparator: str, target: int) -> None:
    """Refuse `5d10>=8`, which counts successes for some bots and tests the total for others."""
    while isinstance(tree, Wrapped) and tree.label:
        tree = tree.inner
    if not isinstance(tree, Pool) or tree.count or target not in tree.faces:
        return
    if len(kept_ranks(range(tree.size), tree.steps)) < 2:
        return
    pool = tree.notation()
    counting, testing = f"{pool}cs{comparator}{target}", f"({pool}){comparator}{target}"
    if comparator[0] == ">":
        least = meeting(comparator, target).start
        counting, testing = f"{pool}t{least}" if least >= 0 else counting, f"{pool} vs {least}"
    raise Refusal(
        f"{_form(f'{pool}{comparator}{target}')} can be read two ways. To count successes, write {_form(counting)}; "
        f"to test the total, {_form(testing)}."
    )

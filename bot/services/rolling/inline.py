"""Reads the rolls that stand in a text between double brackets."""

import re

from bot.dice import MAX_CHARACTERS, split_inline, split_rolls
from bot.engines.registry import GAME_OPTIONS
from bot.engines.rolling.arithmetic import whole_number
from bot.engines.sheets.documents import MAX_AMOUNT
from bot.refusal import Refusal
from bot.services.models.records import MAX_INLINE_ROLLS, Prose
from bot.services.rolling.planning import RollRequest
from bot.text.markup import code
from bot.text.prose import styled
from bot.text.wording import quoted

_RANGES = dict.fromkeys(("difficulty", "modifier"), (-MAX_AMOUNT, MAX_AMOUNT)) | {
    name: (option.lowest, option.highest) for name, option in GAME_OPTIONS.items()
}
_NAMES = ("opponent", "against")
OPTION = re.compile(rf"\b({'|'.join([*_RANGES, *_NAMES, 'character', 'note', 'visibility'])}):", re.IGNORECASE)


def split(text: str) -> tuple[list[str], list[str]]:
    """The prose, and the rolls that stand between its pieces."""
    if text.count("[[") > MAX_INLINE_ROLLS:
        raise Refusal(f"A post holds at most {MAX_INLINE_ROLLS} rolls. Split it in two.")
    pieces = split_inline(text)
    prose = pieces[::2]
    rolls = [" ".join(each.split()) for each in pieces[1::2]]
    if any("[[" in each for each in pieces):
        raise Refusal(f"A roll is opened with {code('[[')} and not closed. Write it like {code('[[2d6+1]]')}.")
    return prose, rolls


def request(typed: str) -> RollRequest:
    """What stands between the brackets: the `what` of `/roll`, and then any of its options that bear on the dice."""
    if len(typed) > MAX_CHARACTERS:
        raise Refusal(f"A roll holds at most {MAX_CHARACTERS} characters.")
    rolls = []
    pairs = []
    for roll in split_rolls(typed):
        text, mark, comment = roll.partition(" #")
        what, *its_pairs = (each.strip() for each in OPTION.split(text))
        if not what:
            raise Refusal(f"It names nothing to roll. Write it like {code('[[2d6+1]]')}.")
        rolls.append(what + mark + comment)
        pairs += its_pairs
    options: dict[str, str | int] = {}
    for name, value in zip(map(str.casefold, pairs[::2]), pairs[1::2], strict=True):
        if name in options:
            raise Refusal(f"It has {code(f'{name}:')} twice.")
        options[name] = _value(name, value)
    return RollRequest.model_validate({"what": "; ".join(rolls), **options})


def _value(name: str, typed: str) -> str | int:
    if name in _NAMES:
        if not typed:
            raise Refusal(f"{code(f'{name}:')} needs a name after it.")
        return typed
    if name not in _RANGES:
        raise Refusal(f"A roll in a post takes no {code(f'{name}:')}. Leave it out, or use {code('/roll')}.")
    lowest, highest = _RANGES[name]
    if (number := whole_number(typed)) is None or not lowest <= number <= highest:
        raise Refusal(f"{code(f'{name}:')} takes a number from {lowest:,} to {highest:,}, not {quoted(typed)}.")
    return number


def as_posted(prose: Prose) -> str:
    """A post's text in its styles, with each result in a style that prose cannot have."""
    return styled(split_inline(prose.text)[::2], [code(f"🎲 {result}") for result in prose.results])


def words_of(prose: Prose) -> str:
    """A post's text in its styles, without its rolls."""
    return styled(split_inline(prose.text)[::2], ["🎲"] * len(prose.results))


def is_empty(text: str) -> bool:
    """Whether a text has nothing but spaces and the marks of styles."""
    return not styled([text]).strip()

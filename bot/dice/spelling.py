"""Normalise typed text, and tell whether it is meant as a roll."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase

from bot.dice.limits import MAX_CHARACTERS

# One character for one, so that a place in the normalised text is the same place in what was typed.
_PLAIN: dict[int, str] = {
    **{ord(wide): chr(ord(wide) - 0xFEE0).lower() for wide in map(chr, range(0xFF01, 0xFF5F))},
    **dict(zip(map(ord, ascii_uppercase), ascii_lowercase, strict=True)),
    **dict.fromkeys(map(ord, "`｀\t\n\r\xa0\u1680\u2028\u2029\u202f\u205f\u2060\u3000\ufeff\u200e\u200f"), " "),
    **dict(zip(map(ord, "КД"), "кд", strict=True)),
    **dict.fromkeys(range(0x2000, 0x200C), " "),
    **dict.fromkeys(map(ord, "−–—‐‑‒➖"), "-"),
    **dict.fromkeys(map(ord, "×✕✖∗"), "*"),
    **dict(zip(map(ord, "÷∕➗➕≧⩾≦⩽"), "///+≥≥≤≤", strict=True)),
}

COMMAND = re.compile(r" *+(?:(?:[/!.]?roll|[/!.]r)(?:(?![a-z])|(?=d[0-9%f])) *+(?:what: *+)?)?")
DIE = r"d[ ]*+(?:[0-9%]|f(?=(?:[kdp][hl]|r[or]|m[ia]|[cv]s|ie|[kdretf])?(?![a-z])))"
"""The pattern of how a die begins: `d6`, `d%`, `dF` and `dFkh1`, but not `dex` or `dfine`."""

LOCAL_LETTER = r"[wtкд](?=[0-9%])"
"""The pattern of the letter that German, Swedish and Russian players write for `d`.

It is a die only where it can be nothing else: a modifier, a comment, a label and a name all come first.
"""

_BEFORE_DICE = r"(?:[0-9]+ *[#x ] *)?[-+({ ]*+"
_D_AHEAD = rf"{_BEFORE_DICE}[0-9]*{DIE}"
_LOCAL_AHEAD = rf"{_BEFORE_DICE}[0-9]*{LOCAL_LETTER}"
_DICE_AHEAD = rf"(?:{_D_AHEAD}|{_LOCAL_AHEAD})"
LEADING_LABEL = re.compile(
    rf"\( *+(?!{_D_AHEAD}|{_LOCAL_AHEAD}[^()]*\) *[-+])(?=[^()]*[^\W\d])([^()]+?) *\) *+(?={_DICE_AHEAD})"
)
"""The `(Attack)` of `(Attack) 1d20+5`."""

NEXT_ROLL = re.compile(rf";(?= *+(?:{_DICE_AHEAD}|{LEADING_LABEL.pattern}))")
"""A `;` that dice follow."""
NEXT_ROLL_AFTER_D = re.compile(rf"{NEXT_ROLL.pattern}(?! *{LOCAL_LETTER}[0-9]+ +[^\W\d])")
"""The same for someone who writes `d`, whose `; T2 armour` is more of the comment."""

_ASIDE = re.compile(r'\((?:[^()]|\([^()]*\))*+\)|\{[^{}]*\}|(?<!\w)["“][^"”]*["”]')
# The last bracket of `[[2d6[fire]]]` closes the roll.
_INLINE_ROLL = re.compile(r"\[\[(.*?)\]\](?!\])", re.DOTALL)
_ONLY_WORDS = re.compile(rf" *$| *[;#]| +(?!{DIE})[^\W\d]")
_LABEL = re.compile(r"\[[^\[\]]*\]")
_DICE_FIRST = re.compile(
    rf"(?:(?:adv|dis)[a-z]* )?(?:[\W\d]|(?<=[\W\d])(?:[xktfd]|vs|[ad]c|tn|c *s|[kdp] *[hl]){{1,2}}|^x(?=\d))*?"
    rf"(?:d?{DIE}|\d *d *(?:$|[-+*/(]))",
)
_LOCAL_DIE = re.compile(rf"(?:(?<!\w)|(?<=[0-9]x))([0-9]*+){LOCAL_LETTER}")
_ARITHMETIC = re.compile(r"\W*+\d(?:[\W\d]|vs|(?<=[\d ])x(?= *\d))*+")


def normalised(text: str) -> str:
    """The text in lower case, with plain signs and spaces. It keeps its length."""
    return text.lower().replace("`", " ") if text.isascii() and text.isprintable() else text.translate(_PLAIN)


def without_inline_brackets(typed: str, text: str) -> tuple[str, str]:
    """The typed and normalised text, with Roll20's `[[ ]]` blanked round a whole roll and made `( )` round a part."""
    found = _INLINE_ROLL.search(text)
    if found and COMMAND.fullmatch(text, 0, found.start()) and _ONLY_WORDS.match(text, found.end()):
        start, end = found.span()
        typed, text = (f"{each[:start]}  {each[start + 2 : end - 2]}  {each[end:]}" for each in (typed, text))
    return typed, _INLINE_ROLL.sub(r" (\1) ", text)


def split_inline(text: str) -> list[str]:
    """The text's pieces in turn: prose, what stands between `[[` and `]]`, prose, and so on."""
    return _INLINE_ROLL.split(text)


def with_d(text: str) -> str:
    """A normalised text with `d` for each local letter. It keeps its length."""
    return _LOCAL_DIE.sub(r"\1d", text)


def roll_ends(text: str, start: int = 0, pattern: re.Pattern[str] = NEXT_ROLL) -> Iterator[int]:
    """Where a normalised text has a `;` that dice follow, outside brackets and quotes."""
    asides = [range(*found.span()) for found in _ASIDE.finditer(text, start)]
    for found in pattern.finditer(text, start):
        if not any(found.start() in aside for aside in asides):
            yield found.start()


def split_rolls(text: str, pattern: re.Pattern[str] = NEXT_ROLL) -> list[str]:
    """The text, cut at each `;` that would end a comment."""
    if ";" not in text and "；" not in text:
        return [text]
    cuts = roll_ends(normalised(text), 0, pattern)
    return [text[start + 1 : end] for start, end in pairwise([-1, *cuts, len(text)])]


@lru_cache(maxsize=256)
def looks_like_dice(text: str) -> bool:
    """Whether the text is a roll or arithmetic, or plainly meant as one, unless something has it as its name."""
    text = normalised(text[:MAX_CHARACTERS])
    return _is_notation(text) or (bool(_LOCAL_DIE.search(text)) and _is_notation(with_d(text)))


def cannot_be_name(text: str) -> bool:
    """Whether the text looks like dice or arithmetic without any local letter. `2d6` does, but `W6` may be a name."""
    return _is_notation(normalised(text[:MAX_CHARACTERS]))


def _is_notation(text: str) -> bool:
    if "[[" in text:
        _, text = without_inline_brackets(text, text)
    text = COMMAND.sub("", text, count=1)
    if _DICE_FIRST.match(text):
        return True
    if (label := LEADING_LABEL.match(text)) and re.match(_D_AHEAD, text[label.end() :]):
        return True
    text = _LABEL.sub("", text)
    return bool(_DICE_FIRST.match(text) or _ARITHMETIC.fullmatch(text.partition("#")[0]))


def holds_dice(text: str) -> bool:
    """Whether the text is meant as a roll with a `d` die in it, rather than as a name or as arithmetic."""
    return cannot_be_name(text) and bool(re.search(DIE, normalised(text)))

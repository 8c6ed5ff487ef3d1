"""Works a formula out on one sheet: as it is written if it has dice, and otherwise by the campaign's way of rolling."""

import re
from dataclasses import replace

from bot import dice
from bot.dice.spelling import normalised
from bot.engines.core.actor import Actor
from bot.engines.games.freeform.formula_rolls import FormulaRoll
from bot.engines.games.freeform.formulas import Expander, respelled
from bot.engines.games.freeform.methods import METHODS, Method
from bot.engines.games.freeform.scope import expander_of
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.games.freeform.sheet import FreeformSheet
from bot.engines.rolling.plain import PlainDice
from bot.engines.sheets import effects, quoting
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted

HOW_TO_CHOOSE = f"A GM says how this game rolls a number, with {code('/campaign option name:roll')}."
_MORE_DICE = re.compile(r"([+-] ?[0-9]+) ?d$", re.IGNORECASE)
"""`Prowl+1d` is how a pool's bonus is usually written."""
_ADVANTAGE = re.compile(r" (?:with |at )?(?:adv|dis)(?:adv)?(?:antage)?$", re.IGNORECASE)
_LAST_NUMBER = re.compile(r" ?([+-]) ?([0-9]{1,6})$")


def formula_roll(
    actor: Actor[FreeformSheet],
    setting: FreeformSetting,
    what: str,
    modifier: int = 0,
    difficulty: int | None = None,
    *,
    exact: bool,
) -> FormulaRoll:
    """Unless `exact`, a name's first letters are enough."""
    if len(what) > dice.MAX_CHARACTERS:
        raise Refusal(f"{quoted(what)} is too long: a roll holds at most {dice.MAX_CHARACTERS} characters.")
    expander = expander_of(actor.sheet, setting)
    what = " ".join(what.split())
    if setting.method is METHODS["pool"]:
        what = _MORE_DICE.sub(r"\1", what)
    found = _ADVANTAGE.search(what) if setting.method is METHODS["d20"] and fold(what) not in expander.names else None
    if found and "#" not in what and not _ADVANTAGE.search(what[: found.start()]):
        # The words apply to the d20, which a number gets only once it is rolled by the campaign's way.
        roll = formula_roll(actor, setting, what[: found.start()], modifier, difficulty, exact=exact)
        if roll.is_number:
            return replace(roll, plain=PlainDice.of(roll.plain.expression.notation + found[0]))
    label, bonus = _without_bonus(_spelled_out(actor, expander, what, exact=exact), expander)
    modifier += bonus
    text, uses = expander.expanded(label)
    written = PlainDice.of(text).expression
    formula = expander.rolls.get(label, "")
    if (method := setting.method) and _is_a_number(written):
        if method.adds and (with_mods := expander.with_mods(label)) != label:
            text, uses_with_mods = expander.expanded(with_mods)
            written = PlainDice.of(text).expression
            uses |= uses_with_mods
            formula = with_mods.strip('"') if fold(with_mods.strip('"')) in expander.names else with_mods
        number = FormulaRoll(actor, label, formula, PlainDice.of(text), effects.terms(actor.sheet, *uses), modifier)
        return by_method(number, method, difficulty)
    under = effects.terms(actor.sheet, *uses) if written.takes_bonus else ()
    plain = PlainDice.of(text, modifier + effects.total(under), difficulty)
    remark = HOW_TO_CHOOSE if method is None and not written.has_dice else ""
    return FormulaRoll(actor, label, formula, plain, under, modifier, remark=remark)


def _is_a_number(written: dice.Expression) -> bool:
    """Whether it is one total with no dice, perhaps with a difficulty as in `Stealth vs 15`."""
    first, *others = written.rolls
    return not (written.has_dice or others) and first.times == 1 and first.comparator in ("", ">=")


def by_method(number: FormulaRoll, method: Method, difficulty: int | None = None) -> FormulaRoll:
    """The roll of a formula that has no dice, and to which no modifier or effect has been added yet."""
    written = number.plain.expression
    first = written.rolls[0]
    if first.target:
        if difficulty is not None:
            raise Refusal(f"{quoted(number.label)} has a difficulty already. Leave one of the two out.")
        difficulty = first.target.bounds()[0]
    if difficulty is not None and not method.difficulties:
        raise Refusal(f"This campaign's rolls take no difficulty. {method.about} Use a modifier to make one harder.")
    value = first.tree.bounds()[0] + number.modifier + effects.total(number.effects)
    if number.actor.npc and method is METHODS["pool"]:
        value = min(value, dice.MAX_DICE)  # A refusal would tell of the NPC's number.
    scheme = method.scheme(value)
    comment = f" # {written.comment}"[: dice.MAX_CHARACTERS - len(scheme.notation)] if written.comment else ""
    plain = PlainDice.of(scheme.notation + comment, 0, difficulty)
    return replace(
        number, plain=plain, bands=scheme.bands, remark=scheme.remark, rolls_under=scheme.rolls_under, is_number=True
    )


def _without_bonus(what: str, expander: Expander) -> tuple[str, int]:
    """`Attack+2` is Attack with a modifier, which also works on a roll that has a target."""
    rest = what
    bonus = 0
    while (name := expander.names.get(fold(rest)) or expander.names.get(fold(quoting.unquote(rest)))) is None:
        if not (found := _LAST_NUMBER.search(normalised(rest))):
            return what, 0
        bonus += int(found[1] + found[2])
        rest = rest[: found.start()]
    return name, bonus


def _spelled_out(actor: Actor[FreeformSheet], expander: Expander, what: str, *, exact: bool) -> str:
    """The formula with each name as the sheet spells it."""
    names = expander.names

    def spelling(typed: str) -> str:
        if not exact:
            # The first letters of Might are those of its mod too.
            own = [name for name in names.values() if not expander.is_mod(name)]
            return actor.pick(typed, names.values(), "number or roll", own=own)
        if fold(typed) not in names:
            raise Refusal(f"{actor.name} has no number or roll called {quoted(typed)}.")
        return names[fold(typed)]

    return respelled(what, names, spelling)

"""Turns the options of `/roll` into a Freeform roll, or refuses them."""

import re
from collections.abc import Callable
from contextlib import suppress

from bot import dice
from bot.dice.spelling import normalised
from bot.engines.core.actor import Actor
from bot.engines.core.outcomes import Rollable, RollOptions
from bot.engines.core.scene import Scene
from bot.engines.core.system import RollRules
from bot.engines.games.freeform.formula_rolls import FormulaRoll, OpposedRoll
from bot.engines.games.freeform.formulas import Expander, as_term, respelled, terms
from bot.engines.games.freeform.sheet import FreeformSheet
from bot.engines.rolling.plain import PlainDice
from bot.engines.sheets import effects, quoting
from bot.engines.sheets.documents import Setting
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted

_LAST_NUMBER = re.compile(r" ?([+-]) ?([0-9]{1,6})$")


class FreeformRolls(RollRules[FreeformSheet, Setting]):
    def example_roll(self, setting: Setting) -> str:
        return "what:d20 difficulty:10"

    def menu(self, sheet: FreeformSheet, setting: Setting) -> list[str]:
        return list(sheet.rolls)

    def named_dice(self, sheet: FreeformSheet, setting: Setting) -> dict[str, str]:
        expander = sheet.expander
        return {name: expander.roll(name).notation for name in sheet.rolls}

    def names_in_formula(self, what: str, sheet: FreeformSheet) -> list[str]:
        known = sheet.expander.names
        names = [term.name for term in terms(what[: dice.MAX_CHARACTERS], known)]
        if names and not any(fold(name) in known for name in names):
            with suppress(Refusal):
                dice.parse(what)
                return []  # They are words of a comment.
        return names

    def with_names(self, what: str, sheet: FreeformSheet, spelling: Callable[[str], str]) -> str:
        if len(what) > dice.MAX_CHARACTERS or not self.names_in_formula(what, sheet):
            return what
        return respelled(what, sheet.expander.names, spelling)

    def plan(
        self,
        options: RollOptions,
        actor: Actor[FreeformSheet],
        opponent: Actor[FreeformSheet] | None,
        scene: Scene[Setting],
    ) -> Rollable:
        own = _formula_roll(actor, options.what, options.modifier or 0, options.difficulty, exact=scene.called)
        if opponent is None:
            if scene.called or _is_tested(own, options):
                _require_dice(own, "what")
            return own
        _require_single(own)
        if opponent.concealed or (opponent.npc and not scene.by_gm):
            return OpposedRoll(own, _npcs_answer(opponent, own, options))
        _require_dice(own, "what")
        try:
            other = _formula_roll(opponent, options.against or own.label, exact=True)
            _require_single(other)
            _require_dice(other, "against")
        except Refusal as refusal:
            if not opponent.npc:
                raise
            # A player may be answering a call.
            raise Refusal(f"{opponent.name} cannot oppose that. {opponent.veil(str(refusal))}") from None
        return OpposedRoll(own, other)


def _is_tested(own: FormulaRoll, options: RollOptions) -> bool:
    """Whether a difficulty was given, as an option or as in `Str vs 10`. A sheet's own `Str>=10` is only shown."""
    has_target = any(roll.target for roll in own.plain.expression.rolls)
    return options.difficulty is not None or (has_target and not own.formula)


def _with_a_die(roll: FormulaRoll) -> str:
    is_entry = fold(roll.label) in roll.actor.sheet.expander.names
    return f"d20+{as_term(roll.label) if is_entry else roll.label}"


def _require_dice(roll: FormulaRoll, option: str) -> None:
    if not roll.plain.expression.has_dice:
        example = code(f"{option}:{_with_a_die(roll)}")
        raise Refusal(f"{quoted(roll.label)} has no dice to roll.", typed=f"Add the game's dice to it, like {example}.")


def _require_single(roll: FormulaRoll) -> None:
    if not roll.plain.expression.single:
        raise Refusal("An opposed roll compares two totals, so neither side can be several rolls or have a target.")


def _npcs_answer(npc: Actor[FreeformSheet], own: FormulaRoll, options: RollOptions) -> FormulaRoll:
    """What an NPC rolls against a player: its own roll of that name, or else the player's with every number as 0.

    Each refusal comes before the NPC's sheet is read, so that none tells what is on it.
    """
    if options.against is not None:
        raise Refusal("Only a GM names what an NPC rolls.", typed=f"Leave out {code('against')}.")
    if not own.formula or not own.plain.expression.has_dice:
        formula = own.label if own.plain.expression.has_dice else _with_a_die(own)
        raise Refusal(
            f"Against an NPC, a player names one of their sheet's rolls with dice, and {quoted(own.label)} is not one.",
            typed=f"Add a roll such as {code(f'Contest = {formula}')} to the sheet, "
            f"or ask a GM to call for {code(formula)}.",
            tapped="Add such a roll with “Edit” on the sheet, or ask a GM to call for this one.",
        )
    try:
        notation = own.actor.sheet.expander.with_numbers_as_zero().roll(own.label).notation
    except Refusal:
        raise Refusal(
            f"An NPC may have to answer {own.label} with its numbers as 0, and it cannot be rolled that way. "
            "Ask a GM to call for it."
        ) from None
    if name := npc.sheet.expander.names.get(fold(own.label)):
        with suppress(Refusal):
            answer = _formula_roll(npc, name, exact=True)
            if answer.plain.expression.has_dice and answer.plain.expression.single:
                return answer
    return FormulaRoll(npc, own.label, "", PlainDice.of(notation))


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


def _spelled_out(actor: Actor[FreeformSheet], what: str, *, exact: bool) -> str:
    """The formula with each name as the sheet spells it. Unless `exact`, a name's first letters are enough."""
    names = actor.sheet.expander.names

    def spelling(typed: str) -> str:
        if not exact:
            return actor.pick(typed, names.values(), "number or roll")
        if fold(typed) not in names:
            raise Refusal(f"{actor.name} has no number or roll called {quoted(typed)}.")
        return names[fold(typed)]

    return respelled(what, names, spelling)


def _formula_roll(
    actor: Actor[FreeformSheet], what: str, modifier: int = 0, difficulty: int | None = None, *, exact: bool
) -> FormulaRoll:
    if len(what) > dice.MAX_CHARACTERS:
        raise Refusal(f"{quoted(what)} is too long: a roll holds at most {dice.MAX_CHARACTERS} characters.")
    expander = actor.sheet.expander
    label, bonus = _without_bonus(_spelled_out(actor, " ".join(what.split()), exact=exact), expander)
    text, uses = expander.expanded(label)
    under = effects.terms(actor.sheet, *uses)
    if under and not dice.parse(text).takes_bonus:
        under = ()
    plain = PlainDice.of(text, modifier + bonus + effects.total(under), difficulty)
    return FormulaRoll(actor, label, actor.sheet.rolls.get(label, ""), plain, under, modifier + bonus)

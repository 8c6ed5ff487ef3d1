"""Turns the options of `/roll` into a Freeform roll, or refuses them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot import dice
from bot.dice.expression import PASSING
from bot.engines.core.actor import Actor
from bot.engines.core.outcomes import Rollable, RollOptions
from bot.engines.core.scene import Scene
from bot.engines.core.system import RollRules
from bot.engines.games.freeform.formula_rolls import FormulaRoll, OpposedRoll
from bot.engines.games.freeform.formulas import as_term, respelled, terms
from bot.engines.games.freeform.methods import ANY_TOTAL, FAILURE, SUCCESS, Band
from bot.engines.games.freeform.planning import HOW_TO_CHOOSE, by_method, formula_roll
from bot.engines.games.freeform.scope import expander_of
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.games.freeform.sheet import FreeformSheet
from bot.engines.rolling.plain import PlainDice
from bot.engines.sheets import effects
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted


class FreeformRolls(RollRules[FreeformSheet, FreeformSetting]):
    def example_roll(self, setting: FreeformSetting) -> str:
        return "what:d20 difficulty:10" if setting.method is None else ""

    def menu(self, sheet: FreeformSheet, setting: FreeformSetting) -> list[str]:
        expander = expander_of(sheet, setting)
        names = [name for name in expander.rolls if expander.usable(name)]
        if setting.method:
            names += [name for name in expander.numbers if name not in sheet.health]
        return [name for name in names if not (setting.method and expander.is_mod(name))]

    def named_dice(self, sheet: FreeformSheet, setting: FreeformSetting) -> dict[str, str]:
        expander = expander_of(sheet, setting)
        return {name: roll.notation for name in expander.rolls if (roll := expander.usable(name))}

    def names_in_formula(self, what: str, sheet: FreeformSheet, setting: FreeformSetting) -> list[str]:
        known = expander_of(sheet, setting).names
        names = [term.name for term in terms(what[: dice.MAX_CHARACTERS], known)]
        if names and not any(fold(name) in known for name in names):
            with suppress(Refusal):
                dice.parse(what)
                return []  # They are words of a comment.
        return names

    def with_names(
        self, what: str, sheet: FreeformSheet, setting: FreeformSetting, spelling: Callable[[str], str]
    ) -> str:
        if len(what) > dice.MAX_CHARACTERS or not self.names_in_formula(what, sheet, setting):
            return what
        return respelled(what, expander_of(sheet, setting).names, spelling)

    def plan(
        self,
        options: RollOptions,
        actor: Actor[FreeformSheet],
        opponent: Actor[FreeformSheet] | None,
        scene: Scene[FreeformSetting],
    ) -> Rollable:
        setting = scene.setting
        own = formula_roll(actor, setting, options.what, options.modifier or 0, options.difficulty, exact=scene.called)
        if opponent is None:
            if scene.called or _is_tested(own, options):
                _require_dice(own, setting, "what")
            return own
        own = _as_a_side(own, setting)
        if opponent.concealed or (opponent.npc and not scene.by_gm):
            _refuse_formula_against_npc(own, setting, options)
            return OpposedRoll(own, _npcs_answer(opponent, setting, own))
        _require_dice(own, setting, "what")
        try:
            other = _as_a_side(formula_roll(opponent, setting, options.against or own.label, exact=True), setting)
            _require_dice(other, setting, "against")
            if bool(own.bands) != bool(other.bands):
                raise Refusal("One side's result is a total, and the other's a success or a failure. Roll them apart.")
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


def _is_entry(roll: FormulaRoll, setting: FreeformSetting) -> bool:
    return fold(roll.label) in expander_of(roll.actor.sheet, setting).names


def _with_a_die(roll: FormulaRoll, setting: FreeformSetting) -> str:
    return f"d20+{as_term(roll.label) if _is_entry(roll, setting) else roll.label}"


def _require_dice(roll: FormulaRoll, setting: FreeformSetting, option: str) -> None:
    if roll.plain.expression.has_dice:
        return
    cause = f"{quoted(roll.label)} has no dice to roll."
    example = code(f"{option}:{_with_a_die(roll, setting)}")
    if setting.method:
        raise Refusal(cause, typed="Name one number, or a sum of numbers.")
    raise Refusal(f"{cause} {HOW_TO_CHOOSE}", typed=f"Or add the game's dice, like {example}.")


def _as_a_side(roll: FormulaRoll, setting: FreeformSetting) -> FormulaRoll:
    """The roll as one side of a contest, with bands only where results are compared and not totals."""
    expression = roll.plain.expression
    compares_results = setting.method is not None and not setting.method.adds
    if expression.single:
        return roll if compares_results else replace(roll, bands=())
    first, *others = expression.rolls
    if not (compares_results and first.target and first.times == 1) or others:
        raise Refusal("An opposed roll compares two totals, so neither side can be several rolls or have a target.")
    margin = f"({first.tree.notation()})-({first.target.notation()})"
    PlainDice.of(margin)  # A margin past the limits is refused now, before any die is drawn.
    return replace(roll, bands=(Band(SUCCESS, margin, PASSING[first.comparator]), Band(FAILURE, margin, ANY_TOTAL)))


def _refuse_formula_against_npc(own: FormulaRoll, setting: FreeformSetting, options: RollOptions) -> None:
    """Each refusal comes before the NPC's sheet is read, so that none tells what is on it."""
    if options.against is not None:
        raise Refusal("Only a GM names what an NPC rolls.", typed=f"Leave out {code('against')}.")
    has_dice = own.plain.expression.has_dice
    if has_dice and _is_entry(own, setting):
        return
    formula = own.label if has_dice else _with_a_die(own, setting)
    cause = f"Against an NPC, a player names one entry that their sheet can roll, and {quoted(own.label)} is not one."
    raise Refusal(
        cause if has_dice or setting.method else f"{cause} {HOW_TO_CHOOSE}",
        typed=f"Add a roll such as {code(f'Contest = {formula}')} to the sheet, "
        f"or ask a GM to call for {code(formula)}.",
        tapped="Add such a roll with “Edit” on the sheet, or ask a GM to call for this one.",
    )


def _npcs_answer(npc: Actor[FreeformSheet], setting: FreeformSetting, own: FormulaRoll) -> FormulaRoll:
    """What an NPC rolls against a player: its own entry of that name, or else as if its numbers were 0."""
    if setting.method:
        zero = FormulaRoll(npc, own.label, "", PlainDice.of("0"), effects.terms(npc.sheet, own.label))
        without_entry = _as_a_side(by_method(zero, setting.method), setting)
    else:
        without_entry = FormulaRoll(npc, own.label, "", _with_numbers_as_zero(own, setting))
    if name := expander_of(npc.sheet, setting).names.get(fold(own.label)):
        with suppress(Refusal):
            answer = _as_a_side(formula_roll(npc, setting, name, exact=True), setting)
            if answer.plain.expression.has_dice:
                return answer
    return without_entry


def _with_numbers_as_zero(own: FormulaRoll, setting: FreeformSetting) -> PlainDice:
    try:
        return PlainDice.of(expander_of(own.actor.sheet, setting).with_numbers_as_zero().roll(own.label).notation)
    except Refusal:
        raise Refusal(
            f"An NPC may have to answer {own.label} with its numbers as 0, and it cannot be rolled that way. "
            "Ask a GM to call for it."
        ) from None

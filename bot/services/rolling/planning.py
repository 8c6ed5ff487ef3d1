"""Turns the options of `/roll` into a roll that is ready to be made, or refuses them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar

from bot import dice
from bot.engines.core.actor import Actor, refuse_if_helpless, refuse_self
from bot.engines.core.outcomes import RollOptions
from bot.engines.rolling.plain import PlainDice
from bot.engines.sheets.names import find, fold, pick, unbracketed
from bot.refusal import Refusal
from bot.services.core.actions import Action
from bot.services.core.context import CampaignContext
from bot.services.models.documents import Character
from bot.services.models.replies import Button
from bot.services.models.world import WorldEntry
from bot.services.rolling import terms
from bot.services.rolling.resolving import PreparedRoll, Visibility
from bot.services.runtime.caller import Caller
from bot.services.world import tables, world_views
from bot.text.markup import code
from bot.text.wording import quoted, shortened

DICE = Action[str]("dice")
DICE_FOR = Action[str, str]("dice-for")

Options = TypeVar("Options", bound=RollOptions)

_LEADING_COUNT = re.compile(r"^\d+ ")
_LONGEST_ID = 95


class RollRequest(RollOptions):
    """The options of `/roll`: those that the rules see, and these."""

    opponent: str | None = None
    character: str | None = None
    note: str | None = None
    visibility: Visibility = "public"


def plan(caller: Caller, context: CampaignContext | None, request: RollRequest, macros: dict[str, str]) -> PreparedRoll:
    return prepare(caller, context, *written_out(caller, context, request, macros))


def written_out(
    caller: Caller, context: CampaignContext | None, request: RollRequest, macros: dict[str, str]
) -> tuple[Character | None, RollRequest]:
    """Who rolls, and the request with its saved rolls written out.

    `what` is exact names from the sheet, a saved roll, a table, dice, or the first letters of names: in that order.
    """
    if context is None:
        if request.character is not None:
            raise caller.no_campaign()
        character = None
    elif request.character is None:
        character = context.characters.default()
    else:
        character = context.characters.require_acting(request.character)
    if context and character:
        if on_sheet(context, character, request.what):
            return character, request
        macros = macros | context.derive(
            character, "dice", partial(context.system.rolls.named_dice, character.sheet, context.setting)
        )
    if not macros or (not find(request.what, macros) and table_named(context, character, request.what)):
        return character, request
    abilities = context.abilities(character) if context and character else {}
    what = terms.expanded(_saved_by_prefix(request.what, macros, abilities) or request.what, macros, abilities)
    return character, request if what == request.what else request.but(what=what)


def prepare(
    caller: Caller, context: CampaignContext | None, character: Character | None, request: RollRequest
) -> PreparedRoll:
    if context and (table := table_named(context, character, request.what)):
        return from_table(context, character, table, request)
    if is_plain_dice(context, character, request.what):
        default = context.characters.default() if context else None
        return plain_dice(request, character, is_default=character is default)
    if context is None:
        raise Refusal(f"{quoted(request.what)} is not dice, such as {code('2d6+1')}. {caller.no_campaign()}")
    try:
        return from_sheet(context, character or context.characters.require_acting(), request)
    except Refusal as refusal:
        first, _, rest = request.what.partition(" ")
        if rest and (table := table_named(context, character, first.rstrip(":,"))):
            example = code(f"/roll what:{table.name} note:{shortened(rest, 60)}")
            raise Refusal(f"A table is rolled by its name alone. Put the rest in a note: {example}.") from refusal
        raise


def table_named(context: CampaignContext | None, character: Character | None, what: str) -> WorldEntry | None:
    """The table or deck that `what` names exactly, unless the sheet has that name too."""
    table = tables.find(context, what) if context else None
    return table if table and not on_sheet(context, character, what) else None


def from_table(
    context: CampaignContext, character: Character | None, table: WorldEntry, request: RollRequest
) -> PreparedRoll:
    """A secret table's result goes to the GM alone, unless the roll is a hidden one, which can be revealed."""
    for option, value in (*request.numbers.items(), ("opponent", request.opponent), ("against", request.against)):
        if value is not None:
            raise Refusal(f"A table takes no {option}. Leave that option out.")
    rollable = tables.plan(context, table)
    again = Button("Again", world_views.ROLL_TABLE.id(table.id))
    if table.kind == "deck" and len(rollable.source.left()) == 1:
        again = Button("Shuffle", world_views.SHUFFLE.id(table.id))
    backstage = world_views.is_secret(context, table) and request.visibility == "public"
    return PreparedRoll(
        rollable, character, (), request.note, request.visibility, button=again, backstage=backstage, typed=table.name
    )


def _saved_by_prefix(what: str, macros: dict[str, str], abilities: Iterable[str]) -> str | None:
    """The one saved roll that `what` begins, unless it is dice or also begins a name on the sheet."""
    key = fold(what)
    begun = [name for name in macros if fold(name).startswith(key) and not dice.holds_dice(name)]
    if not key or len(begun) != 1 or dice.cannot_be_name(what):
        return None
    return None if any(name.startswith(key) for name in abilities) else begun[0]


def on_sheet(context: CampaignContext | None, character: Character | None, what: str) -> bool:
    """Whether `what` is exact names from the sheet, with or without a number after them."""
    if context is None or character is None:
        return False
    known = context.abilities(character).keys()
    if names := context.system.rolls.names_in_formula(what, character.sheet, context.setting):
        return known >= set(map(fold, names))
    return known >= _names_in(what) or known >= _names_in(terms.without_modifier(what)[0])


def is_plain_dice(context: CampaignContext | None, character: Character | None, what: str) -> bool:
    """Whether `what` is dice that take nothing from the sheet."""
    if not dice.looks_like_dice(what) or on_sheet(context, character, what):
        return False
    if context is None or character is None:
        return True
    if not dice.cannot_be_name(what):
        # `T8` is dice, unless it begins a name such as "T800 rifle".
        key = fold(terms.first_term(what))
        if key and any(name.startswith(key) for name in context.abilities(character)):
            return False
    return not context.system.rolls.names_in_formula(what, character.sheet, context.setting)


@lru_cache(maxsize=1024)
def _names_in(what: str) -> frozenset[str]:
    """Folded, and without a count such as the 2 of `Climbing + 2 Karma`."""
    return frozenset(_LEADING_COUNT.sub("", fold(part)) for part in what.split("+"))


def spelled_out(context: CampaignContext, characters: Sequence[Character], what: str) -> str:
    """`what`, with each name as these sheets spell it. An exact name on any of them wins over first letters."""
    rules = context.system.rolls
    abilities = dict[str, str]()
    for character in characters:
        abilities = context.abilities(character) | abilities

    def spelling(typed: str) -> str:
        if name := abilities.get(fold(typed)):
            return name
        key = unbracketed(fold(typed))
        begun = {name for each, name in abilities.items() if key and unbracketed(each).startswith(key)}
        if len(begun) > 1:
            # As in a roll, the names on the sheets come before those that everyone has.
            own = {name for each in characters for name in rules.menu(each.sheet, context.setting)}
            begun = begun.difference(set(common_abilities(context)) - own) or begun
            return pick(typed, sorted(begun), "ability")
        return begun.pop() if begun else typed

    def counted(part: str) -> str:
        number = None if fold(part) in abilities else _LEADING_COUNT.match(part)
        return number[0] + spelling(part[number.end() :]) if number else spelling(part)

    for character in characters:
        if rules.names_in_formula(what, character.sheet, context.setting):
            return rules.with_names(what, character.sheet, context.setting, spelling)
    return " + ".join(counted(part.strip()) for part in what.split("+"))


def plain_dice(request: RollRequest, character: Character | None, *, is_default: bool = True) -> PreparedRoll:
    """The "Again" button rolls for the default character of its presser, so it has to name any other."""
    for option, value in (*request.game_options.items(), ("opponent", request.opponent), ("against", request.against)):
        if value is not None:
            raise Refusal(f"Plain dice have no {option}. Leave that option out, or roll a name from a sheet.")
    rollable = PlainDice.of(request.what, request.modifier or 0, request.difficulty)
    text = rollable.in_full
    button_id = DICE.id if is_default or character is None else partial(DICE_FOR.id, character.id)
    # A roll too long for its button is read back from the footer.
    fits = len(button_id(text)) <= _LONGEST_ID
    again = Button("Again", button_id(text if fits else ""))
    return PreparedRoll(
        rollable,
        character,
        (),
        request.note,
        request.visibility,
        button=again,
        footer="" if fits else text,
        typed=text if fits else "",
    )


def from_sheet(
    context: CampaignContext,
    character: Character,
    request: RollRequest,
    call: str = "",
    called_opponent: Character | None = None,
) -> PreparedRoll:
    """`call` is the board of the call that the roll answers. Its opponent is the GM's choice, and needs no rights."""
    rules = context.system.rolls
    actor = character.actor
    scene = context.scene(by_gm=bool(call))
    scene.called = bool(call)
    if not rules.names_in_formula(request.what, character.sheet, context.setting):
        request = _names_and_modifier(context, character, request)
    for option in request.numbers:
        if option not in rules.options and option not in rules.own_options:
            raise Refusal(
                f"A roll in {context.system.title} has no {option}.", typed=f"Try {code(context.example_roll)}."
            )
    refuse_if_helpless(actor, scene.by_gm)
    opponent = called_opponent
    other = None
    if request.opponent is not None:
        opponent = context.characters.require(request.opponent).require_playing()
    if opponent:
        other = opponent.actor if call else as_opponent(context, opponent)
        refuse_self(actor, other)
        refuse_if_helpless(other, scene.by_gm)
        if request.difficulty is not None:
            raise Refusal("An opposed roll has no difficulty: the opponent's dice set it. Leave one of the two out.")
        if request.against is not None and other.concealed:
            request = request.but(against=_publicly(context, request.against))
    elif request.against is not None:
        raise Refusal(
            typed=f"{code('against')} is the opponent's ability, so it needs {code('opponent:')} too.",
            tapped="To say what the opponent rolls, choose an opponent too.",
        )
    rollable = rules.plan(request, actor, other, scene)
    return PreparedRoll(
        rollable, character, [opponent] if opponent else [], request.note, request.visibility, call, typed=request.what
    )


def with_modifier_apart(context: CampaignContext, character: Character, request: Options) -> Options:
    """A number after the names becomes the modifier, unless it is part of a name."""
    if not request.what[-1:].isdigit() or context.abilities(character).keys() >= _names_in(request.what):
        return request
    what, bonus = terms.without_modifier(request.what)
    return request if bonus is None else request.but(what=what, modifier=(request.modifier or 0) + bonus)


def _names_and_modifier(context: CampaignContext, character: Character, request: RollRequest) -> RollRequest:
    """The request with only names in `what`."""
    request = with_modifier_apart(context, character, request)
    if not all(parts := request.parts):
        raise Refusal(f"{quoted(request.what)} lacks a name. Write it like {code(context.example_roll)}.")
    for part in parts[1:]:
        if part.isdigit():
            names = " + ".join(each for each in parts if not each.isdigit())
            raise Refusal(f"A bonus goes after the names: {code(f'/roll what:{names} + {part}')}.")
    return request


def common_abilities(context: CampaignContext) -> list[str]:
    """The names that any sheet of the campaign has, and that therefore give nothing away about an NPC."""
    return context.system.sheets.abilities(context.system.sheets.sheet_type(), context.setting)


def _publicly(context: CampaignContext, typed: str) -> str:
    """An NPC's ability as a player names it. Whether a name is accepted must not depend on that NPC's sheet."""
    common = common_abilities(context)
    hint = "Against an NPC, a player names one that everyone has. A GM can name any."
    return " + ".join(
        pick(part.strip(), common, "ability", context.system.sheets.aliases, hint) for part in typed.split("+")
    )


def as_opponent(context: CampaignContext, character: Character) -> Actor[Any]:
    return character.actor if context.rights.reads(character) else replace(character.actor, concealed=True)

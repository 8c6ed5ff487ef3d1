"""A user's saved rolls. They are the same in every server."""

import re
from dataclasses import replace

from bot import dice
from bot.engines.sheets.names import MAX_NAME, clean_name, find, fold, pick, refuse_dice_names, with_name
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import CampaignContext, find_campaign
from bot.services.core.transaction import changing_if_any
from bot.services.models.documents import Character
from bot.services.models.replies import Button, Card, Reply, notice
from bot.services.rolling import inline, planning, rolls, terms
from bot.services.runtime.caller import Caller
from bot.store.writing.repository import SavedRollWrites
from bot.text.markup import bold, code, italic

MACROS = Action[int]("macros")
PANEL_ROLL = Action[int, str]("panel-roll")
routes = Routes()

MAX_MACROS = 100
_NAME = re.compile(rf"(\d+ )?(?=.*[^\W\d]).{{1,{MAX_NAME}}}")


async def commit(caller: Caller, writes: SavedRollWrites) -> None:
    """Save changes to a user's saved rolls. The caller must hold the user's lock."""
    try:
        await caller.runtime.database.commit(writes)
        caller.aftermath.saved = True
    finally:
        caller.runtime.forget_macros(caller.user_id)


async def save(caller: Caller, name: str, what: str) -> Reply:
    name = clean_name(name)
    context = await find_campaign(caller)
    refuse_dice_names([name])
    character = context.characters.default() if context else None
    async with caller.runtime.locks.saved_rolls(caller.user_id):
        saved = await caller.runtime.database.macros(caller.user_id)
        writes = SavedRollWrites(caller.user_id)
        earlier = find(name, saved)
        if not earlier and dice.looks_like_dice(name) and not dice.cannot_be_name(name):
            raise Refusal(f"{name} would be read as dice, so it cannot be a name. Choose another.")
        for roll in dice.split_rolls(what):
            _refuse_options(name, roll)
        written_out = terms.expanded(what, with_name(saved, name, what), within=(find(name, saved) or name,))
        if context and character and _is_formula(context, character, written_out):
            # This game mixes names with dice, as in `d20+Str`, so the caller's sheet has to tell whether it rolls.
            planning.from_sheet(context, character, planning.RollRequest(what=written_out))
        else:
            _refuse_if_never_rollable(name, written_out)
        if not earlier and len(saved) >= MAX_MACROS:
            raise Refusal(f"You can save at most {MAX_MACROS} rolls. Make room with {code('/macro delete')}.")
        writes.save(fold(name), name, what)
        await commit(caller, writes)
    replaced = f" It was {code(saved[earlier])}." if earlier else ""
    advice = f"Roll it with {code(f'/roll what:{name}')}."
    if context and character and fold(name) in context.abilities(character):
        advice = (
            f"But {character.name} has a {name} too, and a name on the sheet wins. Save it under another to use both."
        )
    return notice(name, f"Saved as {code(what)}.{replaced} {advice}", private=True)


def _is_formula(context: CampaignContext, character: Character, what: str) -> bool:
    """Whether `what` is a formula of this sheet's names. Other names may be those of another campaign's sheet."""
    names = context.system.rolls.names_in_formula(what, character.sheet, context.setting)
    return bool(names) and planning.on_sheet(context, character, what)


def _refuse_options(name: str, what: str) -> None:
    if option := inline.OPTION.search(what.partition("#")[0]):
        kept = what[: option.start()].rpartition("what:")[2].strip()
        use = code(f"/roll what:{name} {what[option.start() :].strip()}")
        raise Refusal(f"A saved roll holds no options. Save {code(kept or '8d6')} alone, and roll it like {use}.")


def _refuse_if_never_rollable(name: str, what: str) -> None:
    example = code(f"/macro save name:{name} what:8d6")
    parts = terms.without_modifier(what)[0].split("+")
    if dice.looks_like_dice(what):
        dice.parse(what)
    elif what.startswith("/"):
        raise Refusal(f"A saved roll is what you would type in {code('what:')}, not a whole command. Try {example}.")
    elif not all(_NAME.fullmatch(part.strip()) for part in parts):
        raise Refusal(f"That is neither dice nor names from a sheet joined by +. Try {example}.")
    elif any(map(dice.looks_like_dice, parts)):
        raise Refusal(f"Dice can be added to a saved roll, but not to a name from a sheet. Try {example}.")


@routes.on(MACROS)
async def show(caller: Caller, page: int) -> Reply:
    saved = await caller.runtime.macros(caller.user_id)
    lines = [f"{bold(name)}: {code(saved[name])}" for name in sorted(saved, key=fold)]
    body = "\n".join(lines) or f"None yet. Save one like {code('/macro save name:fireball what:8d6')}."
    return Reply(Card("Your saved rolls", body), private=True, pager=MACROS.pager(), page=page)


async def delete(caller: Caller, typed: str) -> Reply:
    async with caller.runtime.locks.saved_rolls(caller.user_id):
        saved = await caller.runtime.database.macros(caller.user_id)
        writes = SavedRollWrites(caller.user_id)
        name = pick(typed, saved, "saved roll")
        writes.remove(fold(name))
        await commit(caller, writes)
    return notice(name, f"Deleted. It was {code(saved[name])}.", private=True)


async def panel(caller: Caller) -> Reply:
    """Nothing is stored for it: each button names the caller and a saved roll, which is read when it is pressed."""
    saved = await caller.runtime.macros(caller.user_id)
    if not saved:
        raise Refusal(f"You have no saved rolls yet. Save one like {code('/macro save name:fireball what:8d6')}.")
    buttons = [Button(name, PANEL_ROLL.id(caller.user_id, stamp(fold(name)))) for name in sorted(saved, key=fold)]
    return Reply(Card("Saved rolls", "Each button rolls for whoever presses it.", caller.name), buttons)


@routes.on(PANEL_ROLL)
async def roll_from_panel(caller: Caller, owner: int, name_stamp: str) -> Reply:
    saved = await caller.runtime.macros(owner)
    if (name := next((each for each in saved if stamp(fold(each)) == name_stamp), None)) is None:
        raise Refusal(f"That saved roll has been deleted. {code('/macro panel')} posts your own.")

    async with await changing_if_any(caller) as context:
        character = context.characters.default() if context else None
        abilities = context.abilities(character) if context and character else {}
        what = terms.expanded(saved[name], saved, abilities, within=(name,))
        reply = await rolls.make(
            caller, context, *planning.written_out(caller, context, planning.RollRequest(what=what), {})
        )
    # The name is its owner's text, so it stays out of the presser's history.
    reply.card = replace(reply.card, body=f"{italic(name)}\n{reply.card.body}")
    return reply

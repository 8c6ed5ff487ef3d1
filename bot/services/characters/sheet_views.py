"""Showing a sheet."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bot.engines.core.character_actions import CharacterAction, Variant
from bot.engines.core.kinds import Address
from bot.engines.core.menus import Option
from bot.engines.editing import addresses
from bot.engines.sheets.layout import Section, folded
from bot.engines.sheets.names import pick
from bot.refusal import Refusal
from bot.services.characters import portraits
from bot.services.characters.advancing import ADVANCE_PAGE
from bot.services.core import actions
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.models.documents import Character
from bot.services.models.replies import Button, Card, Control, Menu, Reply, Style
from bot.services.rolling.rolls import ROLL
from bot.services.runtime.caller import Caller
from bot.services.world import world_views
from bot.text.markup import code
from bot.text.wording import listing

GRANT_SHEET = Action[str, str]("admit")
SHEET = Action[str, int]("sheet")
UNFOLD = Action[str]("unfold")
EDIT = Action[str]("edit")
ASK_ABILITY = Action[str, int]("ask-ability")
SHEET_BUTTON = Action[str, str]("move")
GIVE = Action[str]("give")
routes = Routes()


async def show(caller: Caller, name: str | None, entry: str | None, *, private: bool) -> Reply:
    context = await require_campaign(caller)
    character = context.characters.require_readable(name)
    if entry is None:
        return sheet_reply(context, character, private=private)
    reply = _entry_reply(context, character, entry)
    reply.private |= private
    return reply


async def show_of_player(caller: Caller, user_id: int) -> Reply:
    context = await require_campaign(caller)
    own = context.characters.own(user_id)
    character = context.characters.default(user_id) or next(iter(own), None)
    if character is None:
        raise Refusal(
            f"That member has no character in play in {context.campaign.name}. See {code('/character list')}."
        )
    reply = sheet_reply(context, character, private=True)
    if others := [each.name for each in own if each is not character]:
        reply.caption = f"They also play {listing(others, most=5)}."
    return reply


@routes.on(SHEET)
async def turn_page(caller: Caller, character_id: str, page: int) -> Reply:
    context = await require_campaign(caller)
    return replace(sheet_reply(context, context.characters.require_readable(key=character_id)), page=page)


def sheet_reply(context: CampaignContext, character: Character, *, private: bool = False) -> Reply:
    def work() -> tuple[list[tuple[str, str]], list[str], list[str], list[Option]]:
        sections = context.sections(character.actor)
        rollable = [Option(name, name) for name in context.system.rolls.menu(character.sheet, context.setting)]
        return (
            fields_of(sections),
            [each.title for each in _foldable(sections)],
            context.system.sheets.lacks(character.actor),
            rollable,
        )

    fields, folded_titles, lacks, rollable = context.derive(character, f"sheet of an NPC: {character.npc}", work)
    lines = [_keeper(context, character)]
    if lacks:
        lines.append(f"A draft, which still needs {listing(lacks)}. Add that with “Edit”.")
    card = Card(
        character.name,
        "\n".join(lines),
        fields=list(fields),
        footer=f"{context.campaign.name} · {context.system.title}",
    )
    controls: list[Control] = []
    if waits := context.campaign.awaits_grant(character):
        card.body += " Made during this session: it can be edited now, and rolled once a GM presses “Grant”."
        if context.rights.is_gm or not private:
            controls.append(grant_button(context, character))
    if plays := not (waits or character.retired):
        controls += _play_buttons(context, character)
    if not character.retired:
        controls.append(Button("Edit", EDIT.id(character.id)))
    if plays and _has_things(character):
        controls.append(Button("Give", GIVE.id(character.id)))
    if character.npc and (entry := world_views.entry_of(context, character.name)):
        controls.append(Button("In the world", world_views.WORLD.id(entry.id, True, 0)))
    if folded_titles:
        controls.append(Button(f"All {listing(folded_titles).lower()}", UNFOLD.id(character.id)))
    if plays and rollable and not character.sheet.helpless:
        controls.append(Menu("Roll…", ROLL.id(character.id), rollable))
    thumbnail = portraits.of(context, character)
    return Reply(card, controls, private=private or character.npc, thumbnail=thumbnail, pager=SHEET.pager(character.id))


def _has_things(character: Character) -> bool:
    """A counter with a maximum, such as hit points, is no reason to offer "Give"."""
    sheet = character.sheet
    has_counter = any(amount > 0 and name not in sheet.counter_limits for name, amount in sheet.counters.items())
    return has_counter or any(count != 0 for count in sheet.gear.values())


def fields_of(sections: Sequence[Section]) -> list[tuple[str, str]]:
    return [(each.title, each.text) for each in folded(sections)]


def _foldable(sections: Iterable[Section]) -> list[Section]:
    return [section for section in sections if any(item.foldable for item in section.items)]


@routes.on(UNFOLD)
async def unfold(caller: Caller, character_id: str) -> Reply:
    """Show in full, to whoever asks, the sections that the sheet shortens."""
    context = await require_campaign(caller)
    character = context.characters.require_readable(key=character_id)
    sections = _foldable(context.sections(character.actor))
    body = "" if sections else f"{code('/sheet')} leaves nothing out now."
    return Reply(Card(character.name, body, fields=[(each.title, each.text) for each in sections]), private=True)


class SheetButton(NamedTuple):
    action: CharacterAction[Any, Any]
    variants: Sequence[Variant]


def sheet_buttons(context: CampaignContext, character: Character) -> dict[str, SheetButton]:
    """The actions that a character can take now, by the label of each one's button."""

    def work() -> dict[str, SheetButton]:
        buttons: dict[str, SheetButton] = {}
        for action in context.system.actions:
            variants = action.offered(character.actor, context.setting)
            if not action.variant_label:
                buttons |= {f"{action.label} {each.name}".strip(): SheetButton(action, [each]) for each in variants}
            elif variants:
                buttons[action.label] = SheetButton(action, variants)
        return buttons

    return context.derive(character, f"buttons of an NPC: {character.npc}", work)


def _play_buttons(context: CampaignContext, character: Character) -> list[Button]:
    """What the character can use now. A sheet may be public, so that never depends on another NPC."""

    def has_use(action: CharacterAction[Any, Any]) -> bool:
        others = (each for each in context.state.characters.values() if not each.npc and not each.retired)
        return action.suits is None or any(action.suits(each.sheet) for each in (character, *others))

    def can_buy() -> bool:
        return bool(context.system.advancement.purchases(character.actor, context.scene()))

    buttons = [] if character.sheet.helpless else [Button("Roll", ASK_ABILITY.id(character.id, 0), Style.MAIN)]
    buttons += [
        Button(label, SHEET_BUTTON.id(character.id, label))
        for label, button in sheet_buttons(context, character).items()
        if has_use(button.action)
    ]
    if context.system.advancement.balance(character.sheet) and context.derive(
        character, f"can buy: {context.campaign.in_session, context.rights.is_gm}", can_buy
    ):
        buttons.append(Button("Advance", ADVANCE_PAGE.id(character.id, 0)))
    return buttons


def stamp_of(context: CampaignContext, character: Character) -> str:
    return actions.stamp(context.system.sheets.kinds.guarded(character.sheet))


def grant_button(context: CampaignContext, character: Character) -> Button:
    return Button("Grant", GRANT_SHEET.id(character.id, stamp_of(context, character)), Style.YES)


def _outdated(before: CampaignContext, after: CampaignContext) -> list[str]:
    """The posts of sheets that waited for "Grant", and have changed or wait no more."""
    return [
        f"new-sheet:{key}"
        for key, each in before.state.characters.items()
        if each.waits_in and before.campaign.awaits_grant(each)
        if after.state.characters.get(key) is not each or not after.campaign.in_session
    ]


@routes.board("new-sheet", _outdated)
async def _new_sheet(context: CampaignContext, character_id: str) -> Reply:
    character = context.state.characters.get(character_id)
    reply = (
        sheet_reply(context, character) if character else Reply(Card("New character", "The sheet has been deleted."))
    )
    reply.final = not (character and context.campaign.awaits_grant(character))
    reply.repost = False
    return reply


@routes.after_change
async def _ask_for_grant(reply: Reply, before: CampaignContext, after: CampaignContext) -> Reply:
    """Post a sheet that has begun to wait for "Grant" because it was edited."""
    old = before.state.characters
    if old is after.state.characters:
        return reply
    waiting = (each for each in after.state.characters.values() if each.waits_in and each.id in old)
    posts = [
        replace(sheet_reply(after, each), board=f"new-sheet:{each.id}", mention=after.campaign.gms)
        for each in waiting
        if after.campaign.awaits_grant(each) and not before.campaign.awaits_grant(old[each.id])
    ]
    return replace(reply, then=[*reply.then, *posts]) if posts else reply


def _keeper(context: CampaignContext, character: Character) -> str:
    if character.npc:
        keeper = "An NPC, known to the players" if character.revealed else "An NPC, hidden from the players"
    else:
        keeper = f"Played by {context.state.name_of(character.owner)}" if character.owner else "Played by nobody"
    if not character.retired:
        return f"{keeper}."
    return f"{keeper}, and retired{context.system.sheets.retirement(character.sheet, context.setting)}."


def entries_of(context: CampaignContext, character: Character) -> dict[str, Address]:
    """What `/sheet entry:` can show, by name."""
    return context.derive(
        character, "entries", lambda: addresses.readable(context.system.sheets, context.view(character))
    )


def _entry_reply(context: CampaignContext, character: Character, typed: str) -> Reply:
    view = context.view(character)
    entries = entries_of(context, character)
    kind, name = entries[pick(typed, entries, f"entry on {character.name}'s sheet", context.system.sheets.aliases)]
    item = kind.item(view, name)
    assert item
    card = Card(character.name, fields=[(kind.title(view, name), f"{item.line}\n{item.detail}".strip())])
    return Reply(card, private=character.npc)

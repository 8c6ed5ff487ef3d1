"""Using, listing, revealing, hiding, renaming, giving, retiring and deleting characters."""

from bot.engines.core.actor import Approval
from bot.engines.sheets.names import clean_name
from bot.refusal import Refusal
from bot.services.characters import portraits, sheet_changes
from bot.services.characters.creation import new_character_button, refuse_taken
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.lookup import by_name
from bot.services.core.previews import return_to_play
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.payloads import DeleteRequest, ReturnRequest
from bot.services.models.records import Kind
from bot.services.models.replies import Button, Card, Reply, Style, notice
from bot.services.rolling.resolving import reveal_npcs
from bot.services.runtime.caller import Caller, Person
from bot.store.journal import Audience
from bot.text.markup import bold, code

CHARACTERS = Action[int]("characters")
DELETE_CHARACTER = Action[str]("delete-character")
routes = Routes()


def _record_change(context: CampaignTransaction, character: Character, what: str, body: str) -> Reply:
    return context.record_and_reply(
        Card(character.name, body, f"{what} by {context.caller.name}"), secret=character.npc
    )


async def use(caller: Caller, name: str) -> Reply:
    async with changing(caller) as context:
        character = context.characters.require_acting(name)
        if character.owner != caller.user_id:
            raise Refusal(f"{character.name} is not your own. As a GM, name them in {code('character:')}.")
        context.save_campaign(context.campaign.with_active(caller.user_id, character))
        card = Card(character.name, "Your commands in this campaign now mean this character.", "In use")
        context.record(card, Kind.NOTE, Audience.PRIVATE, [character])
        return Reply(card, private=True)


@routes.on(CHARACTERS)
async def roster(caller: Caller, page: int) -> Reply:
    context = await require_campaign(caller)
    known = by_name(context.characters.known())
    card = Card("Characters", heading=context.campaign.name)
    card.add("Players", (_line(context, each) for each in known if not each.npc and not each.retired))
    card.add("NPCs", (_line(context, each) for each in known if each.npc and not each.retired))
    card.add("Retired", (_line(context, each) for each in known if each.retired))
    card.body = f"{code('/sheet')} shows one." if known else "There are none yet."
    return Reply(card, [new_character_button()], private=True, pager=CHARACTERS.pager(), page=page)


def _line(context: CampaignContext, character: Character) -> str:
    if character.npc:
        return character.name if character.revealed else f"{character.name} · hidden from players"
    keeper = context.state.name_of(character.owner) if character.owner else "nobody's"
    in_use = character.owner == context.caller.user_id and character is context.characters.default()
    return f"{bold(character.name)} · {keeper}{' · in use' if in_use else ''}"


async def reveal(caller: Caller, name: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("reveal an NPC")
        character = context.characters.require(name)
        if character.is_public:
            raise Refusal(f"The players know of {character.name} already.")
        reveal_npcs(context, [character])
        body = f"Players can now name this NPC, as in {code(f'opponent:{character.name}')}. The sheet stays private."
        reply = context.record_and_reply(Card(character.name, body, "Enters the story"))
        reply.image = portraits.of(context, character)
        return reply


async def hide(caller: Caller, name: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("hide an NPC")
        character = context.characters.require_readable(name)
        if not character.npc:
            raise Refusal(f"{character.name} is a player character, and only an NPC can be hidden.")
        if not character.revealed:
            raise Refusal(f"{character.name} is hidden already.")
        context.save(character.but(revealed=False))
        if context.campaign.turns:
            context.save_campaign(context.campaign.without_turns_of({character.id}))
        body = (
            "Players can no longer list or name this NPC. What was posted stays. It leaves any turn order, "
            "sits out a fight until it is revealed again, and ends any call that it opposes."
        )
        return _record_change(context, character, "Hidden", body)


async def rename(caller: Caller, name: str | None, new_name: str) -> Reply:
    new_name = clean_name(new_name)
    async with changing(caller) as context:
        character = context.characters.require_controlled(name)
        refuse_taken(context, new_name, character)
        return _record_change(
            context, context.save(character.but(name=new_name)), "Renamed", f"Formerly {character.name}."
        )


async def give(caller: Caller, name: str | None, person: Person) -> Reply:
    async with changing(caller) as context:
        character = context.rights.require_readable(context.characters.require_controlled(name))
        if character.owner == person.id:
            raise Refusal(f"{character.name} belongs to {person.name} already.")
        context.remember_member(person)
        reveal_npcs(context, [character])
        given = context.state.characters[character.id].but(owner=person.id, npc=False)
        context.system.sheets.verify(given.actor, context.setting)
        reply = _record_change(context, context.save(given), "Given", f"Now played by {person.name}.")
        reply.mention = [person.id]
        return reply


async def retire(caller: Caller, name: str | None, *, back: bool) -> Reply:
    async with changing(caller) as context:
        character = context.characters.require_controlled(name)
        if back and not character.retired:
            raise Refusal(f"{character.name} is not retired.")
        if not back and character.retired:
            raise Refusal(f"{character.name} is retired already.")
        if back and context.rights.must_ask(character, Approval.ALWAYS):
            await prompts.refuse_if_asked(context, character, ReturnRequest())
            text = "\n".join(["Come back from retirement", *return_to_play(context, character).lines])
            return prompts.request(context, character, ReturnRequest(), text, "the character has retired")
        if back:
            return bring_back(context, character)
        if context.campaign.in_session and not context.system.retires_in_session:
            context.rights.require_gm(f"retire a character during a session of {context.system.title}")
        if _is_fighting(context, character) and context.rights.must_ask(character, Approval.ALWAYS):
            raise Refusal(f"{character.name} is in a fight. Press “Flee” first, or ask a GM to retire them.")
        context.save(character.but(retired=True))
        return _record_change(context, character, "Retired", "The sheet can still be read, but not rolled.")


def _is_fighting(context: CampaignContext, character: Character) -> bool:
    key = context.campaign.fight_of(character.id)
    return key is not None and not (context.campaign.fights[key].fighters[character.id].left or character.sheet.fallen)


def bring_back(context: CampaignTransaction, character: Character) -> Reply:
    if not character.retired:
        raise Refusal(f"{character.name} is in play again already.")
    change = return_to_play(context, character)
    context.save(character.but(retired=False, sheet=change.sheet))
    return _record_change(context, character, "Brought back", "\n".join(["In play again.", *change.lines]))


async def ask_to_delete(caller: Caller, name: str) -> Reply:
    context = await require_campaign(caller)
    character = context.characters.require_controlled(name)
    return notice(
        f"Delete {character.name}?",
        f"{code('/undo')} can bring the sheet back. To keep it readable instead, use {code('/character retire')}.",
        private=True,
        controls=[Button("Delete", DELETE_CHARACTER.id(character.id), Style.DANGER)],
    )


@routes.on(DELETE_CHARACTER)
async def delete(caller: Caller, character_id: str) -> Reply:
    async with changing(caller) as context:
        character = context.characters.require_controlled(key=character_id)
        if context.campaign.in_play(character) and context.rights.must_ask(character, Approval.IN_SESSION):
            await prompts.refuse_if_asked(context, character, DeleteRequest())
            reason = sheet_changes.REASONS[Approval.IN_SESSION]
            reply = prompts.request(context, character, DeleteRequest(), "Delete the sheet", reason)
        else:
            reply = remove(context, character)
        reply.spent = character_id
        return reply


def remove(context: CampaignTransaction, character: Character) -> Reply:
    context.delete(character)
    return _record_change(context, character, "Deleted", f"{code('/undo')} brings the sheet back.")

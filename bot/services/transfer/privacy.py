"""What is stored about one user: taking it out, and erasing it."""

import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic_core import to_json

from bot.refusal import Refusal
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import changing
from bot.services.journal import history
from bot.services.models.records import Prompt, PromptKind, Record
from bot.services.models.replies import Button, Card, Reply, Style, notice
from bot.services.rolling import macros
from bot.services.runtime.aftermath import Aftermath
from bot.services.runtime.caller import NOBODY, Caller
from bot.services.transfer import erasure, exports
from bot.services.transfer.archives import UNSAVED
from bot.services.transfer.export_files import ExportFiles, in_parts
from bot.services.world import world_views
from bot.store.journal import JournalRow, Search
from bot.store.writing.repository import SavedRollWrites
from bot.text.markup import SPOILER, code
from bot.text.wording import count

ERASE = Action[int]("erase")
routes = Routes()


async def export(caller: Caller) -> Reply:
    runtime = caller.runtime
    me = caller.user_id
    found = 0
    async with runtime.locks.files(me):
        out = ExportFiles(caller, "my-data.json")
        head = {"hearthroll": "privacy", "format": 1, "user": str(me), "saved_rolls": await runtime.macros(me)}
        await out.write(_left_open(head) + b',\n"campaigns": [\n')
        for campaign_id in await runtime.database.campaigns_of(me):
            if state := await runtime.read(campaign_id):
                await out.write(b",\n" if found else b"")
                await _write_campaign(out, CampaignContext(caller, state))
                found += 1
        await out.write(b"\n]\n}\n")
        files = out.finish()
    body = f"This is what is stored about you, in {count(found, 'campaign')}, less other people's secrets."
    if out.is_cut:
        body += " Not all of it fits in Discord's files: ask the host for the rest."
    return in_parts(Card("Your data", body), files)


def _left_open(values: dict[str, Any]) -> bytes:
    """A JSON object without its closing brace."""
    return to_json(values, indent=2)[:-2]


async def _write_campaign(out: ExportFiles, context: CampaignContext) -> None:
    me = context.caller.user_id
    database = context.database
    head = {
        "name": context.campaign.name,
        "server": str(context.state.guild_id),
        "your_name": context.state.members.get(me),
    }
    await out.write(_left_open(head | {"gm": context.rights.is_named_gm}))
    pace = database.pace()
    asked = (PromptKind.REQUEST, PromptKind.HARM)
    characters = pace.each(context.state.characters.values())
    world = pace.each(world_views.known(context).values())
    own_rows = context.whole_journal(Search(0, user_id=me))
    lists: dict[str, AsyncIterator[object]] = {
        "world": (each.json_values() async for each in world if me in (each.author, each.editor)),
        "requests": (
            {"at": each.at, "text": each.text}
            async for each in prompts.every(context)
            if each.by == me and each.kind in asked
        ),
        "drafts": (each.data async for each in prompts.every(context) if _is_own_draft(context, each)),
        "history": (
            _told(row, card) async for row in own_rows if (card := history.card_of(context, row, Record.of(row)))
        ),
    }
    await out.write(b',\n"characters": ')
    await out.write_list(await exports.archive_of(context, each) async for each in characters if each.owner == me)
    for name, items in lists.items():
        await out.write(f',\n"{name}": '.encode())
        await out.write_list(to_json(item, indent=2) async for item in items)
    await out.write(b"\n}")


def _is_own_draft(context: CampaignContext, prompt: Prompt) -> bool:
    """A draft holds some of its character's values, which a former GM may no longer read."""
    character = context.state.characters.get(prompt.character or "")
    readable = context.rights.reads(character) if character else prompt.character is None
    return prompt.kind in UNSAVED and prompt.by == context.caller.user_id and readable


def _told(row: JournalRow, card: Card) -> dict[str, Any]:
    text = replace(card, body=card.body.replace(SPOILER, "||")).summary(sys.maxsize)
    return {"at": row.at, "what": card.heading, "result": card.title, "text": text}


async def ask_to_erase(caller: Caller) -> Reply:
    return notice(
        "Delete all your data?",
        "This erases your characters, portraits, saved rolls and history in every server, and takes your name off "
        "all that is shared. Campaigns that you run stay, without you as a GM. It cannot be undone.",
        f"To keep a copy, run {code('/privacy export')} first.",
        private=True,
        controls=[Button("Delete", ERASE.id(caller.user_id), Style.DANGER)],
    )


@routes.on(ERASE)
async def erase(caller: Caller, user_id: int) -> Reply:
    runtime = caller.runtime
    me = caller.user_id
    if user_id != me:
        raise Refusal(f"That button is someone else's. For your own data, run {code('/privacy delete')}.")
    nobody = replace(caller, user_id=NOBODY, interaction_id=NOBODY, aftermath=Aftermath())
    for campaign_id in await runtime.database.campaigns_of(me):
        # The only refusal is that the campaign has just been deleted.
        with suppress(Refusal):
            async with changing(nobody, campaign_id=campaign_id) as context:
                await erasure.erase_member(context, me)
    async with runtime.locks.saved_rolls(me):
        writes = SavedRollWrites(me)
        writes.remove_all()
        await macros.commit(caller, writes)
    body = (
        "Your characters, saved rolls and history are gone. Messages already posted in Discord are Discord's to delete."
    )
    if not await runtime.database.scrub():
        body += " A backup was running, so a trace may be left in the database's log: repeat this in a few minutes."
    return Reply(Card("Erased", body), private=True, replaces=True)

"""What is stored about one user: taking it out, and erasing it."""

import asyncio
import sys
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic_core import to_json

from bot.markup import code
from bot.refusal import Refusal
from bot.services import exports, macros, prompts, turns, world_views
from bot.services.actions import action, token
from bot.services.caller import NOBODY, Caller
from bot.services.play import Play, changing
from bot.services.records import Kind, PromptKind, Record
from bot.services.replies import Button, Card, File, Reply, Style, notice
from bot.services.view import View
from bot.store import tables
from bot.store.journal import Line, Reader, Search
from bot.store.tables import Audience
from bot.store.writes import Writes
from bot.wording import count

_ERASED = Card("Erased", heading="At a member's request")


async def export(caller: Caller) -> Reply:
    hearth = caller.hearth
    states = [await hearth.read(key) for key in await hearth.database.campaigns_of(caller.user_id)]
    campaigns = [await _in_campaign(View(caller, state)) for state in states if state]
    saved = await hearth.macros(caller.user_id)
    whole = {
        "hearthroll": "privacy",
        "format": 1,
        "user": str(caller.user_id),
        "saved_rolls": saved,
        "campaigns": campaigns,
    }
    file = File("my-data.json", await asyncio.to_thread(to_json, whole, indent=2))
    body = f"This is what is stored about you, in {count(len(campaigns), 'campaign')}, less other people's secrets."
    return exports.in_parts(Card("Your data", body), await exports.packed(file, caller.file_limit))


async def _in_campaign(view: View) -> dict[str, Any]:
    me, database = view.caller.user_id, view.caller.hearth.database
    own_rows = database.whole_journal(view.state.id, view.reader, Search(0, user_id=me))
    waiting = await prompts.latest(view, PromptKind.REQUEST, PromptKind.HARM, limit=None)
    return {
        "name": view.campaign.name,
        "server": str(view.state.guild_id),
        "your_name": view.members.get(me),
        "gm": view.named_gm,
        "characters": [exports.archive_of(view, each) for each in view.characters.values() if each.owner == me],
        "world": [each.json_values() for each in world_views.known(view).values() if each.author == me],
        "requests": [{"at": prompt.at, "text": prompt.text} for prompt in waiting if prompt.by == me],
        "history": [_told(view, line) async for line in own_rows],
    }


def _told(view: View, line: Line) -> dict[str, Any]:
    card = Record.model_validate_json(line.data).card.as_seen(by_gm=view.sees_secret(line.shared))
    return {"at": line.at, "what": card.heading, "result": card.title, "text": card.gist(sys.maxsize)}


async def ask_to_erase(caller: Caller) -> Reply:
    return notice(
        "Delete all your data?",
        "This erases your characters, saved rolls and history in every server, and takes your name off all that "
        "is shared. Campaigns that you run stay, without you as a GM. It cannot be undone.",
        f"To keep a copy, run {code('/privacy export')} first.",
        private=True,
        controls=[Button("Delete", token("erase", caller.user_id), Style.DANGER)],
    )


@action("erase")
async def erase(caller: Caller, user_id: str) -> Reply:
    hearth, me = caller.hearth, caller.user_id
    if int(user_id) != me:
        raise Refusal(f"That button is someone else's. For your own data, run {code('/privacy delete')}.")
    nobody = replace(caller, user_id=NOBODY, interaction_id=NOBODY, stale_boards=[])
    for campaign_id in await hearth.database.campaigns_of(me):
        # The only refusal is that the campaign has just been deleted.
        with suppress(Refusal):
            async with changing(nobody, campaign_id=campaign_id) as play:
                await _erase_from(play, me)
    async with hearth.lock(("user", me)):
        writes = Writes()
        writes.delete(tables.macros, user_id=me)
        await macros.commit(caller, writes)
    body = (
        "Your characters, saved rolls and history are gone. Messages already posted in Discord are Discord's to delete."
    )
    if not await hearth.database.scrub():
        body += " A backup was running, so a trace may be left in the database's log: repeat this in a few minutes."
    return Reply(Card("Erased", body), private=True, replaces=True)


async def _erase_from(play: Play, me: int) -> None:
    theirs = {each.id for each in play.characters.values() if each.owner == me}
    theirs |= await _blank_rows(play, me, theirs)
    for prompt in await prompts.latest(play, *PromptKind, limit=None):
        if prompt.by == me or prompt.character in theirs:
            play.close(prompt)
    for key in theirs & play.characters.keys():
        play.remove(play.characters[key])
        play.state.derived.clear()
    for entry in [each for each in play.lore.values() if each.author == me]:
        play.put_lore(entry.but(author=None))
    campaign = play.campaign
    play.amend(
        gms=[gm for gm in campaign.gms if gm != me],
        active={user_id: key for user_id, key in campaign.active.items() if user_id != me},
        turn=campaign.turn and turns.without_characters(campaign.turn, theirs),
    )
    play.members = {user_id: name for user_id, name in play.members.items() if user_id != me}
    play.subjects.clear()
    play.record(_ERASED, Kind.NOTE, Audience.GMS, deltas=())


async def _blank_rows(play: Play, me: int, living: set[str]) -> set[str]:
    """Empty each row that is by the user, names them, or concerns a sheet of theirs. Returns those sheets."""
    theirs, mark = set(living), str(me)
    # Newest first, so the row that deleted a character comes before the rest of that character's rows.
    async for line in play.caller.hearth.database.whole_journal(play.state.id, Reader(named_gm=True)):
        if line.user_id != me and mark not in line.data and not any(key in line.data for key in theirs):
            continue
        record = Record.model_validate_json(line.data)
        for shelf, key, path, before, after in record.deltas:
            owners = [each.get("owner") for each in (before, after) if isinstance(each, dict)]
            if shelf == "characters" and not path and key not in play.characters and mark in owners:
                theirs.add(key)
        others = tuple(tally for tally in record.tallies if tally.character not in theirs)
        blank = Record(card=_ERASED, tallies=others).model_dump_json(exclude_defaults=True)
        play.amend_row(line.seq, user_id=None if line.user_id == me else line.user_id, undoable=False, data=blank)
    return theirs

"""Bringing an exported campaign back, as a new campaign in this channel.

It is written in slices, marked as out of use, and one last commit puts it in use. What a failure leaves is erased at
once, and what a crash leaves is erased after the next start.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from bot.engines.sheets.names import clean_name, fold
from bot.refusal import Refusal
from bot.services.campaigns import campaigns
from bot.services.characters import portraits
from bot.services.core.transaction import CampaignTransaction
from bot.services.fights import board
from bot.services.models.documents import MAX_GMS, Campaign, Character
from bot.services.models.fight import Fight
from bot.services.models.records import Kind, Prompt, PromptKind
from bot.services.models.replies import Card, Reply
from bot.services.models.world import WorldEntry
from bot.services.rolling.calls.call_state import Call
from bot.services.runtime import quota
from bot.services.runtime.cache import CampaignState
from bot.services.runtime.caller import Caller, made_up_interaction_id
from bot.services.runtime.uploads import Upload
from bot.services.transfer.archives import CampaignArchive
from bot.services.transfer.campaign_archive import Archive, ArchivedCharacter, Row
from bot.store import packing
from bot.store.journal import JournalRow
from bot.store.writing.repository import DocumentTable
from bot.store.writing.slices import Slices
from bot.store.writing.writer import Conflict, NotSaved
from bot.text.markup import code
from bot.text.wording import count

MOST_USERS_CHECKED = 200
_MINUTES = 14
"""Discord takes an answer for 15."""
_DISCARD_AFTER_SECONDS = 20 * 60


class Members:
    """Which of an export's users are kept. Anyone can edit an export, so Discord is asked about each."""

    def __init__(self, caller: Caller, head: CampaignArchive) -> None:
        self._caller = caller
        self._names = head.members
        self.at_home = head.server == caller.server()
        self._answers = {caller.user_id: True}

    async def kept(self, user_id: int | None) -> int | None:
        if user_id is None or not self.at_home:
            return None
        if user_id not in self._answers and len(self._answers) <= MOST_USERS_CHECKED:
            self._answers[user_id] = await self._caller.runtime.is_member(self._caller.server(), user_id)
        return user_id if self._answers.get(user_id) else None

    def names(self) -> dict[int, str]:
        return {user_id: self._names.get(user_id, "") for user_id, is_member in self._answers.items() if is_member}


class Staging:
    """The rows of the campaign that is being imported."""

    def __init__(self, caller: Caller, members: Members) -> None:
        self._caller = caller
        self._members = members
        self._prompted: set[int] = set()
        self.id = campaigns.new_campaign_id()
        self._slices = Slices(caller.runtime.database.commit, self.id)
        self.size = 0
        self.last_seq = 0
        self.characters = 0
        self.unowned = 0

    @asynccontextmanager
    async def erased_on_failure(self) -> AsyncIterator[None]:
        try:
            yield
        except BaseException:
            # If the database fails this too, the next start erases it.
            with suppress(NotSaved):
                await self._caller.runtime.database.purge(self.id)
            raise

    async def write(self, archive: Archive, campaign: Campaign) -> None:
        runtime = self._caller.runtime
        server = self._caller.server()
        room = await quota.room(runtime, server)
        discard_at = int(time.time()) + _DISCARD_AFTER_SECONDS
        self._slices.writes.insert_unused_campaign(server, discard_at)
        async for item in archive.contents(campaign):
            writes = self._slices.writes
            size = -writes.growth
            if isinstance(item, Row):
                await self._row(item)
            elif isinstance(item, Prompt):
                await self._prompt(item)
            elif isinstance(item, ArchivedCharacter):
                size += await self._document(await self._with_portrait(*item))
            else:
                size += await self._document(item)
            size += writes.growth
            self.size += size
            if self.size > room:
                raise await quota.refusal(runtime, server)
            await self._slices.added(size)
        await self._slices.flush()

    async def _with_portrait(self, character: Character, portrait: object) -> Character:
        if portrait is None:
            return character
        content = await portraits.from_base64(self._caller, portrait, character.name)
        self._slices.writes.insert_portrait(character.id, content)
        return character.but(portrait=len(content))

    async def _document(self, document: Character | WorldEntry) -> int:
        if isinstance(document, Character):
            owner = None if document.npc else await self._members.kept(document.owner)
            self.characters += 1
            if document.owner and not owner:
                self.unowned += 1
            document = document.but(owner=owner)
        else:
            document = document.but(
                author=await self._members.kept(document.author), editor=await self._members.kept(document.editor)
            )
        table: DocumentTable = "characters" if isinstance(document, Character) else "lore"
        data = document.json_text()
        self._slices.writes.insert_document(table, document.id, fold(document.name), data)
        return len(data.encode())

    async def _prompt(self, prompt: Prompt) -> None:
        if prompt.kind is PromptKind.CALL:
            prompt = prompt.with_payload(prompt.payload(Call).but(channel=None))
        data = prompt.but(by=await self._members.kept(prompt.by) or self._caller.user_id).model_dump_json()
        self._slices.writes.insert_prompt(prompt.key, prompt.kind.value, prompt.seq, data)
        self._prompted.add(prompt.seq)
        self.last_seq = max(self.last_seq, prompt.seq)

    async def _row(self, row: Row) -> None:
        old = row.archived
        # A button that views a revealed roll finds it by this.
        interaction_id = made_up_interaction_id() if old.seq in self._prompted else None
        user_id = await self._members.kept(old.user)
        kind = old.kind.value
        audience = old.audience.value
        new = JournalRow(old.seq, interaction_id, old.at, user_id, kind, audience, old.shared, False, old.undone, "")
        self._slices.writes.insert_row(new, await packing.pack_in_background(row.data), row.subjects, None)
        self.last_seq = max(self.last_seq, old.seq)


async def import_file(caller: Caller, parts: Sequence[Upload], name: str | None) -> Reply:
    try:
        async with asyncio.timeout(_MINUTES * 60) as deadline, caller.runtime.locks.files(caller.server()):
            staging, campaign, members = await _stage(caller, Archive(parts, caller.runtime.database.pace()), name)
    except TimeoutError:
        if not deadline.expired():
            raise
        raise Refusal(f"The import took over {_MINUTES} minutes, and was stopped. Nothing of it was kept.") from None
    async with staging.erased_on_failure():
        reply = await _put_in_use(caller, campaign, staging, members)
    quota.recount(caller.runtime, caller.server())
    return reply


async def _stage(caller: Caller, archive: Archive, name: str | None) -> tuple[Staging, Campaign, Members]:
    await campaigns.refuse_if_bound(caller)
    await campaigns.refuse_if_too_many(caller)
    head, old = await archive.head()
    name = clean_name(name or old.name)
    await campaigns.refuse_taken_name(caller, name)
    members = Members(caller, head)
    gms = [gm for gm in old.gms if await members.kept(gm)]
    gms = gms if caller.user_id in gms else [caller.user_id, *gms][:MAX_GMS]
    staging = Staging(caller, members)
    async with staging.erased_on_failure():
        try:
            await staging.write(archive, old)
        except Conflict:
            raise Refusal("That export holds a journal row or an open request twice. Export it again.") from None
        active = {user_id: key for user_id, key in old.active.items() if await members.kept(user_id)}
        old = old.with_turn_moved_to(caller.channel_id)
        return (
            staging,
            old.but(
                name=name,
                gms=gms,
                creator=caller.user_id,
                active=active,
                fights=_rehoused(old.fights, caller.channel_id),
            ),
            members,
        )


def _rehoused(fights: dict[str, Fight], channel_id: int) -> dict[str, Fight]:
    """The latest fight goes on in this channel. The others wait for a GM to move them to one."""
    latest = next(reversed(fights), None)
    return {key: fight.but(channel=channel_id if key == latest else None) for key, fight in fights.items()}


async def _put_in_use(caller: Caller, campaign: Campaign, staging: Staging, members: Members) -> Reply:
    ends = [session.last or session.first for session in campaign.sessions.values()]
    version = max(1, staging.last_seq, *ends)
    context = CampaignTransaction(
        caller, CampaignState(staging.id, caller.server(), campaign, version=version, size=staging.size)
    )
    context.state.members = members.names() | context.state.members
    # Saving it writes the campaign's row, with its real name.
    context.save_campaign(context.campaign.but())
    context.writes.put_in_use()
    give = code("/character give")
    if not members.at_home:
        owners = f"Hand the characters out with {give}."
    elif staging.unowned:
        owners = f"Owners and GMs who are not in this server were left out. Hand their characters out with {give}."
    else:
        owners = "Owners and GMs who are in this server are as they were."
    body = f"It came with {count(staging.characters, 'character')}. You are a GM of it. {owners}"
    reply = context.record_and_reply(Card(campaign.name, body, "Imported"), kind=Kind.NOTE, deltas=())
    await campaigns.commit_new(context)
    caller.aftermath.stale_boards += [board.name_of(key) for key, fight in campaign.fights.items() if fight.channel]
    return reply

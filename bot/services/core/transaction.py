"""One command's changes to a campaign: made under its lock, and committed with one journal row."""

import asyncio
import secrets
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar, Unpack

from pydantic import BaseModel

from bot.dice import split_inline
from bot.engines.core.actor import Approval, Change, Deed
from bot.engines.sheets.documents import MAX_TEXT
from bot.engines.sheets.names import fold, look_alike, numbered
from bot.refusal import Refusal
from bot.services.core import effect_rounds, relatives
from bot.services.core.commit import PendingRow, commit
from bot.services.core.context import CampaignContext
from bot.services.models.chronicle import entry_of
from bot.services.models.documents import MAX_OWNED, Campaign, Character
from bot.services.models.payloads import Notice
from bot.services.models.records import (
    Kind,
    Prompt,
    PromptKind,
    RecordDetails,
    Tally,
    UndoRight,
)
from bot.services.models.replies import Card, Control, Reply
from bot.services.models.world import WorldEntry, is_secret, lineage
from bot.services.runtime.cache import CampaignState
from bot.services.runtime.caller import NOBODY, Caller, Person
from bot.store.journal import Audience
from bot.store.writing.repository import CampaignWrites
from bot.text.markup import unveil

D = TypeVar("D", Character, WorldEntry)

_FEW_DOCUMENTS = 20
"""Going through the families of more changed sheets than this could hold up other servers."""


class CampaignTransaction(CampaignContext):
    """Its `state` shows the changes so far, and `before` is what is committed."""

    repeats_old_secret = False
    """Whether the row tells of a secret from before everyone became a GM."""

    def __init__(self, caller: Caller, state: CampaignState) -> None:
        super().__init__(caller, state.copy())
        self.before = state
        self.seq = state.version + 1
        self.writes = CampaignWrites(state.id)
        self.row = PendingRow()
        self.opened: list[Prompt] = []
        if state.members.get(caller.user_id) != caller.name and caller.user_id != NOBODY:
            self.remember_member(Person(caller.user_id, caller.name))

    def remember_member(self, person: Person) -> None:
        """Store a member's name, so that `/privacy` finds their data."""
        self.state.members = self.state.members | {person.id: person.name}

    def save_campaign(self, campaign: Campaign) -> None:
        self.campaign = self.state.campaign = campaign
        self.setting = campaign.setting

    def save(self, character: Character) -> Character:
        old = self.state.characters.get(character.id)
        characters = self._own_characters()
        if old is None and not character.made:
            character = character.model_copy(update={"made": self.seq})
        if old is None or old.name != character.name:
            self._renumber_namesake(characters, character)
            if old:
                self._rename_mentions(characters, old.name, character)
        if character.owner and not character.retired and (old is None or old.retired or old.owner != character.owner):
            self._refuse_if_too_many(character.owner)
        characters[character.id] = self.row.subjects[character.id] = character
        self.row.touched["characters", character.id] = True
        return character

    def delete(self, character: Character) -> None:
        self.row.subjects[character.id] = self._own_characters().pop(character.id)
        self.state.derived.pop(character.id, None)
        self.row.touched["characters", character.id] = True

    def apply(self, character: Character, change: Change) -> Character:
        self.row.tallies += [Tally(character.id, amount, unit) for unit, amount in change.earned.items() if amount]
        if change.hurt:
            self.row.tallies.append(Tally(character.id, change.hurt))
        for deed in change.chronicle:
            self.chronicle(deed, character)
        # The sheet is validated already, and nothing else of a character depends on it.
        return self.save(character.model_copy(update={"sheet": change.sheet}))

    def chronicle(self, deed: Deed, character: Character | None = None) -> None:
        """Add to the chronicle, in the year that the setting has now.

        Nothing about an NPC is kept, and the chronicle shows only the lines of public rows.
        """
        if not (character and character.npc):
            calendar = self.system.calendar(self.setting)
            self.row.chronicle.append(entry_of(deed, calendar.elapsed if calendar else 0, character))

    def save_entry(self, entry: WorldEntry) -> None:
        world = self.state.world = dict(self.state.world)
        if entry.id not in world:
            self._renumber_namesake(world, entry)
        world[entry.id] = entry
        self.row.touched["lore", entry.id] = True

    def delete_entry(self, entry: WorldEntry) -> None:
        self.state.world = {key: each for key, each in self.state.world.items() if key != entry.id}
        self.row.touched["lore", entry.id] = True

    def _own_characters(self) -> dict[str, Character]:
        """Copied on the first change, so that readers go on seeing what is committed."""
        if self.state.characters is self.before.characters:
            self.state.characters = dict(self.before.characters)
        return self.state.characters

    def _refuse_if_too_many(self, owner: int) -> None:
        if len(self.characters.own(owner)) >= MAX_OWNED:
            raise Refusal(
                f"A player has at most {MAX_OWNED} characters in a campaign, and {self.state.name_of(owner)} has that "
                "many. Retire or delete one first."
            )

    def _rename_mentions(self, characters: dict[str, Character], old: str, renamed: Character) -> None:
        """The row does not record this, since undoing the rename does it again in reverse."""
        hidden = not renamed.is_public
        for each in [each for each in characters.values() if each.id != renamed.id and (each.npc or not hidden)]:
            sheet = self.system.sheets.after_rename(each.actor, renamed.actor, old)
            if sheet is not each.sheet:
                characters[each.id] = each.model_copy(update={"sheet": sheet})
                self.row.touched.setdefault(("characters", each.id), False)

    def _renumber_namesake(self, documents: dict[str, D], new: D) -> None:
        """Give a number to a hidden NPC or secret entry whose name is being taken, since a refusal would reveal it."""
        others = {each.name: each for each in documents.values() if each.id != new.id}
        if (name := look_alike(new.name, others)) is None:
            return
        renamed = others[name].but(name=next(numbered(name, others, first=2)))
        is_npc = isinstance(new, Character)
        documents[renamed.id] = renamed
        self.row.touched["characters" if is_npc else "lore", renamed.id] = False
        if isinstance(renamed, WorldEntry) and renamed.is_rolled:
            self._rename_in_secret_tables(name, renamed.name)
        text = f"A player took the name {name}, so the hidden one is now called {renamed.name}."
        self.open_prompt(PromptKind.NOTICE, None, text, Notice(shared=renamed.shared and is_npc))

    def _rename_in_secret_tables(self, old: str, new: str) -> None:
        """Secret tables go on rolling the secret one, and not the table that has taken its name."""
        world = self.state.world
        for entry in [each for each in world.values() if each.is_rolled and is_secret(world, each)]:
            pieces = split_inline(entry.text)
            pieces[1::2] = [f"[[{new if fold(typed) == fold(old) else typed}]]" for typed in pieces[1::2]]
            # A refusal for the length would reveal the table.
            if entry.text != (text := "".join(pieces)) and len(text) <= MAX_TEXT:
                world[entry.id] = entry.but(text=text)
                self.row.touched.setdefault(("lore", entry.id), False)

    def open_prompt(
        self,
        kind: PromptKind,
        character: Character | None,
        text: str,
        payload: BaseModel | None = None,
        field: int | None = None,
    ) -> Prompt:
        key = secrets.token_urlsafe(12)
        caller = self.caller
        about = character.id if character else None
        prompt = Prompt(
            key=key,
            kind=kind,
            seq=self.seq,
            at=caller.at,
            by=caller.user_id,
            character=about,
            text=text,
            data=payload.model_dump(mode="json") if payload else {},
            field=field,
        )
        self.writes.insert_prompt(key, kind.value, self.seq, prompt.model_dump_json())
        self.opened.append(prompt)
        self.row.prompt_kinds.add(kind)
        return prompt

    def record(
        self,
        card: Card,
        kind: Kind = Kind.CHANGE,
        audience: Audience = Audience.PUBLIC,
        about: Iterable[Character] = (),
        **details: Unpack[RecordDetails],
    ) -> None:
        """Say what this command's journal row holds. `about` are characters that it concerns but does not change."""
        row = self.row
        row.card = card
        row.kind = kind
        row.audience = audience
        row.details = details
        row.subjects = {character.id: character for character in about} | row.subjects

    def record_and_reply(
        self,
        card: Card,
        *controls: Control,
        kind: Kind = Kind.CHANGE,
        secret: bool = False,
        about: Iterable[Character] = (),
        **details: Unpack[RecordDetails],
    ) -> Reply:
        """Record a change and answer with it: in the channel, or to the GM alone if it is secret."""
        self.record(card, kind, Audience.GMS if secret else Audience.PUBLIC, about, **details)
        if secret:
            return Reply(card.as_seen(by_gm=self.rights.sees_secret(self._is_shared())), controls, private=True)
        return Reply(card, controls)

    def _is_shared(self) -> bool:
        """Whether this row's secrets belong to everyone who acts as a GM."""
        if not self.setting.gmless or self.repeats_old_secret:
            return False
        world = self.before.world | self.state.world
        changed = (world[key] for (kind, key), recorded in self.row.touched.items() if kind == "lore" and recorded)
        secrets = (each for entry in changed for each in lineage(world, entry) if each.secret)
        return all(each.shared for each in self.row.subjects.values() if each.npc) and all(
            each.shared for each in secrets
        )

    def follow_relatives(self, *, is_asking: bool = False) -> None:
        """Change the sheets that share a fact with those changed so far, and say so on the row's card.

        `is_asking` is for a trial of what a request would do once a GM has granted it.
        """
        keys = [key for table, key in self.row.touched if table == "characters"]
        for character, lines in relatives.following(self, self.before, keys):
            old = self.state.characters[character.id]
            needs_gm = self.rights.must_ask(old, Approval.IN_PLAY if self.rights.controls(old) else Approval.ALWAYS)
            if needs_gm and not is_asking and self.system.sheets.is_own_value_moved(old.sheet, character.sheet):
                raise Refusal(f"That would also change {old.name}'s sheet: {', '.join(lines)}. Ask a GM to do it.")
            self.save(character)
            if self.row.card and character.id not in keys and (not character.npc or self.row.audience is Audience.GMS):
                self.row.card.add(character.name, lines)

    async def commit(self) -> None:
        row = self.row
        if row.card is None:
            assert not (row.touched or self.writes.steps) and self.campaign is self.before.campaign, "no journal row"
            return
        if len(row.touched) > _FEW_DOCUMENTS:
            await asyncio.to_thread(self.follow_relatives)
        elif row.touched:
            self.follow_relatives()
        if row.touched and "undoes" not in row.details:
            self.save_campaign(effect_rounds.sparing_new_effects(self.before, self.state, row.subjects))
        row.throws = self.tray.throws
        row.shared = self.setting.gmless and self._is_shared()
        if self.rights.is_gm or row.throws or row.kind is Kind.ROLL:
            row.details.setdefault("rank", UndoRight.GM)
        await commit(self.caller, self.before, self.state, row, self.writes)
        if row.tallies and row.audience is Audience.PUBLIC:
            victims = (self.state.characters.get(tally.character) for tally in row.tallies if not tally.unit)
            self.caller.aftermath.harmed += [
                each for each in victims if each and each.owner not in (None, self.caller.user_id)
            ]


class _Changing:
    """Holds a campaign's lock around a transaction. It is a class, since `asynccontextmanager` slows every command."""

    def __init__(self, caller: Caller, game: str, campaign_id: int | None) -> None:
        self._caller = caller
        self._game = game
        self._campaign_id = campaign_id

    async def __aenter__(self) -> CampaignTransaction:
        caller = self._caller
        if (campaign_id := self._campaign_id or await caller.campaign_id()) is None:
            raise caller.no_campaign()
        self._lock = caller.runtime.locks.campaign(campaign_id)
        await self._lock.acquire()
        try:
            if (state := await caller.runtime.load(campaign_id)) is None:
                raise caller.no_campaign()
            self._context = CampaignTransaction(caller, state)
            self._context.expect(self._game)
        except BaseException:
            self._lock.release()
            raise
        return self._context

    async def __aexit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        try:
            if error is None:
                await self._context.commit()
            elif isinstance(error, Refusal) and self._context.rights.is_named_gm:
                raise Refusal(typed=unveil(str(error)), tapped=unveil(error.without_syntax)) from None
        finally:
            self._lock.release()


def changing(caller: Caller, game: str = "", campaign_id: int | None = None) -> _Changing:
    """This channel's campaign, to change. Leaving the block commits; an exception changes nothing."""
    return _Changing(caller, game, campaign_id)


async def changing_if_any(caller: Caller) -> AbstractAsyncContextManager[CampaignTransaction | None]:
    """As `changing`, for a command that also works where there is no campaign. There, the block gets None."""
    campaign_id = await caller.campaign_id()
    return changing(caller, campaign_id=campaign_id) if campaign_id else nullcontext()

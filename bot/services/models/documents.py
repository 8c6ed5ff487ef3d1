"""A stored campaign and its characters. Their JSON is a released format: see docs/architecture.md."""

from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import Field, SerializeAsAny, ValidationInfo, field_validator, model_validator

from bot.engines.core.actor import Actor
from bot.engines.core.identifiers import Count, Key
from bot.engines.core.system import System
from bot.engines.registry import SYSTEMS
from bot.engines.sheets.documents import Document, Name, Setting, Sheet, Text
from bot.refusal import Refusal
from bot.services.models.fight import Fight
from bot.services.models.shared import MAX_CLOCKS, Clock, Loot, Spoils
from bot.services.models.stored import Snowflake, Stored
from bot.services.models.turn_order import TurnOrder
from bot.text.markup import code

MAX_CHARACTERS = 500
MAX_OWNED = 25
"""Characters of one player in a campaign, the retired aside."""
MAX_TURN_ORDERS = 20
MAX_FIGHTS = 10
MAX_GMS = 25
MAX_SESSIONS = 5000
NO_CHANNEL = 1
"""Stands for the channel of a turn order that release 1.0.0 began: see `bot.services.turns.adoption`."""


S = TypeVar("S", bound=Sheet)


class Session(Document):
    """A session, as the numbers of the journal rows that began and ended it."""

    first: Count
    last: Count | None = None
    awarded: Count | None = None
    """The row that gave the session's advances.

    It is 0 while they are undecided, and None if there was nothing to decide.
    """


class Campaign(Stored):
    UNTRACKED: ClassVar[frozenset[str]] = frozenset({"active", "turns"})

    name: Name
    system: str
    setting: SerializeAsAny[Setting]
    gms: Annotated[tuple[Snowflake, ...], Field(max_length=MAX_GMS)] = ()
    creator: Snowflake | None = None
    """Who made or imported it, for the limit on each member's campaigns."""
    sessions: dict[int, Session] = {}
    era: Count = 0
    """How often play has begun. A character made in an earlier era is in play."""
    premise: dict[Name, Text] = {}
    """The answers of Session Zero."""
    active: dict[Snowflake, Key] = {}
    turns: Annotated[dict[Snowflake, TurnOrder], Field(max_length=MAX_TURN_ORDERS + 1)] = {}
    """The turn order of each channel or thread. One more than the limit may be waiting under `NO_CHANNEL`."""
    fights: Annotated[dict[Key, Fight], Field(max_length=MAX_FIGHTS)] = {}
    loot: Loot = {}
    spoils: Annotated[dict[Key, Spoils], Field(max_length=MAX_FIGHTS)] = {}
    """The spoils of the latest fights, by the number of the journal row that ended each. Players do not see them."""
    clocks: Annotated[dict[Key, Clock], Field(max_length=2 * MAX_CLOCKS)] = {}

    @model_validator(mode="before")
    @classmethod
    def _with_channels(cls, values: Any) -> Any:
        """Release 1.0.0 stored a campaign's one turn order as `turn`."""
        if not isinstance(values, dict) or "turn" not in values:
            return values
        values = dict(values)
        turn = values.pop("turn")
        turns = values.get("turns", {})
        if turn is not None and isinstance(turns, dict):
            values["turns"] = {NO_CHANNEL: turn} | turns
        return values

    @field_validator("system")
    @classmethod
    def _known(cls, system: str) -> str:
        if system not in SYSTEMS:
            raise ValueError("this release does not know that game")
        return system

    @field_validator("setting", mode="before")
    @classmethod
    def _of_its_game(cls, setting: object, info: ValidationInfo) -> object:
        system = SYSTEMS.get(info.data.get("system", ""))
        return system.setting_type.model_validate(setting) if system else setting

    @field_validator("fights")
    @classmethod
    def _of_a_game_with_combat(cls, fights: dict[str, Fight], info: ValidationInfo) -> dict[str, Fight]:
        if fights and (system := SYSTEMS.get(info.data.get("system", ""))) and system.combat is None:
            raise ValueError("that game has no fights")
        return fights

    @property
    def in_session(self) -> bool:
        latest = self.sessions.get(len(self.sessions))
        return latest is not None and latest.last is None

    def in_play(self, character: "Character") -> bool:
        return character.rolled or character.era < self.era

    def awaits_grant(self, character: "Character") -> bool:
        return character.waits_in == len(self.sessions) and self.in_session

    def refuse_if_awaiting_grant(self, character: "Character") -> None:
        if self.awaits_grant(character):
            raise Refusal(
                f"{character.name} was made during this session, and joins in once a GM presses “Grant” on the sheet "
                f"or in {code('/pending')}."
            )

    def fight_of(self, character_id: str) -> str | None:
        """The key of the fight that a character is in or, failing that, has left by themselves."""
        keys = [key for key, fight in self.fights.items() if fight.holds(character_id)]
        return min(keys, key=lambda key: self.fights[key].fighters[character_id].left, default=None)

    def with_active(self, user_id: int, character: "Character") -> Self:
        return self.but(active=self.active | {user_id: character.id})

    def with_turn(self, channel_id: int, turn: TurnOrder | None) -> Self:
        return self.but(turns={key: each for key, each in (self.turns | {channel_id: turn}).items() if each})

    def without_turns_of(self, character_ids: set[str]) -> Self:
        return self.but(turns={key: turn.without_characters(character_ids) for key, turn in self.turns.items()})

    def with_turn_moved_to(self, channel_id: int) -> Self:
        """The oldest channel's turn order goes on in this one. A thread is younger than its parent."""
        if not self.turns or channel_id in self.turns:
            return self
        oldest = min(self.turns)
        return self.with_turn(oldest, None).with_turn(channel_id, self.turns[oldest])


class Character(Stored):
    UNTRACKED: ClassVar[frozenset[str]] = frozenset(
        {"rolled", "revealed", "waits_in", "granted_as_made", "portrait", "made"}
    )

    id: Key
    name: Name
    sheet: SerializeAsAny[Sheet]
    owner: Snowflake | None = None
    npc: bool = False
    revealed: bool = False
    shared: bool = False
    """Whether it was made while everyone was a GM."""
    retired: bool = False
    era: Count = 0
    made: Count = 0
    """The number of the journal row that made it, or 0 if release 1.0.0 did."""
    rolled: bool = False
    """Whether it has rolled in a session, or a GM has let it into one."""
    waits_in: Count | None = None
    """The session in which a player made it. During that session it needs a GM's "Grant" before it can roll."""
    granted_as_made: Count | None = None
    """The session in which the rules made it for a player. It needs no "Grant" there unless it is edited."""
    portrait: Count | None = None
    """The bytes that its portrait takes, if it has one. The picture itself is in a table of its own."""

    @classmethod
    def of(cls, system: System, values: dict[str, Any]) -> Self:
        return cls.checked(values | {"sheet": system.sheets.sheet_type.checked(values.get("sheet"))})

    @property
    def is_public(self) -> bool:
        """Whether it is a player's character or a revealed NPC."""
        return self.revealed or not self.npc

    @property
    def actor(self) -> Actor[Sheet]:
        return Actor(self.id, self.name, self.sheet, self.npc, retired=self.retired)

    def actor_of(self, sheet_type: type[S]) -> Actor[S]:
        """The character as an actor, for code that belongs to one game and knows the type of its sheets."""
        assert isinstance(self.sheet, sheet_type)
        return Actor(self.id, self.name, self.sheet, self.npc, retired=self.retired)

    def require_playing(self) -> Self:
        if self.retired:
            back = code(f"/character retire character:{self.name} back:True")
            raise Refusal(f"{self.name} is retired, and can only be read. A GM can change that: {back}.")
        return self

"""The commands that rules carry out, and the results of rolls. Texts are in `bot.text.markup`."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, ClassVar, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from bot.dice.report import Report
from bot.engines.core.actor import Actor, Change
from bot.engines.core.scene import Scene, Tray
from bot.engines.sheets.documents import Document, Sheet


class Tone(StrEnum):
    PLAIN = auto()
    GREAT = auto()
    GOOD = auto()
    EVEN = auto()
    BAD = auto()
    AWFUL = auto()


class StoredForm(Document):
    """A command as it is stored. `registry.restored` reads it back."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    verb: str
    fields: dict[str, Any] = Field(validation_alias="with", serialization_alias="with")


class StoredCommand(Document):
    """A command that can be stored and carried out later. Each is listed in its game's `GameSystem`."""

    verb: ClassVar[str]
    """Its stored name: `<game>.<action>`, or a bare word if several games have it."""
    gm_only: ClassVar[bool] = False

    @property
    def game(self) -> str:
        return self.verb.rpartition(".")[0]

    def stored(self) -> StoredForm:
        return StoredForm(verb=self.verb, fields=self.model_dump(mode="json", exclude_defaults=True))


class SheetEdit(StoredCommand):
    """A change to one sheet. One that can need approval is run twice, so it must roll no dice."""

    spends: ClassVar[bool] = False
    """Whether it spends something earned, such as an advance or a winter's training."""
    section: ClassVar[str] = ""
    """For a step of a character's advancement, its title in the one post that gathers those steps."""

    def apply(self, actor: Actor[Any], scene: Scene[Any]) -> Change:
        raise NotImplementedError


class Timing(StrEnum):
    """When a roll's effect on a sheet takes place."""

    NOW = auto()
    REWARD = auto()
    """At once if a GM made, called or revealed the roll, and otherwise on "Grant"."""
    HARM = auto()
    """Damage: at once if the roller may change that sheet, and otherwise on "Apply"."""
    OFFER = auto()
    """The consequence applies only if a GM presses its button."""


@dataclass(frozen=True, slots=True)
class Consequence:
    actor: Actor[Sheet]
    edit: SheetEdit
    timing: Timing = Timing.NOW
    label: str = ""
    """The button of an offer."""
    subject: str = ""
    """What the offer is for. Its button names that where a roll has several offers."""


@dataclass(frozen=True, slots=True)
class FollowUp:
    """A button after a roll. The game's own service answers `action`, and finds `payload` in the prompt."""

    label: str
    action: str
    payload: BaseModel
    character: str = ""
    """The id of the character that it is for, which is the roller by default."""


@dataclass(slots=True)
class Outcome:
    title: str
    """The result alone, such as "Success" or "14"."""
    tone: Tone
    lines: Sequence[str]
    consequences: Sequence[Consequence] = ()
    merit: float | None = None
    """How well the dice fell for the roller, from 0 to 1. A recap picks its best and worst rolls by it."""
    follow_ups: Sequence[FollowUp] = ()


class Rollable(Protocol):
    """A valid roll, ready to be made. It must be picklable, since another process works out its odds."""

    @property
    def what(self) -> str:
        """What follows the roller's name: "rolls Stealth", "attacks Guard with Sword"."""

    def roll(self, tray: Tray) -> Outcome: ...

    def odds(self) -> Report: ...


class WordlessRoll:
    """A `Rollable` that can also be rolled without wording its outcome, which is most of the cost of a roll."""

    __slots__ = ()

    def roll_wordlessly(self, tray: Tray) -> Sequence[Consequence]:
        """The consequences that `roll` would have with the same dice. It may leave out offers."""
        raise NotImplementedError


class RollCommand(StoredCommand):
    """A game's own command that ends in a roll, such as an attack."""

    repeatable: ClassVar[bool] = False
    """Whether its reply has an "Again" button."""
    backstage: ClassVar[bool] = False
    """Whether its reply is private when only NPCs are involved."""

    def plan(self, actor: Actor[Any], other: Actor[Any], scene: Scene[Any]) -> Rollable:
        """`other` is the target, or the actor again where none was named."""
        raise NotImplementedError


class RollOptions(Document):
    """The options of `/roll` that the rules see. Any further field is one of a game's `RollRules.own_options`."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, int | None]

    what: str
    difficulty: int | None = None
    modifier: int | None = None
    against: str | None = None

    OWN_OPTIONS: ClassVar[set[str]] = set()
    """The names of the options that the games have declared."""

    @model_validator(mode="after")
    def _only_declared(self) -> Self:
        if unknown := self.__pydantic_extra__.keys() - self.OWN_OPTIONS:
            raise ValueError(f"no game has a roll option called {min(unknown)}")
        return self

    @property
    def parts(self) -> list[str]:
        return [part.strip() for part in self.what.split("+")]

    @property
    def game_options(self) -> dict[str, int]:
        return {name: value for name, value in self.__pydantic_extra__.items() if value is not None}

    @property
    def numbers(self) -> dict[str, int]:
        """Every number that was given, by the name of its option."""
        shared = {"difficulty": self.difficulty, "modifier": self.modifier}
        return self.game_options | {name: value for name, value in shared.items() if value is not None}

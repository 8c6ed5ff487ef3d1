"""What a journal row and a waiting button hold. Their JSON is a released format."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Annotated, Any, NamedTuple, Self, TypedDict, TypeVar

from pydantic import Field, field_validator

from bot.dice import MAX_SIDES
from bot.engines.core.identifiers import Key
from bot.engines.core.outcomes import StoredForm
from bot.engines.core.scene import Throw
from bot.engines.sheets.documents import Document
from bot.services.models.deltas import Delta, Deltas
from bot.services.models.payloads import Decision
from bot.services.models.replies import Button, Card, Control
from bot.services.models.stored import Snowflake
from bot.store.journal import JournalRow

MAX_INLINE_ROLLS = 10
D = TypeVar("D", bound=Document)


class Kind(StrEnum):
    ROLL = auto()
    CHANGE = auto()
    NOTE = auto()
    """Something that happened and cannot be undone, such as a request or an undo."""


class UndoRight(StrEnum):
    """Who may undo a row."""

    OWNER = auto()
    GM = auto()
    NAMED_GM = auto()


class Tally(NamedTuple):
    """Something earned or, with no unit, harm taken."""

    character: str
    amount: int
    unit: str = ""


class ChronicleEntry(NamedTuple):
    text: str
    elapsed: int = 0
    """The `elapsed` of the game's calendar when it happened."""
    character: str = ""
    name: str = ""
    """The character's name at that time, for when the sheet has been deleted."""
    verb: str = ""
    topic: str = ""
    """These two are a `Deed`'s. Release 2.0.0 wrote only whole sentences."""
    post: int = 0
    """The row of a post of `/say`, whose words are read from there, so that they follow its "Edit" and "Delete"."""


class Gathered(NamedTuple):
    """A row's part in a post that gathers several."""

    post: str
    """The key of that post. If a board other than that of advancement draws it, this is that board's name."""
    title: str = ""
    heading: str = ""
    section: str = ""
    lines: str = ""
    """What stays true once a later row has joined the post."""
    character: str = ""
    """The id of the character that the whole post is about, if it is about one."""
    about: str = ""
    """What the row brought into the post, such as the id of an entry of the world."""

    @property
    def keys(self) -> list[str]:
        """What the row is found by: its post, the kind of that post, and what it is about."""
        kind, colon, _ = self.post.partition(":")
        if not colon:
            return [self.post]
        return [self.post, kind, f"{kind} {self.about}"] if self.about else [self.post, kind]


class RollSummary(NamedTuple):
    """One of the rolls in a post that holds several."""

    card: Card
    merit: float | None = None
    roller: str | None = None
    """The character who made it, if not the row's own roller."""


class Prose(Document):
    """A post of `/say` as it was typed, so that it can be edited."""

    text: str
    results: tuple[str, ...] = ()
    """What stands in the place of each `[[ ]]`."""


class Repeatable(Document):
    """What an "Again" button rolls."""

    move: StoredForm
    other: str


class Record(Document):
    card: Card
    subjects: tuple[Key, ...] = ()
    deltas: Deltas = ()
    rank: UndoRight = UndoRight.OWNER
    roller: Key | None = None
    called: bool = False
    """Whether it answers a private call, so that the roller's player may view it even if a GM rolled it."""
    throws: tuple[Throw, ...] = ()
    merit: float | None = None
    tallies: tuple[Tally, ...] = ()
    chronicle: tuple[ChronicleEntry, ...] = ()
    again: Repeatable | None = None
    quotes: Snowflake | None = None
    """The user whose row this one repeats, so that erasing them finds it."""
    undoes: int | None = None
    """The row that this undo or redo took back."""
    edit: StoredForm | None = None
    """What a player asked for, so that a redo can be judged as that would be."""
    buttons: tuple[Button, ...] = ()
    """The buttons of the row's post, if that post waits for a decision and is drawn again afterwards."""
    inline_rolls: Annotated[tuple[RollSummary, ...], Field(max_length=MAX_INLINE_ROLLS)] = ()
    """The rolls in a post of `/say`, whose card's body is the user's prose."""
    parts: tuple[RollSummary, ...] = ()
    """The rolls in any other post that holds several."""
    prose: Prose | None = None
    rolled: str = ""
    """What was rolled, as `/roll what:` takes it."""
    gathered: Gathered | None = None
    is_haul: bool = False
    """Whether a GM added to the party's loot by it."""

    @classmethod
    def of(cls, row: JournalRow) -> Self:
        return cls.model_validate_json(row.data)

    @property
    def entry_delta(self) -> Delta | None:
        """The last change that the row made to what an entry of the world says. Drawing a card is none."""
        entries = (each for each in reversed(self.deltas) if each.collection == "lore")
        return next((each for each in entries if each.path[:1] != ("drawn",)), None)

    @property
    def rolls(self) -> "list[Record]":
        """A record of each roll in a row of the kind `ROLL`."""
        summaries = self.inline_rolls or self.parts
        return [Record(card=card, merit=merit, roller=roller or self.roller) for card, merit, roller in summaries] or [
            self
        ]

    @field_validator("throws")
    @classmethod
    def _possible(cls, throws: tuple[Throw, ...]) -> tuple[Throw, ...]:
        if not all(1 <= face <= throw.sides <= MAX_SIDES for throw in throws for face in throw.faces):
            raise ValueError("a die shows a face that it does not have")
        return throws


class RecordDetails(TypedDict, total=False):
    """The fields of a `Record` that a use case may give. The transaction works out the rest."""

    deltas: tuple[()]
    rank: UndoRight
    roller: str | None
    called: bool
    merit: float | None
    again: Repeatable | None
    quotes: int | str | None
    undoes: int
    edit: StoredForm | None
    buttons: Sequence[Control]
    inline_rolls: Sequence[RollSummary]
    parts: Sequence[RollSummary]
    is_haul: bool
    prose: Prose
    rolled: str
    gathered: Gathered


def author_of(row: JournalRow) -> str | None:
    """Who made a row, as JSON holds an id."""
    return str(row.user_id) if row.user_id else None


class PromptKind(StrEnum):
    REQUEST = auto()
    HARM = auto()
    OFFER = auto()
    SECRET = auto()
    SEQUEL = auto()
    AID = auto()
    """The offer, at a fight's end, to treat a character's wounds."""
    CALL = auto()
    NOTICE = auto()
    """Something for a GM to read in `/pending`."""
    IMPORT = auto()
    DRAFT = auto()
    """What one user has not saved yet, or last chose in a form."""


class Prompt(Document):
    key: str
    kind: PromptKind
    seq: int
    """The journal row that opened it."""
    at: int
    by: Snowflake
    character: Key | None = None
    text: str = ""
    data: dict[str, Any] = {}
    """The JSON of a record that depends on its kind. Read it by `payload` or `decision`."""
    field: int | None = None
    """Which field of its row's card says that it waits. With none, the footer does."""
    withdrawn: bool = False
    """Whether its row has been undone. It is kept so that a redo can bring it back."""

    def payload(self, record_type: type[D]) -> D:
        return record_type.checked(self.data)

    def with_payload(self, payload: Document) -> Self:
        return self.but(data=payload.model_dump(mode="json"))

    @property
    def decision(self) -> Decision:
        """What the button of a request, harm or an offer carries out."""
        return _Deciding.checked({"decision": self.data}).decision


class _Deciding(Document):
    decision: Decision

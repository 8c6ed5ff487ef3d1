"""A character as the rules see it, and a change to its sheet."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, NamedTuple

from bot.engines.sheets.documents import S, S_co, Sheet
from bot.engines.sheets.names import find, fold, pick
from bot.refusal import Refusal
from bot.text.markup import veiled
from bot.text.wording import quoted


@dataclass(frozen=True, slots=True)
class Actor(Generic[S_co]):
    id: str
    name: str
    sheet: S_co
    npc: bool = False
    concealed: bool = False
    """Whether the caller may not read this sheet, so that no refusal may depend on which abilities it has."""
    retired: bool = False

    def veil(self, text: str) -> str:
        """Mark text as for GMs only, if this character is an NPC."""
        return veiled(text) if self.npc and text else text

    def pick(
        self,
        typed: str,
        names: Collection[str],
        kind: str,
        aliases: Mapping[str, str] | None = None,
        own: Iterable[str] = (),
    ) -> str:
        """The one of `names` that `typed` spells or begins, trying `own` first. Players see no NPC's names."""
        key = fold(typed)
        if not find(typed, names) and key not in (aliases or ()):
            begun = [name for name in own if key and fold(name).startswith(key)]
            typed = begun[0] if len(begun) == 1 else typed
        try:
            return pick(typed, names, f"{kind} of {self.name}'s", aliases)
        except Refusal as miss:
            if not self.npc:
                raise
            raise Refusal(f"{self.name} cannot use {quoted(typed)}. {veiled(miss)}") from None

    def with_sheet(self, sheet: S) -> "Actor[S]":
        return Actor(self.id, self.name, sheet, self.npc, self.concealed, self.retired)


class Approval(Enum):
    """When a player needs a GM's approval for a change."""

    NEVER = auto()
    IN_SESSION = auto()
    IN_PLAY = auto()
    ALWAYS = auto()


class Deed(NamedTuple):
    """What the chronicle tells of a character, such as `improves` and `Sword to 16`.

    A year's deeds with one verb are told together, and of those with one topic only the latest.
    """

    verb: str
    """With none, the text is a sentence of its own."""
    text: str = ""
    topic: str = ""


@dataclass(slots=True)
class Change:
    sheet: Sheet
    lines: Sequence[str]
    """What changed. After a public roll, an NPC's values in these lines are marked as for GMs only."""
    approval: Approval = Approval.NEVER
    earned: Mapping[str, int] = field(default_factory=dict)
    """How many of each unit were earned, for the recap, such as `{"advance": 3}`.

    An irregular plural follows a slash.
    """
    hurt: int = 0
    """The points of harm taken, for the recap."""
    chronicle: Sequence[Deed] = ()
    lasting: Sequence[str] | None = None
    """The lines without those that the next such change makes untrue, such as what is left to spend."""
    promise: str = ""
    """What to say in place of `lines` while it waits, where several may wait that would each name the same total."""

    @property
    def while_waiting(self) -> str:
        return self.promise or "\n".join(self.lines)


def refuse_self(actor: Actor[Sheet], other: Actor[Sheet]) -> None:
    if actor.id == other.id:
        raise Refusal(f"{actor.name} cannot be on both sides. Name someone else.")


def refuse_if_helpless(actor: Actor[Sheet], by_gm: bool) -> None:
    if not by_gm and (condition := actor.sheet.helpless):
        raise Refusal(f"{actor.name} is {condition}, and takes no action unless a GM rolls it by name.")

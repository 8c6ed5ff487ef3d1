"""What a rule is given besides the characters: the campaign's setting, the state of play, and the dice."""

from dataclasses import dataclass, field
from typing import Any, Generic, Protocol

from bot.dice import MAX_DICE, Dice
from bot.engines.core.actor import Actor, Change
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.sheets.documents import R, S_contra, Sheet
from bot.engines.sheets.layout import Purchase
from bot.refusal import Refusal


@dataclass(slots=True)
class Throw:
    by: str | None
    """The character whose dice these are, if not the roller's."""
    sides: int
    faces: list[int]


@dataclass(slots=True)
class Tray:
    """Rolls dice, and records each throw for the journal."""

    dice: Dice
    throws: list[Throw] = field(default_factory=list)

    def roll(self, count: int, sides: int, by: Actor[Sheet] | None = None) -> list[int]:
        if count <= 0:
            return []
        faces = self.dice(count, sides)
        self.throws.append(Throw(by.id if by else None, sides, faces[:]))
        return faces

    def one(self, sides: int, by: Actor[Sheet] | None = None) -> int:
        return self.roll(1, sides, by)[0]


@dataclass(slots=True)
class Scene(Generic[R]):
    sheets: SheetRules[Any, R]
    advancement: "AdvancementRules[Any, R]"
    setting: R
    tray: Tray
    by_gm: bool = False
    """Whether a GM is acting, or has called for this."""
    in_session: bool = False
    called: bool = False
    """Whether the roll answers a GM's call."""
    by_board: bool = False
    """Whether a fight's board is rolling. It has a GM's leave, but no GM has asked for this roll by name."""


class AdvancementRules(Protocol[S_contra, R]):
    """What characters earn and buy. It is beside `Scene` because each refers to the other."""

    gives_advances: bool = False
    """Whether `/session end` takes `advances:`."""

    def balance(self, sheet: S_contra) -> str:
        """What there is to spend, such as "3 advances", or an empty string."""

    def purchases(self, actor: Actor[S_contra], scene: Scene[R]) -> list[Purchase]: ...

    def prices(self, scene: Scene[R]) -> str:
        """What things cost and how to earn more, for `/advance`."""

    def advance(self, actor: Actor[S_contra], name: str, words: str, scene: Scene[R]) -> Change:
        """Buy what `name` spells or begins. `words` answers `Purchase.asks`."""

    def occasion(self, setting: R) -> str:
        """The heading of the post that gathers a character's advancement. A new heading begins a new post."""
        return "Advancement"

    def end_session(self, actor: Actor[S_contra], earned: int, setting: R) -> Change | None:
        return None


def within_dice_limit(count: int) -> int:
    """Refuse a pool with more dice than a plain roll may have."""
    if count > MAX_DICE:
        raise Refusal(f"That is {count:,} dice, and one roll takes at most {MAX_DICE:,}.")
    return count

"""A game, made of the parts that it needs. Shared code knows a game only as a `GameSystem`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol

from bot.engines.core.actor import Actor, Change
from bot.engines.core.character_actions import CharacterAction
from bot.engines.core.chronicle import ChronicleRules
from bot.engines.core.combat import CombatRules
from bot.engines.core.definition_kinds import DefinitionKind
from bot.engines.core.menus import MenuRules, Option
from bot.engines.core.outcomes import Rollable, RollOptions, StoredCommand
from bot.engines.core.scene import AdvancementRules, Scene, Tray
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.core.starts import StartRules
from bot.engines.sheets.documents import R, S, S_contra, Setting, Sheet
from bot.engines.sheets.layout import Purchase, Section
from bot.refusal import Refusal


class GameOption(NamedTuple):
    """A number that one game adds to the options of `/roll`, `/odds` and `/call`."""

    description: str
    lowest: int
    highest: int


class FirstOption(NamedTuple):
    """An option that a table has to choose before it can play. A new campaign's post offers it by a menu."""

    name: str
    question: str
    choices: Sequence[Option]


class Calendar(NamedTuple):
    year: int
    elapsed: int
    """How many years have passed in play. Renumbering the calendar changes only `year`."""


class RollRules(Protocol[S_contra, R]):
    options: Collection[str] = ("difficulty", "modifier")
    """Which of the shared options the game uses."""
    own_options: Mapping[str, GameOption] = {}

    def example_roll(self, setting: R) -> str:
        """The options of a `/roll` that any new character can make, such as `what:Brawn difficulty:6`.

        It is empty where sheets have no name in common, since `/roll` alone lists a sheet's own.
        """

    def menu(self, sheet: S_contra, setting: R) -> list[str]:
        """The abilities in the menu below `/sheet`."""

    def plan(
        self, options: RollOptions, actor: Actor[S_contra], opponent: Actor[S_contra] | None, scene: Scene[R], /
    ) -> Rollable: ...

    def named_dice(self, sheet: S_contra, setting: R) -> dict[str, str]:
        """Plain dice that `/roll` takes by name, such as the sheet's damage. They work as saved rolls do."""
        return {}

    def names_in_formula(self, what: str, sheet: S_contra, setting: R) -> list[str]:
        """The names in `what`, in a game that mixes names with dice, as in `d20+Str`. `plan` gets it as typed."""
        return []

    def with_names(self, what: str, sheet: S_contra, setting: R, spelling: Callable[[str], str]) -> str:
        """The formula with each of `names_in_formula` as `spelling` gives it."""
        return what

    def fallbacks(self, actor: Actor[S_contra], what: str, setting: R) -> list[str]:
        """What a character without this one's ability `what` rolls for a `/call`, in order of preference."""
        return []


class DefinitionRules(Protocol[R]):
    """The skills, attributes or spells that a campaign lists with `/campaign define`."""

    by_group: bool = False
    """Whether the group makes them together: a new campaign invites it to, and a player's definition is a request."""

    def define(self, setting: R, text: str, replace: bool) -> R: ...

    def kinds(self, setting: R) -> Sequence[DefinitionKind]:
        """The steps of defining the game by forms, in order."""
        return ()

    def undefine(self, setting: R, name: str) -> R:
        """The setting without one of `defined`. Each sheet is verified against it afterwards."""

    def defined(self, setting: R) -> dict[str, str]:
        """Each defined name, and the entry that defines it."""

    def setting_sections(self, setting: R) -> list[Section]:
        """The definitions and the state of the game, for `/campaign show`."""


class NoAdvancement(AdvancementRules[Any, Any]):
    def balance(self, sheet: Sheet) -> str:
        return ""

    def purchases(self, actor: Actor[Sheet], scene: Scene[Setting]) -> list[Purchase]:
        return []

    def prices(self, scene: Scene[Setting]) -> str:
        return "This game has nothing to buy."

    def advance(self, actor: Actor[Sheet], name: str, words: str, scene: Scene[Setting]) -> Change:
        raise Refusal(self.prices(scene))


@dataclass(frozen=True, kw_only=True, eq=False)
class GameSystem(Generic[S, R]):
    key: str
    title: str
    summary: str
    """The rules in short, for `/help`."""
    setting_type: type[R]
    sheets: SheetRules[S, R]
    rolls: RollRules[S, R]
    advancement: AdvancementRules[S, R] = NoAdvancement()  # noqa: RUF009 (it has no state)
    definitions: DefinitionRules[R] | None = None
    first_option: FirstOption | None = None
    combat: CombatRules[S, R] | None = None
    starts: StartRules[S, R] | None = None
    menus: MenuRules[S, R] = MenuRules()  # noqa: RUF009 (it has no state)
    actions: Sequence[CharacterAction[S, R]] = ()
    commands: Sequence[type[StoredCommand]] = ()
    """The game's edits and rolls other than those of `actions`, so that stored ones can be read back."""
    retires_in_session: bool = True
    """Whether a player may retire a character while a session runs."""
    begins_with_session_zero: bool = False
    """Whether the world says what it still lacks even before Session Zero's questions have been answered."""
    roll_and_add: str = ""
    """In a game where a player may add the form's `SECOND` answer to a called roll: the label of that button."""
    calendar: Callable[[R], Calendar | None] = lambda setting: None
    """In a game that counts years, the chronicle goes by year."""
    chronicle: ChronicleRules = ChronicleRules()  # noqa: RUF009 (it has no state)

    def __post_init__(self) -> None:
        RollOptions.OWN_OPTIONS.update(self.rolls.own_options)

    def scene(self, setting: R, tray: Tray, by_gm: bool = False, in_session: bool = False) -> Scene[R]:
        return Scene(self.sheets, self.advancement, setting, tray, by_gm, in_session)

    @cached_property
    def action_commands(self) -> tuple[type[StoredCommand], ...]:
        return tuple(command for action in self.actions for command in action.commands)

    def usual_start(self, setting: R, tray: Tray) -> S:
        """A rolled sheet that is ready to play."""
        if self.starts is None:
            raise Refusal(f"{self.title} has no usual start to roll.")
        return self.starts.roll(setting, tray)

    def require_definitions(self) -> DefinitionRules[R]:
        if self.definitions is None:
            raise Refusal(f"{self.title} has nothing for a campaign to define.")
        return self.definitions

    def defined(self, setting: R) -> dict[str, str]:
        return self.definitions.defined(setting) if self.definitions else {}


System = GameSystem[Sheet, Setting]
"""A game as shared code sees it. A campaign only ever hands a game the sheets and the setting of its own types."""

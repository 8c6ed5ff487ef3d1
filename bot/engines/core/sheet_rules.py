"""A game's sheet: its kinds of entry, and the rules that concern more than one of them."""

from collections.abc import Mapping, Sequence
from typing import Generic

from bot.engines.core.actor import Actor
from bot.engines.core.declaration import Kinds
from bot.engines.core.kinds import SheetView
from bot.engines.sheets.documents import R, S
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.headings import under_heading
from bot.engines.sheets.layout import Question


class SheetRules(Generic[S, R]):
    """A game gives `sheet_type`, `kinds`, `example_entries`, `form` and `abilities`. The rest is optional."""

    sheet_type: type[S]
    kinds: Kinds
    aliases: Mapping[str, str] = {}
    """Other spellings of names, folded."""
    noun = "entry"
    """What a name with no kind is taken for, in the refusal of an unknown one."""

    def view(self, actor: Actor[S], setting: R) -> SheetView[S, R]:
        return SheetView(self, actor, setting)

    def vocabulary(self, setting: R) -> Vocabulary:
        return self.kinds.vocabulary(setting).with_words(self.notation(setting))

    def notation(self, setting: R, /) -> Vocabulary:
        """What the game's sheets customarily write, beyond the words that follow from its kinds."""
        return Vocabulary()

    def unknown_name_hint(self, entry: Entry, setting: R, /) -> str:
        """Advice for an entry with no kind, whose name is like none that the game knows."""
        return ""

    def example_entries(self, setting: R) -> str:
        """Entries that make a sheet in this campaign."""
        raise NotImplementedError

    def form(self, setting: R) -> Sequence[Question]:
        """The guided form of `/character create`."""
        raise NotImplementedError

    def abilities(self, sheet: S, setting: R) -> list[str]:
        """Every name that `/roll` takes for this sheet, its own first."""
        raise NotImplementedError

    def affectable(self, sheet: S, setting: R) -> list[str]:
        """Every name that an effect can apply to."""
        return self.abilities(sheet, setting)

    def interpret(self, given: Sequence[Entry], sheet: S, setting: R) -> list[Entry]:
        """Give each entry its heading's kind, and drop the remarks that `/sheet` prints beside values."""
        vocabulary = self.vocabulary(setting)
        return [under_heading(entry, vocabulary) for entry in given]

    def verify(self, actor: Actor[S], setting: R) -> None:
        """Refuse a sheet that breaks this campaign's rules, such as an imported one."""
        return

    def verify_change(self, before: S, after: S, setting: R, /) -> None:
        """Refuse values that are typed or chosen, if they break a rule that the sheet did not break before."""
        return

    def verify_counters(self, before: S, actor: Actor[S], setting: R, /) -> None:
        """In a game whose rolls use counters: refuse a change by hand that gives a counter a name, or takes one."""
        return

    def lacks(self, actor: Actor[S]) -> list[str]:
        """What an unfinished sheet still needs."""
        return []

    def fills_blanks(self, before: S, after: S) -> bool:
        """Whether a change only supplies what the sheet lacked."""
        return False

    def name_clashes(self, sheet: S, setting: R) -> set[str]:
        """The campaign's names that this sheet uses for something else."""
        return set()

    def with_names_freed(self, sheet: S, setting: R) -> tuple[S, dict[str, str]]:
        """For a game whose players define: the sheet with each clashing entry renumbered, and the new names by old."""
        return sheet, {}

    def after_update(self, before: Actor[S], after: S, setting: R, /) -> S:
        """A sheet whose values were set by hand, with whatever follows from that by the game's rules."""
        return after

    def as_imported(self, sheet: S, setting: R, /) -> S:
        """An exported sheet as a new character of this campaign starts with it."""
        return sheet

    def after_years_deleted(self, sheet: S, years: int, /) -> S:
        """For a game with a calendar: a deleted sheet as it would be if it had been retired for those years."""
        return sheet

    def after_return(self, sheet: S, /) -> S:
        """The sheet of a character who comes back into play, once the years of their absence have caught up."""
        return sheet

    def relatives(self, sheet: S, /) -> list[str]:
        """The names on the sheet that may be those of other characters."""
        return []

    def concerns_relatives(self, before: S | None, after: S, /) -> bool:
        """Whether a change to a sheet may have to be followed on the sheets of its relatives."""
        return False

    def follow_relatives(
        self, before: Sequence[Actor[S]], after: Sequence[Actor[S]], then: R, now: R, /
    ) -> dict[str, S]:
        """The sheets that have to change so that all agree on the facts which they share, by their characters' ids."""
        return {}

    def is_own_value_moved(self, before: S, after: S, /) -> bool:
        """Whether following a relative changed a value of the character's own, such as an Age."""
        return False

    def retirement(self, sheet: S, setting: R, /) -> str:
        """For a game with a calendar: when a retired character retired, as words that follow `retired`."""
        return ""

    def after_option(self, sheet: S, before: R, after: R, /) -> S:
        """The sheet as it has to be once an option has changed. Return the same object if it stays as it is."""
        return sheet

    def after_rename(self, actor: Actor[S], renamed: Actor[S], old: str, /) -> S:
        """The sheet with its mentions of another character renamed. Return the same object if it has none."""
        return actor.sheet

"""How a game tells, from the values that a command changed, what belongs in the chronicle."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from bot.engines.core.actor import Actor, Deed
from bot.engines.core.declaration import Kinds

Changes = Mapping[tuple[str, ...], tuple[Any, Any]]
"""Each changed key of a sheet or a setting, with its JSON before and after."""


AT_THE_END = "end"
"""The topic of a sentence that is told after the rest of its year's story."""


class Fact(NamedTuple):
    """Something for the chronicle that sheets hold, so that it is told as they have it now."""

    year: int
    deed: Deed
    character: str = ""
    """The id of the character whose deed it is, if it has a verb."""


def purchase(bought: str) -> Deed:
    return Deed("acquires", bought)


class ChronicleRules:
    """These rules tell of a change that states no deed of its own, and of every row that release 1.0.0 stored."""

    def telling_fields(self, kinds: Kinds) -> Collection[str]:
        """The fields of a sheet or a setting, of which a row of release 1.0.0 changes one if it tells anything."""
        return kinds.earned_fields

    def deeds(self, kinds: Kinds, changes: Changes) -> list[Deed]:
        """By default only a purchase is told, which is a change that spends something earned and gains something."""
        has_spent = False
        bought: list[str] = []
        for path, (before, after) in changes.items():
            if path[0] not in kinds.earned_fields:
                bought += _gained(path, before, after)
            elif (after or 0) < (before or 0):
                has_spent = True
        if not (has_spent and bought):
            return []
        return [purchase(each) for each in dict.fromkeys(bought)]

    def facts(self, players: Sequence[Actor[Any]], setting: Any) -> list[Fact]:
        """What the player characters' sheets tell, in a game that has a calendar."""
        return []

    def begins_year(self, changes: Changes) -> bool:
        """Whether these changes to the setting are the passing of a year that the calendar did not count yet."""
        return False


def _gained(path: tuple[str, ...], before: Any, after: Any) -> Iterator[str]:
    """What a changed key has gained: a list's new items, or else the entry's name with any number that it has now."""
    if isinstance(after, list) and all(isinstance(item, str) for item in after):
        yield from (item for item in after if item not in (before or ()))
    elif after is not None:
        field, *steps = path
        name = steps[0] if steps and steps[0] else field.replace("_", " ")
        yield f"{name} {after}" if type(after) is int else name

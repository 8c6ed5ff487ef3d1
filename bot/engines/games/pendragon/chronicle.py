"""PenDragon Pass's lines in the chronicle: Status, major wounds, what is learned, and each family's facts."""

from collections.abc import Collection, Iterator

from bot.engines.core.actor import Deed
from bot.engines.core.chronicle import Changes, ChronicleRules
from bot.engines.core.declaration import Kinds
from bot.engines.games.pendragon.dynasty.facts import family_facts
from bot.engines.games.pendragon.experience import improvement, status_deed
from bot.engines.games.pendragon.setting import PAIRS
from bot.engines.games.pendragon.sheets.abilities import PAIR_SUM
from bot.engines.games.pendragon.sheets.wounds import TAKES_MAJOR_WOUND

_ADVANCEMENT = {
    "experienced",
    "trained",
    "training_points",
    "saved_trainings",
    "status_used",
}
"""One of these changes whenever an ability rises by the rules, and not by an edit."""
_TELLING_FIELDS = (
    "year",
    "status",
    "status_used",
    "major_wound",
    "children",
    "experienced",
    "trained",
    "training_points",
)


class PendragonChronicle(ChronicleRules):
    facts = staticmethod(family_facts)

    def telling_fields(self, kinds: Kinds) -> Collection[str]:
        return _TELLING_FIELDS

    def deeds(self, kinds: Kinds, changes: Changes) -> list[Deed]:
        told = []
        if status := changes.get(("status",)):
            before, after = status
            told.append(status_deed((after or 0) - (before or 0)))
        if (major_wound := changes.get(("major_wound",))) and major_wound[1]:
            told.append(TAKES_MAJOR_WOUND)
        fields = {path[0] for path in changes}
        # A child who has a birth is among the family's facts. Release 1.0.0 kept none.
        children = {path[-1]: born for path, born in changes.items() if path[0] == "children"}
        if "births" not in fields and all(before is None for before, _ in children.values()):
            told += [Deed("becomes the parent of", child) for child in children]
        if fields & _ADVANCEMENT:
            told += _raised(changes)
            known, now = changes.get(("spells",), ((), ()))
            told += [Deed("learns", spell) for spell in now or () if spell not in (known or ())]
        return told

    def begins_year(self, changes: Changes) -> bool:
        return ("year",) in changes and ("winter",) in changes and ("elapsed",) not in changes


def _raised(changes: Changes) -> Iterator[Deed]:
    for (field, *names), (before, after) in changes.items():
        if field in ("statistics", "skills", "passions", "traits") and names and after is not None:
            if after > (PAIR_SUM // 2 if before is None and field == "traits" else before or 0):
                yield improvement(names[0], after)
            elif field == "traits":
                yield improvement(PAIRS[names[0]], PAIR_SUM - after)

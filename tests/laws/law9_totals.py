"""Law 9: handing things over makes and destroys nothing. Taking, giving, splitting and inheriting keep each total."""

from collections import Counter

from tests.laws.machine.play import Breach, Event, Law
from tests.laws.machine.stored import Stored

_VERBS = ("hand", "hand-thing", "hand-to", "hand-count", "loot-split", "spoils", "heir", "heir-one", "hand-down")


def _totals(stored: Stored) -> Counter[str]:
    """How many there are of each thing, on all sheets, in the loot, and among the fallen foes' gear."""
    sheets = [each.sheet for each in stored.characters.values()]
    holdings = [stored.campaign.loot, *(each.gear for each in stored.campaign.spoils.values())]
    holdings += [held for sheet in sheets for held in (sheet.gear, sheet.counters)]
    totals = Counter[str]()
    for held in holdings:
        for name, count in held.items():
            totals[name.casefold()] += 1 if count == "" else count
    return totals


class TotalsAreKept(Law):
    def __init__(self, play):
        super().__init__(play)
        self.handovers: set[int] = set()
        """The rows that handed something over, and those that took such a row back."""

    async def check(self, event: Event) -> None:
        step = event.step
        is_typed = step.is_command("loot take", "loot give", "loot split", "pendragon heir")
        if not (is_typed or event.verb in _VERBS or step.verb == "race" or event.undoes in self.handovers):
            return
        self.handovers |= {row.seq for row in event.rows}
        before = _totals(event.before)
        after = _totals(event.after)
        if changed := {name: (before[name], after[name]) for name in {*before, *after} if before[name] != after[name]}:
            raise Breach(f"Handing over changed these totals: {changed}")

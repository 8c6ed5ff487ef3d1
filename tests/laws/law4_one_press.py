"""Law 4: a press acts once, on what it showed.

A panel's buttons keep their places when it is redrawn. A second "Next round" or "Next" within a second of the first is
acknowledged, and does nothing.
"""

import re

from tests.laws.machine.play import Breach, Event, Law

_MOVES_ON = ("fight-next", "next")
_ACTS_ONCE = (
    *_MOVES_ON,
    *("accept", "decline", "admit", "undo", "reveal", "close-call", "second-chance", "inspire", "delete-character"),
    *("fight-end", "session-start", "session-end", "spring", "force-spring", "winter", "import", "edit-save"),
    *("buy", "train", "spread", "experience", "family", "family-of", "heir", "fight-attack", "fight-effort"),
    *("fight-flee", "fight-rejoin", "fight-surrender", "fight-again"),
    *("hand", "loot-split", "spoils", "tick", "from-entry", "hand-down", "died", "spread-all", "train-fill-own"),
)
"""Other buttons, such as "Again", are there to be pressed many times."""
_NEVER_AGAIN = ("accept", "decline", "undo", "reveal", "next", "fight-next", "fight-end", "session-end", "spring")
"""The id of such a button names one occasion."""


def _without_figures(label: str) -> str:
    return re.sub(r"[\d\W]+|\bd\d+", "", label)


class DoubleTapsAreHarmless(Law):
    async def check(self, event: Event) -> None:
        if event.step.verb != "tap":
            return
        first = self.play.events[-2]
        if not first.acted:
            return
        labels = f"“{first.control.label}” and then “{event.control.label}”"
        if event.verb == first.verb and event.verb in _MOVES_ON and (event.acted or event.posts):
            raise Breach(f"The second tap of {labels} was not dropped: {event.text}")
        if not event.acted:
            return
        if event.control.action == first.control.action and event.verb in _ACTS_ONCE:
            raise Breach(f"A double tap acted twice: {labels}")
        is_redrawn = event.pressed.id == first.pressed.id
        if is_redrawn and _without_figures(event.control.label) != _without_figures(first.control.label):
            raise Breach(f"Another button slid under the finger, and a double tap acted on {labels}")


class PressesActOnWhatTheyShowed(Law):
    def __init__(self, play):
        super().__init__(play)
        self.used: set[str] = set()

    async def check(self, event: Event) -> None:
        if not (event.control and event.acted):
            if event.undoes or event.step.is_command("turn back"):
                self.used.clear()
            return
        if event.verb in ("fight-attack", "fight-effort", "fight-next"):
            self._check_the_round(event)
        if event.control.action in self.used:
            raise Breach(f"“{event.control.label}” acted a second time: {event.text}")
        if event.undoes:
            self.used.clear()
        if event.verb in _NEVER_AGAIN and event.after != event.before and (event.verb != "undo" or event.undoes):
            self.used.add(event.control.action)

    def _check_the_round(self, event: Event) -> None:
        shown = re.fullmatch(r"Round (\d+)", event.pressed.title)
        fight = event.before.campaign.fights.get(event.control.action.split(":")[1])
        if shown and (fight is None or fight.round != int(shown[1])):
            raise Breach(f"“{event.control.label}” of {shown[0]} acted after that round was over.")

"""One thing that somebody does at the table, written as a line that a person can read and replay.

    p1 /roll what:Sword ~17         A command. After `~` comes the seed of its dice, or their faces in brackets.
    p1 /roll what:Sword ~on         Its dice go on from where those of the step before stopped.
    p1@thread /fight show           The same, in the thread.
    gm press Next round             The newest button in sight that has this label. `Grant ^2` is the one before it.
    p1 pick Flaws                   The same, for an option of a menu.
    p1 stale Attack                 A button that was in sight once, as on a screen that has not caught up.
    p1 tap again                    The button just pressed, once more within the second.
    p1 tap in place                 Whichever button has taken its place, within the second.
    p1 fill ["Dazed", null]         The form opened last. `null` leaves a box as it opened. A menu takes labels,
                                    one on each line.
    table race Torc                 Both players press their newest button with this label, at the same time.
    table restart
    table wait 900                  Seconds.

`file:json` and `file:txt` attach the latest export of a character. `$hidden` and `$secret` are the present names of the
NPC and the world entry that no player knows of, and a name such as `$spy` is one of the play's `Secrets`.
"""

import json
import re
from typing import NamedTuple, Self

GM = "gm"
PLAYERS = ("p1", "p2")
PEOPLE = (GM, *PLAYERS)

_LINE = re.compile(r"(?P<who>\w+)(?P<thread>@thread)? (?P<verb>/|\w+) ?(?P<rest>.*?)(?: ~(?P<dice>\d+|on|\[.*\]))?")


class Step(NamedTuple):
    line: str
    who: str
    in_thread: bool
    verb: str
    """For a command, `/`."""
    rest: str
    dice: int | list[int] | None
    """None if they go on from the step before."""

    @classmethod
    def read(cls, line: str) -> Self:
        parts = _LINE.fullmatch(line)
        assert parts, f"This is no step: {line}"
        dice = None if parts["dice"] == "on" else json.loads(parts["dice"] or "0")
        return cls(line, parts["who"], bool(parts["thread"]), parts["verb"], parts["rest"], dice)

    def is_command(self, *names: str) -> bool:
        return self.verb == "/" and any(f"{self.rest} ".startswith(f"{name} ") for name in names)


class Unplayable(Exception):
    """The step needs a button, a form or a file that is not there."""

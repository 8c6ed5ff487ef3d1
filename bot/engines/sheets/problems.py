"""Collects what is wrong with a text's entries, so that one refusal lists it all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bot.engines.sheets.entries import Entry
from bot.refusal import Refusal

_MOST_PROBLEMS_SHOWN = 20


class Problem(NamedTuple):
    entry: Entry
    message: str
    without_syntax: str = ""
    """As in `Refusal`. If it is empty, it is the message."""


class BadEntries(Refusal):
    """A refusal that lists the problems of all entries."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(problems, key=lambda problem: problem.entry.line)
        super().__init__(
            typed=_listed(problem.message for problem in self.problems),
            tapped=_listed(problem.without_syntax or problem.message for problem in self.problems),
        )


def _listed(messages: Iterable[str]) -> str:
    lines = list(dict.fromkeys(messages))
    if len(lines) > _MOST_PROBLEMS_SHOWN:
        lines[_MOST_PROBLEMS_SHOWN:] = ["There are more problems after these."]
    return "\n".join(lines)


class Problems(list[Problem]):
    """Collects the refusals of a loop over entries. It stops after `most`, since wording each takes time."""

    def __init__(self, found: Iterable[Problem] = (), most: int = 50) -> None:
        super().__init__(found)
        self.most = most

    @contextmanager
    def of(self, entry: Entry) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.append(Problem(entry, str(refusal), refusal.without_syntax))
            if len(self) > self.most:
                raise BadEntries(self) from None

    def spared(self, entries: Iterable[Entry]) -> list[Entry]:
        """The entries that have no problem."""
        rejected = {id(problem.entry) for problem in self}
        return [entry for entry in entries if id(entry) not in rejected]

    def refuse(self) -> None:
        if self:
            raise BadEntries(self)

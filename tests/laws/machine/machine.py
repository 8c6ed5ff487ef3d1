"""The hypothesis state machine: it makes moves at one table, while the laws watch."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from random import Random

from hypothesis import strategies
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.laws import LAWS
from tests.laws.machine.games import GAMES
from tests.laws.machine.mover import Mover
from tests.laws.machine.moves import MOVES, Move
from tests.laws.machine.play import Play
from tests.laws.machine.steps import Unplayable

MOVES_A_PLAY = 54
REPLAY = "Save these steps in a file, and run `python -m tests.laws.replay FILE`. With `--shorten`, it finds fewer."


def deal(game: str, random: Random) -> Iterator[Move]:
    """Endless moves, by their weights. The first ones include every move, so that even a short play makes each."""
    moves = [move for move in MOVES if game in move.games]
    weights = [move.weight for move in moves]
    first = moves + random.choices(moves, weights, k=MOVES_A_PLAY - len(moves))
    random.shuffle(first)
    yield from first
    while True:
        yield from random.choices(moves, weights)


async def make(move: Move, play: Play, random: Random) -> None:
    for line in move.steps(Mover(play, random)):
        with suppress(Unplayable):
            await play.do(f"{' '.join(line.split())} ~{random.randrange(1000)}")


class Machine(RuleBasedStateMachine):
    """Hypothesis gives seeds and not choices, since it has no weights and would favour the first choice of each."""

    def __init__(self, game: str, batch: int, reached: Counter[str]):
        super().__init__()
        self.game = game
        self.batch = batch
        """Part of each seed, since every run of hypothesis begins with the seed 0."""
        self.reached = reached
        self.runner = asyncio.Runner()
        self.table = AsyncExitStack()
        self.play = None
        self.failed = False

    @initialize(seed=strategies.integers(min_value=0))
    def open_the_table(self, seed):
        self.random = Random(f"{self.game} {self.batch} {seed}")
        self.moves = deal(self.game, self.random)
        self.play = self.runner.run(self.table.enter_async_context(Play.open(self.game, LAWS)))
        if variants := GAMES[self.game].variants:
            self._run(self.play.do(variants[self.batch % len(variants)]))

    @rule()
    def move(self):
        self._run(make(next(self.moves), self.play, self.random))

    def teardown(self):
        try:
            if self.play:
                self._count_what_was_reached()
                if self.failed:
                    self.play.laws.clear()
            self._run(self.table.aclose())
        finally:
            self.runner.close()

    def _run(self, work) -> None:
        try:
            self.runner.run(work)
        except Exception as error:
            self.failed = True
            error.add_note(f"\n{REPLAY}\n\n{self.play.script}\n")
            raise

    def _count_what_was_reached(self) -> None:
        self.reached["steps"] += len(self.play.lines)
        self.reached.update(event.verb for event in self.play.events if event.verb and not event.refused)

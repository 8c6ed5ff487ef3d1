"""The state machine, in each game.

By default it makes a few plays, the same ones each time. `--hypothesis-profile=long` goes on with fresh ones, and
`--laws-seconds=600` does so for that long in each game.
"""

import time
from collections import Counter
from functools import partial

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from bot.engines.registry import SYSTEMS
from tests.laws.machine.games import GAMES
from tests.laws.machine.machine import MOVES_A_PLAY, Machine

_QUICK_PLAYS = {"pendragon": 3, "freeform": len(GAMES["freeform"].variants)}
"""Other games have two."""
_MOST_QUICK_PLAYS = 10

_EVERYWHERE = {"answer", "next", "accept", "undo", "edit-save", "hand", "tick"}
_IN_FIGHTS = {"fight-attack", "fight-next"}
_WITH_ENERGY = _IN_FIGHTS | {"fight-effort", "fight-again"}
_TO_REACH = {"onyx": _WITH_ENERGY, "forge": _WITH_ENERGY, "pendragon": _IN_FIGHTS | {"training", "family", "import"}}
"""The quick plays go on until they have used these buttons."""


def _play(game: str, batch: int, reached: Counter[str], **changes) -> None:
    # Shrinking a seed does not shorten its play. `tests.laws.replay` does that.
    chosen = settings(stateful_step_count=MOVES_A_PLAY, phases=[Phase.generate], database=None, **changes)
    run_state_machine_as_test(partial(Machine, game, batch, reached), settings=chosen)


def test_the_machine_knows_every_game():
    assert GAMES.keys() == SYSTEMS.keys()


@pytest.mark.parametrize("game", GAMES)
def test_any_play_keeps_the_laws(game, pytestconfig):
    reached = Counter[str]()
    wanted = _EVERYWHERE | _TO_REACH.get(game, set())
    for batch in range(_MOST_QUICK_PLAYS):
        if batch < _QUICK_PLAYS.get(game, 2) or not wanted <= reached.keys():
            _play(game, batch, reached, max_examples=1, derandomize=True)
    assert wanted <= reached.keys()

    if seconds := pytestconfig.getoption("--laws-seconds"):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            _play(game, time.time_ns(), reached, max_examples=1)
    elif not settings().derandomize:
        _play(game, time.time_ns(), reached, max_examples=settings().max_examples // MOVES_A_PLAY)
    print(f"{game}: {dict(reached.most_common())}")

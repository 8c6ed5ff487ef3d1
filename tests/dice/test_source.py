import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import pytest

from bot.dice import system_dice
from bot.dice.source import ByteDice

SIDES = [3, 4, 6, 8, 10, 12, 16, 20, 24, 30, 100, 255, 256, 1000]


def is_fair(faces, sides):
    """Pearson's test at the 0.1% level, with Wilson and Hilferty's approximation of the critical value."""
    seen, expected, freedom = Counter(faces), len(faces) / sides, sides - 1
    statistic = sum((seen[face] - expected) ** 2 / expected for face in range(1, sides + 1))
    return statistic < freedom * (1 - 2 / (9 * freedom) + 3.09 * (2 / (9 * freedom)) ** 0.5) ** 3


@pytest.mark.parametrize("sides", SIDES)
def test_dice_pass_a_chi_squared_test(sides):
    draw = ByteDice(random.Random(sides).randbytes).draw
    faces = [face for count in [1, 2, 7, 1, 989] * 200 for face in draw(count, sides)]
    assert len(faces) == 200_000 and {*faces} == {*range(1, sides + 1)}
    assert is_fair(faces, sides)


@pytest.mark.parametrize("sides", [12, 20, 100])
def test_the_chi_squared_test_catches_modulo_bias(sides):
    assert not is_fair([byte % sides + 1 for byte in random.Random(sides).randbytes(200_000)], sides)


@pytest.mark.parametrize("sides", SIDES[:-2])
def test_every_face_has_an_equal_share_of_the_bytes(sides):
    every_byte = cycle(range(256))
    faces = ByteDice(lambda size: bytes(islice(every_byte, size))).draw(256 // sides * sides * 3, sides)
    assert {*Counter(faces).values()} == {256 // sides * 3}


@pytest.mark.parametrize("count", [1, 2])
def test_a_large_die_rejects_the_uneven_top_of_its_range(count):
    fillers = iter([b"\xff", b"\0"])
    assert ByteDice(lambda size: next(fillers) * size).draw(count, 1000) == [1] * count


@pytest.mark.parametrize("sides", [6, 1000])
def test_no_dice_are_none_and_fewer_is_an_error(sides):
    system_dice(1, sides)
    assert system_dice(0, sides) == []
    with pytest.raises(ValueError, match="cannot draw"):
        system_dice(-1, sides)


def test_threads_never_get_the_same_dice():
    with ThreadPoolExecutor(4) as threads:
        draws = list(threads.map(lambda _: tuple(system_dice(20, 100)), range(4000)))
    assert len({*draws}) == 4000 and {*map(len, draws)} == {20}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_does_not_repeat_its_parent():
    system_dice(1, 128)
    reading, writing = os.pipe()
    if not (child := os.fork()):
        os.write(writing, bytes(system_dice(20, 128)))
        os._exit(0)
    os.waitpid(child, 0)
    theirs = os.read(reading, 20)
    os.close(reading)
    os.close(writing)
    assert len(theirs) == 20 and theirs != bytes(system_dice(20, 128))

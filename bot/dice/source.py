"""Where dice come from."""

from collections.abc import Callable

Dice = Callable[[int, int], list[int]]
"""`dice(count, sides)` draws that many dice, each from 1 to `sides`."""

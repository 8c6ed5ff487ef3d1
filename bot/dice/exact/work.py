"""Sizing up a question before it is answered."""

from bot.markup import code
from bot.refusal import Refusal

MAX_STEPS = 2_400_000
"""A step is about half a microsecond, so a question within this ends inside the worker's two seconds."""
MAX_BYTES = 160 * 2**20
TAIL = 10**12
"""Explosions are followed until what is left is under one in this."""


def too_large() -> Refusal:
    return Refusal(
        "That question is too large to answer within 2 seconds. "
        f"Ask about fewer dice or fewer sides, as in {code('20d6kh10')}."
    )


def product_steps(bits: float, other_bits: float) -> float:
    """What Python takes to multiply numbers so long: digit by digit when one is short, else by Karatsuba's method."""
    short, long = sorted((bits / 30 + 1, other_bits / 30 + 1))
    return long * min(short * 0.0015, 0.009 * float(short**0.585))


class Work:
    """The allowance of one question. Each stage is paid for before it runs, so a huge one is refused at once."""

    def __init__(self, exploding: int = 1) -> None:
        self.left: float = MAX_STEPS
        self.tail = TAIL * 2 * max(exploding, 1)
        """Each of the `exploding` dice, and each sum of them, may lose one part in this."""
        self.cut = False
        """Whether any explosion was cut short."""

    def spend(self, steps: float, outcomes: float = 0, bits: float = 0) -> None:
        """Pay for a stage that makes so many `outcomes`, with weights of so many `bits`."""
        self.left -= steps
        if self.left < 0 or outcomes * (110 + bits / 7.5) > MAX_BYTES:
            raise too_large()

    def foresee(self, steps: float) -> None:
        """Refuse now if stages that will be paid for one by one must come to too much."""
        if steps > self.left:
            raise too_large()

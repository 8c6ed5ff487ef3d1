"""The odds of one term of dice, by the quickest way that its modifiers allow."""

from collections.abc import Callable
from functools import reduce
from math import comb, log

from bot.dice.exact.ranked import kept_sum
from bot.dice.exact.weights import Weights, added, bits_of, mapped, mixed, repeated
from bot.dice.exact.work import Work, product_steps
from bot.dice.modifiers import Clamp, Count, Explode, Faces, Keep, Reroll, Step
from bot.dice.tree import Pool, kept_ranks

Hands = dict[tuple[int, ...], int]
"""The weight of each way that several dice can lie, in rising order."""


def _adds_dice(step: Step) -> bool:
    return isinstance(step, Explode) and not step.compounds


def _split(die: Weights, faces: Faces) -> tuple[Weights, Weights]:
    """The part of a die that shows none of these faces, and the part that shows one."""
    quick = faces.quick()
    hit = {face: weight for face, weight in die.items() if face in quick}
    return {face: weight for face, weight in die.items() if face not in hit}, hit


def _joined(first: Hands, second: Hands, work: Work, keep: Keep) -> Hands:
    """Two sets of dice thrown together. `keep` comes next, so what it is sure to drop is dropped now."""
    size = max(map(len, first)) + max(map(len, second))
    pairs, bits = len(first) * len(second), (bits_of(first), bits_of(second))
    work.spend(3 + pairs * (1.1 + size * 0.04 + 2 * product_steps(*bits)), 0 if keep.keeps else pairs, sum(bits))
    part = slice(None)
    if keep.keeps and keep.number:
        part = slice(-keep.number, None) if keep.highest else slice(keep.number)
    result: Hands = {}
    for hand, weight in first.items():
        for other, other_weight in second.items():
            both = tuple(sorted(hand + other)[part])
            result[both] = result.get(both, 0) + weight * other_weight
    return result


def _singly(die: Weights) -> Hands:
    return {(face,): weight for face, weight in die.items()}


class PoolOdds:
    """Works out one pool. A `die` here is the distribution of a single die, and `fresh` that of a new one."""

    def __init__(self, pool: Pool, work: Work) -> None:
        work.spend(pool.sides * (0.15 + 0.6 * len(pool.steps)), pool.sides * 2)
        self.pool, self.work = pool, work
        self.fresh = dict.fromkeys(pool.faces, 1)

    def weights(self) -> Weights:
        pool, steps, work = self.pool, self.pool.steps, self.work
        keeps = [place for place, step in enumerate(steps) if isinstance(step, Keep)]
        if not keeps or not pool.size:
            endless = any(isinstance(step, Explode) for step in steps)
            return repeated(self.worth(self.fresh, steps, pool.count), pool.size, work, endless=endless)
        before, after = steps[: keeps[0]], steps[keeps[0] :]
        # A clamp never changes the order of dice, so it can wait until the keeping is done.
        in_order = all(isinstance(step, Keep | Clamp) for step in after)
        if in_order and not any(map(_adds_dice, before)):
            die = self.worth(self.fresh, before, None)
            return kept_sum(die, pool.size, kept_ranks(range(pool.size), after), self.scoring(after), work)
        if in_order and len(before) == 1 and isinstance(before[0], Explode):
            ends, goes = _split(self.fresh, before[0].faces)
            if goes and min(goes) > max(ends):
                return self.exploded_then_kept(ends, goes, after)
        return self.by_hands(steps[: keeps[-1] + 1], steps[keeps[-1] + 1 :])

    def scoring(self, steps: tuple[Step, ...]) -> Callable[[int], int]:
        functions: list[Callable[[int], int]] = [step for step in steps if isinstance(step, Clamp)]
        functions += [self.pool.count] if self.pool.count else []
        return (lambda face: reduce(lambda value, function: function(value), functions, face)) if functions else int

    def worth(self, die: Weights, steps: tuple[Step, ...], count: Count | None) -> Weights:
        """What one die, with any that it explodes into, comes to after steps that keep them all."""
        work = self.work
        for place, step in enumerate(steps):
            if isinstance(step, Clamp):
                die = mapped(die, step, work)
            elif not isinstance(step, Keep):
                work.spend(len(die) * 0.3)
                stays, hit = _split(die, step.faces)
                if not hit:
                    continue
                work.spend(len(self.fresh) * 0.3)
                shares = sum(stays.values()), sum(hit.values())
                if isinstance(step, Reroll):
                    hit = self.fresh if step.once else _split(self.fresh, step.faces)[0]
                elif step.compounds:
                    hit = added(hit, self.chain(*_split(self.fresh, step.faces), (), None), work)
                else:
                    rest = steps[place + 1 :]
                    further = self.chain(*_split(self.fresh, step.faces), rest, count)
                    hit = added(self.worth(hit, rest, count), further, work)
                    return mixed(zip(shares, (self.worth(stays, rest, count), hit), strict=True), work)
                die = mixed(zip(shares, (stays, hit), strict=True), work)
        return mapped(die, count, work) if count else die

    def depth(self, exploding_faces: int) -> int:
        """How many explosions in a row to follow."""
        if not exploding_faces:
            return 0
        self.work.cut = True
        depth = int(log(self.work.tail) / log(self.pool.sides / exploding_faces)) + 1
        self.work.foresee(depth * depth * exploding_faces / 2)
        return depth

    def chain(self, ends: Weights, goes: Weights, steps: tuple[Step, ...], count: Count | None) -> Weights:
        """The worth of a new die and those that it explodes into. The last one followed is taken not to explode."""
        last, each = self.worth(ends, steps, count), self.worth(goes, steps, count)
        levels, depth, sides = [], self.depth(len(goes)), self.pool.sides
        for level in range(depth):
            levels.append((len(goes) ** level * len(ends) * sides ** (depth - level - 1), last))
            last = added(last, each, self.work)
        return mixed([*levels, (len(goes) ** depth, last)], self.work)

    def exploded_then_kept(self, ends: Weights, goes: Weights, steps: tuple[Step, ...]) -> Weights:
        """Every die leaves one that did not explode, and below all that did, whose number is negative binomial."""
        size, sides, work, score = self.pool.size, self.pool.sides, self.work, self.scoring(steps)
        work.cut = True
        shares: list[int] = []
        left = whole = sides**size
        while left * work.tail >= whole:
            work.spend(20 + whole.bit_length() / 20)
            shares.append(comb(size + len(shares) - 1, size - 1) * len(goes) ** len(shares) * len(ends) ** size)
            left, whole = (left - shares[-1]) * sides, whole * sides
        shares[-1] += left // sides
        lows: dict[range, Weights] = {}
        parts = []
        for exploded, share in enumerate(shares):
            ranks = kept_ranks(range(size + exploded), steps)
            low = range(ranks.start, min(ranks.stop, size))
            high = range(max(ranks.start - size, 0), ranks.stop - size)
            if low not in lows:
                lows[low] = kept_sum(ends, size, low, score, work)
            total = added(lows[low], kept_sum(goes, exploded, high, score, work), work)
            parts.append((share * sides ** (len(shares) - exploded), total))
        return mixed(parts, work)

    def by_hands(self, steps: tuple[Step, ...], rest: tuple[Step, ...]) -> Weights:
        """Follow every way that the dice can lie through `steps`, which end with the last keep, then add up."""
        work = self.work
        hands: Hands = {}
        waiting: tuple[Step, ...] = ()
        for step in steps:
            if not isinstance(step, Keep):
                waiting += (step,)
                continue
            if not hands:
                hands = self.thrown([self.fate(self.fresh, waiting, step)] * self.pool.size, step)
            elif waiting:
                fates = {face: self.fate({face: 1}, waiting, step) for face in set().union(*hands)}
                hands = mixed([(n, self.thrown([fates[f] for f in hand], step)) for hand, n in hands.items()], work)
            work.spend(len(hands) * 3, len(hands) * 4)
            waiting, hands = (), mixed([(n, {_kept(hand, step): 1}) for hand, n in hands.items()], work)
        worths = {face: self.worth({face: 1}, rest, self.pool.count) for face in set().union(*hands)}
        work.spend(sum(map(len, hands)) * 2)
        sums = [reduce(lambda total, face: added(total, worths[face], work), hand, {0: 1}) for hand in hands]
        return mixed(zip(hands.values(), sums, strict=True), work)

    def thrown(self, dice: list[Hands], keep: Keep) -> Hands:
        hands: Hands = {(): 1}
        for place, die in enumerate(dice):
            self.work.foresee(len(hands) * len(die) * (len(dice) - place) * 0.9)
            hands = _joined(hands, die, self.work, keep)
        return hands

    def fate(self, die: Weights, steps: tuple[Step, ...], keep: Keep) -> Hands:
        """The dice that one die has become after `steps`, on its way to `keep`."""
        for place, step in enumerate(steps):
            if isinstance(step, Explode) and not step.compounds:
                self.work.spend(len(self.fresh) * 0.6)
                rest = steps[place + 1 :]
                ends, goes = _split(self.fresh, step.faces)
                further = _singly(self.worth(ends, rest, None))
                for _ in range(self.depth(len(goes))):
                    further = self.burst(ends, goes, further, rest, keep)
                return self.burst(*_split(self.worth(die, steps[:place], None), step.faces), further, rest, keep)
        return _singly(self.worth(die, steps, None))

    def burst(self, stays: Weights, hit: Weights, further: Hands, rest: tuple[Step, ...], keep: Keep) -> Hands:
        """A die that either `stays` alone, or is `hit` and brings `further` dice."""
        more = _joined(_singly(self.worth(hit, rest, None)), further, self.work, keep) if hit else {}
        alone = _singly(self.worth(stays, rest, None))
        return mixed([(sum(stays.values()), alone), (sum(hit.values()), more)], self.work)


def _kept(hand: tuple[int, ...], keep: Keep) -> tuple[int, ...]:
    ranks = kept_ranks(range(len(hand)), (keep,))
    return hand[ranks.start : ranks.stop]

"""The odds of keeping some of several dice. Ranks count from the lowest die, which is 0."""

from collections import Counter
from collections.abc import Callable
from math import comb, prod

from bot.dice.exact.weights import Weights, bits_of, mapped, power, power_steps, repeated, unpacked
from bot.dice.exact.work import Work, product_steps


def extreme(dice: list[tuple[Weights, int]], highest: bool, work: Work) -> Weights:
    """The highest or lowest of so many of each die. It is within a bound when all of them are."""
    bits = sum(bits_of(die) * count for die, count in dice)
    outcomes = sum(len(die) for die, _ in dice)
    work.spend(outcomes * len(dice) * (1.2 + product_steps(bits, bits) / 2), outcomes, bits)
    within, counts = [0] * len(dice), [count for _, count in dice]
    result, before = {}, 0
    for outcome in sorted({outcome for die, _ in dice for outcome in die}, reverse=not highest):
        for place, (die, _) in enumerate(dice):
            within[place] += die.get(outcome, 0)
        if now := prod(map(pow, within, counts)):
            result[outcome], before = now - before, now
    return result


def _nearer_end(count: int, ranks: range) -> tuple[bool, range]:
    """Whether the last kept die is reached sooner from the top, and the places of the kept dice from that end."""
    from_top = count - ranks.start < ranks.stop
    return from_top, range(count - ranks.stop, count - ranks.start) if from_top else ranks


def kept_sum(die: Weights, count: int, ranks: range, score: Callable[[int], int], work: Work) -> Weights:
    """The sum of the scores of those of `count` like dice that have these ranks."""
    if not ranks:
        return {0: 1}
    if len(ranks) == count:
        return repeated(mapped(die, score, work), count, work)
    if len(ranks) == 1 and ranks[0] in (0, count - 1):
        return mapped(extreme([(die, count)], ranks[0] > 0, work), score, work)
    from_top, places = _nearer_end(count, ranks)
    faces = [(score(face), die[face]) for face in sorted(die, reverse=from_top)]
    width = bits_of(die) * count // 8 + 1
    span = (max(faces)[0] - min(faces)[0]) * len(ranks) + 1
    steps = _dealing_steps(faces, places.stop, span, width)
    if not places.start:
        dropped, scores = count - len(ranks), mapped(die, score, work)
        dropping = len(faces) * dropped * (dropped * span * 0.3 + 20 + power_steps(scores, count, span / 2))
        if dropping < steps:
            work.spend(dropping, span * dropped * 2, width * 8)
            return _all_but_the_first(faces[::-1], count, dropped)
    work.spend(steps, span * places.stop / 2, width * 8)
    return _dealt(faces, count, places, width)


def _all_but_the_first(faces: list[tuple[int, int]], count: int, dropped: int) -> Weights:
    """The sum of many dice less a few, given the faces, each a score and a weight, in the order that they are dropped.

    Say that the last die dropped shows some face, and `earlier` dice show earlier ones. The other dice then show that
    face or later ones, in any way but those in which too few show that face.
    """
    result: Weights = {}
    before, beyond = 0, Counter[int]()
    for score, weight in faces:
        beyond[score] += weight
    from_here = [power(beyond, count - fewer) for fewer in range(dropped)]
    for score, weight in faces:
        beyond -= Counter({score: weight})
        later = [power(beyond, count - fewer) if beyond else {} for fewer in range(dropped)]
        for earlier in range(dropped):
            ways, needed = comb(count, earlier) * before**earlier, dropped - earlier
            parts = [(from_here[earlier], ways, needed)]
            for ties in range(needed):
                parts += [(later[earlier + ties], -ways * comb(count - earlier, ties) * weight**ties, needed - ties)]
            for sums, factor, missing in parts:
                for total, share in sums.items():
                    result[total - score * missing] = result.get(total - score * missing, 0) + factor * share
        before, from_here = before + weight, later
    return {total: weight for total, weight in result.items() if weight}


def _dealing_steps(faces: list[tuple[int, int]], dealt: int, span: int, width: int) -> float:
    size, face_bits = span * width * 8, max(weight for _, weight in faces).bit_length()
    factor = min(width * 8, dealt * (face_bits + 5)) / 4
    each = dealt * dealt / 2 * (0.8 + size * 0.00003 + product_steps(size / 3, factor))
    return len(faces) * (each + dealt * product_steps(size / 2, width * 8)) + span


def _dealt(faces: list[tuple[int, int]], count: int, places: range, width: int) -> Weights:
    """Deal out the faces in order, each a score and a weight, and sum the scores that land on `places`.

    `sums[n]` holds the ways in which the first n dice have been dealt, by their sum so far, as the digits of one
    number, each `width` bytes long. Once the last of the places is filled, the other dice need only show later faces.
    """
    first, stop = places.start, places.stop
    later, least = sum(weight for _, weight in faces), min(faces)[0]
    sums, finished = [1] + [0] * (stop - 1), 0
    for score, weight in faces:
        later -= weight
        shift = (score - least) * width * 8
        for dealt in reversed(range(stop)):
            if not (ways := sums[dealt]):
                continue
            free, start = count - dealt, max(dealt, first)
            finishing = (later + weight) ** free - later**free
            for more in range(1, stop - dealt):
                choices = comb(free, more) * weight**more
                sums[dealt + more] += ways * choices << shift * max(0, dealt + more - start)
                finishing -= choices * later ** (free - more)
            finished += ways * finishing << shift * (stop - start)
    return unpacked(finished, width, least * len(places))


def kept_sum_of_unlike(dice: list[Weights], ranks: range, score: Callable[[int], int], work: Work) -> Weights:
    """The sum of the scores of those of several different rolls that have these ranks."""
    count = len(dice)
    if not ranks or all(die == dice[0] for die in dice):
        return kept_sum(dice[0], count, ranks, score, work)
    if len(ranks) == 1 and ranks[0] in (0, count - 1):
        return mapped(extreme([(die, 1) for die in dice], ranks[0] > 0, work), score, work)
    work.spend(sum(map(len, dice)))
    scores = {outcome: score(outcome) for die in dice for outcome in die}
    span = (max(scores.values()) - min(scores.values())) * len(ranks) + 1
    from_top, places = _nearer_end(count, ranks)
    width = sum(map(bits_of, dice)) // 8 + 1
    subsets = min(sum(comb(count, dealt) for dealt in range(places.stop)), 10**9)
    size = span * width * 8
    dealing = sum(map(len, dice)) * subsets * (1 + count / 5 + size * 0.00005 + product_steps(size, width * 4)) + span
    # icepool is the quicker for many dice of few kinds. It recurses once for each outcome.
    kinds = Counter(frozenset(die.items()) for die in dice)
    sums = min(len(scores) ** len(ranks), span)
    pooling = len(scores) * min(prod(alike + 1 for alike in kinds.values()), 10**9) ** 1.5 * (10 + sums / 10)
    if pooling < dealing and len(scores) <= 400:
        work.spend(pooling)
        return _pooled(dice, ranks, scores)
    work.spend(dealing, span / 2, width * 8 * subsets)
    return _dealt_unlike(dice, sorted(scores.items(), reverse=from_top), places, width)


def _pooled(dice: list[Weights], ranks: range, scores: dict[int, int]) -> Weights:
    import icepool  # type: ignore[import-untyped, unused-ignore]

    kept = icepool.Pool([icepool.Die(die) for die in dice])[ranks.start : ranks.stop]
    return {total: weight for total, weight in kept.sum(scores).items() if weight}


def _dealt_unlike(dice: list[Weights], faces: list[tuple[int, int]], places: range, width: int) -> Weights:
    """As `_dealt`, for faces that are each an outcome and its score, and with sums for each set of dice dealt."""
    later = [sum(die.values()) for die in dice]
    least = min(score for _, score in faces)
    sums, finished = {frozenset[int](): 1}, 0
    for outcome, score in faces:
        for index, die in enumerate(dice):
            if not (weight := die.get(outcome)):
                continue
            later[index] -= weight
            for dealt, ways in [entry for entry in sums.items() if index not in entry[0]]:
                ways = ways * weight << (score - least) * width * 8 * (len(dealt) in places)
                more = dealt | {index}
                if len(more) < places.stop:
                    sums[more] = sums.get(more, 0) + ways
                else:
                    finished += ways * prod([left for other, left in enumerate(later) if other not in more])
    return unpacked(finished, width, least * len(places))

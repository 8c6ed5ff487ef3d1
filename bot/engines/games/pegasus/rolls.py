"""Rolling a pool against a Complexity and a Difficulty."""

from dataclasses import dataclass
from fractions import Fraction

from bot.dice.report import Report, percent
from bot.engines.core.outcomes import Consequence, FollowUp, Outcome, Tone
from bot.engines.core.scene import Tray
from bot.engines.games.pegasus import wording
from bot.engines.games.pegasus.drawing import Draw, Refresh
from bot.engines.games.pegasus.setting import EASY, IMPOSSIBLE, RULES
from bot.engines.games.pegasus.sheet import PegasusActor, Pool, Pools
from bot.engines.rolling import chances, pools, reports
from bot.engines.sheets import effects
from bot.engines.sheets.documents import Document
from bot.engines.sheets.effects import Terms
from bot.text.markup import bold
from bot.text.wording import count, faces, successes

SIDES = 6
ROLLED = range(EASY + 1, IMPOSSIBLE + 1)


class FailedRoll(Document):
    """The roll that a second chance adds to. It is stored with the button's prompt."""

    pool: str
    complexity: int
    difficulty: int
    successes: int


@dataclass(frozen=True, slots=True)
class RolledPool:
    """The dice that one side rolls."""

    pool: Pool
    actor: PegasusActor | None = None
    modifier: int = 0
    draw: Draw | None = None
    refreshes: bool = False

    @property
    def effects(self) -> Terms:
        return effects.terms(self.actor.sheet, self.pool.name) if self.actor else ()

    @property
    def dice(self) -> int:
        own = self.pool.left + effects.total(self.effects) + self.modifier
        return max(0, own) + (self.draw.dice if self.draw else 0)

    @property
    def names(self) -> str:
        return self.pool.name + (f" + {self.draw.dice} {self.draw.pool}" if self.draw else "")

    def roll(self, tray: Tray) -> list[int]:
        return tray.roll(self.dice, SIDES, self.actor)

    def successes(self, rolled: list[int], complexity: int) -> int:
        return pools.successes(rolled, complexity) + self.pool.free_successes

    def success_chances(self, complexity: int) -> dict[int, Fraction]:
        rolled = pools.success_chances([SIDES] * self.dice, complexity)
        return {hits + self.pool.free_successes: chance for hits, chance in rolled.items()}

    def consequences(self) -> list[Consequence]:
        refresh = [Refresh(pool=self.pool.name)] if self.refreshes and self.pool.short else []
        return [Consequence(self.actor, each) for each in (*refresh, self.draw) if each and self.actor]


def _working(side: RolledPool) -> list[str]:
    if side.actor is None:
        return []
    terms = [(side.pool.left - side.pool.size, "drawn earlier"), *side.effects, (side.modifier, "modifier")]
    if side.draw:
        terms.append((side.draw.dice, side.draw.pool))
    extras = effects.working(tuple(terms))
    return [side.actor.veil(f"{count(side.dice, 'die', 'dice')}: {wording.working(side.pool)}{extras}")]


def _free_successes(side: RolledPool) -> list[str]:
    """The line that names an automatic skill's successes, where no line of dice adds them."""
    if side.actor is None or not side.pool.free_successes:
        return []
    return [side.actor.veil(f"Counting {side.pool.free_successes} automatic successes")]


def _counts(side: RolledPool, rolled: list[int]) -> list[str]:
    """The successes at each Complexity. Those above the highest die are all alike, and share a line."""
    lines = []
    for complexity in ROLLED:
        hits = side.successes(rolled, complexity)
        is_beyond_dice = complexity > max(rolled)
        span = f"{complexity} or more" if is_beyond_dice and complexity < IMPOSSIBLE else str(complexity)
        lines.append(f"Complexity {span}: {bold(successes(hits))}")
        if is_beyond_dice:
            break
    return lines


def _at_any_complexity(side: RolledPool, rolled: list[int], merit: float | None) -> Outcome:
    """A roll that names no Complexity. With no dice there is no highest die, and every Complexity ends alike."""
    if rolled:
        highest = f"{faces(rolled)} → highest {bold(max(rolled))}"
        lines = [*_working(side), highest, "", *_free_successes(side), *_counts(side, rolled)]
        return Outcome(str(max(rolled)), Tone.PLAIN, lines, side.consequences(), merit)
    free = side.pool.free_successes
    if free:
        result = f"No dice to roll: {bold(successes(free))} at any Complexity."
    else:
        result = f"No dice to roll, so only {task_line(EASY)} succeeds."
    return Outcome(*verdict(free, 1), [*_working(side), *_free_successes(side), result], side.consequences())


def _dice_line(side: RolledPool, rolled: list[int], complexity: int) -> str:
    free = f" + {side.pool.free_successes} automatic" if side.pool.free_successes else ""
    free = side.actor.veil(free) if side.actor else free
    return f"{reports.shown(rolled, complexity)}{free} → {bold(successes(side.successes(rolled, complexity)))}"


def task_line(complexity: int, difficulty: int | None = None) -> str:
    named = f"Complexity {complexity} ({RULES['complexities'][complexity - 1]})"
    return f"{named}, Difficulty {difficulty}" if difficulty else named


def verdict(hits: int, difficulty: int) -> tuple[str, Tone]:
    return ("Success", Tone.GOOD) if hits >= difficulty else ("Failure", Tone.BAD)


@dataclass(frozen=True, slots=True)
class Attempt:
    own: RolledPool
    complexity: int | None
    difficulty: int = 1
    reserves: Pools | None = None
    """The pools that a second chance could draw on, if the campaign allows one."""

    @property
    def what(self) -> str:
        return f"rolls {self.own.names}"

    def has_second_chance(self, hits: int) -> bool:
        others = self.reserves.others(self.own.pool.name) if self.reserves and hits < self.difficulty else ()
        # An NPC always has one, so that the button does not reveal its pools.
        npc = self.own.actor is not None and self.own.actor.npc
        return any(npc or hits + pool.left >= self.difficulty for pool in others)

    def roll(self, tray: Tray) -> Outcome:
        own = self.own
        complexity = self.complexity
        if complexity == EASY:
            return Outcome("Success", Tone.GOOD, [f"{task_line(EASY)} needs no roll, and spends nothing."])
        rolled = own.roll(tray)
        merit = pools.merit(rolled, [SIDES] * len(rolled))
        if complexity is None:
            return _at_any_complexity(own, rolled, merit)
        hits = own.successes(rolled, complexity)
        follow_ups = []
        if self.has_second_chance(hits):
            failed = FailedRoll(pool=own.pool.name, complexity=complexity, difficulty=self.difficulty, successes=hits)
            follow_ups = [FollowUp("Second chance", "second-chance", failed)]
        lines = [*_working(own), task_line(complexity, self.difficulty), _dice_line(own, rolled, complexity)]
        return Outcome(*verdict(hits, self.difficulty), lines, own.consequences(), merit, follow_ups)

    def _chance(self, complexity: int, difficulty: int) -> Fraction:
        return Fraction(1) if complexity == EASY else chances.at_least(self.own.success_chances(complexity), difficulty)

    def odds(self) -> Report:
        by_complexity = {each: self._chance(each, self.difficulty) for each in (EASY, *ROLLED)}
        heading = f"Success at each Complexity, with Difficulty {self.difficulty}"
        lines = [*_working(self.own), *_free_successes(self.own), *reports.ladder_lines(heading, by_complexity)]
        if self.complexity is None:
            highest = reports.mean(pools.highest_chances([SIDES] * self.own.dice))
            return Report(
                f"Mean {highest}", ("The mean is of the highest die.", *lines), reports.chart(heading, by_complexity)
            )
        success = by_complexity[self.complexity]
        results = self.own.success_chances(self.complexity)
        figures = reports.chance_lines({"Success": success, "Failure": 1 - success})
        if self.complexity == EASY:
            return Report(percent(success), (*figures, *lines), reports.chart(heading, by_complexity, [EASY]))
        near = range(max(1, self.difficulty - 5), min(max(results), self.difficulty + 6) + 1)
        ladder = {each: chances.at_least(results, each) for each in (*near, self.difficulty)}
        heading = f"Success at each Difficulty, with Complexity {self.complexity}"
        figures += [*lines, *reports.ladder_lines(heading, ladder)]
        return Report(percent(success), tuple(figures), reports.chart(heading, ladder, [self.difficulty]))


@dataclass(frozen=True, slots=True)
class Contest:
    own: RolledPool
    other: RolledPool
    names: tuple[str, str]
    complexity: int

    @property
    def what(self) -> str:
        return f"rolls {self.own.names} against {self.names[1]}"

    def roll(self, tray: Tray) -> Outcome:
        lines = [task_line(self.complexity)]
        hits = []
        rolled = [self.own.roll(tray), self.other.roll(tray)]
        for name, side, dice in zip(self.names, (self.own, self.other), rolled, strict=True):
            hits.append(side.successes(dice, self.complexity))
            lines += ["", f"{bold(name)}, {side.names}", *_working(side), _dice_line(side, dice, self.complexity)]
        title, tone = reports.winner(self.names, hits[0] - hits[1]) if any(hits) else ("Both fail", Tone.EVEN)
        merit = pools.merit(rolled[0], [SIDES] * len(rolled[0]))
        return Outcome(title, tone, lines, [*self.own.consequences(), *self.other.consequences()], merit)

    def odds(self) -> Report:
        own = self.own.success_chances(self.complexity)
        other = self.other.success_chances(self.complexity)
        win, level = chances.beats(own, other)
        both_fail = own.get(0, Fraction()) * other.get(0, Fraction())
        under = reports.effect_lines(self.own, self.other)
        return reports.contest(self.names, win, 1 - win - level, *under, tie=level - both_fail, both_fail=both_fail)


@dataclass(frozen=True, slots=True)
class SecondChance:
    """More dice, which add to the successes already rolled."""

    failed: FailedRoll
    actor: PegasusActor
    draw: Draw

    @property
    def what(self) -> str:
        return f"takes a second chance at {self.failed.pool}"

    def roll(self, tray: Tray) -> Outcome:
        failed = self.failed
        rolled = tray.roll(self.draw.dice, SIDES, self.actor)
        hits = failed.successes + pools.successes(rolled, failed.complexity)
        added = f"From {self.draw.pool}: {reports.shown(rolled, failed.complexity)}"
        total = f"{failed.successes} before + {hits - failed.successes} now → {bold(successes(hits))}"
        lines = [task_line(failed.complexity, failed.difficulty), added, total]
        return Outcome(*verdict(hits, failed.difficulty), lines, [Consequence(self.actor, self.draw)])

    def odds(self) -> Report:
        pool = Pool(self.draw.pool, self.draw.dice, free_successes=self.failed.successes)
        return Attempt(RolledPool(pool), self.failed.complexity, self.failed.difficulty).odds()

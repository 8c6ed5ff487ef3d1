"""Turns the options of `/roll` into a Pegasus roll, or refuses them."""

import re
from collections.abc import Mapping

from bot.engines.core.outcomes import Rollable, RollOptions
from bot.engines.core.scene import Scene, within_dice_limit
from bot.engines.core.system import GameOption, RollRules
from bot.engines.games.pegasus.drawing import Draw, refuse_overdraft
from bot.engines.games.pegasus.rolls import Attempt, Contest, RolledPool
from bot.engines.games.pegasus.setting import EASY, IMPOSSIBLE, KARMA, PegasusSetting
from bot.engines.games.pegasus.sheet import HUMAN_LIMIT, PegasusActor, PegasusSheet, Pool, Pools, Training
from bot.engines.sheets.names import find, fold
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import count, listing

_COMPLEXITY = GameOption("The number that each die has to reach, in a game that has one.", 0, 100)
_COUNTED = re.compile(r"(\d{1,6}) ?(\D.*)|(.*\D) (\d{1,6})")


def pool_of(actor: PegasusActor, typed: str, pools: Pools) -> Pool:
    attributes = pools.setting.attributes
    unranked = [name for name, rank in actor.sheet.traits.items() if not rank]
    # What cannot be rolled is recognised, to say why, but never suggested.
    meant = [name for name in (*attributes, *unranked) if fold(name).startswith(fold(typed))]
    name = actor.pick(typed, [*pools.names, *meant], "pool", own=pools.own)
    if name in attributes:
        own = [] if actor.npc else [skill for skill in actor.sheet.skills if name in pools.rating(skill).links]
        users = listing(dict.fromkeys([*own, *pools.setting.users_of(name)]), "or", most=40)
        raise Refusal(
            f"{name} is an attribute, and attributes are never rolled. Roll what uses it: {users or 'a skill'}."
        )
    if name in unranked:
        raise Refusal(
            f"{name} has no rank, so it is no pool.",
            typed=f"Give it one like {code(f'trait {name} 2')}.",
            tapped="Give it one with “Edit” on the sheet.",
        )
    return pools[name]


def _counted(part: str, known: list[str]) -> tuple[int | None, str]:
    """The number and the name of `2 Karma` or `Karma 2`."""
    found = _COUNTED.fullmatch(part)
    if found is None or find(part, known):
        return None, part
    return int(found[1] or found[4]), found[2] or found[3]


def _rolled_pool(options: RollOptions, actor: PegasusActor, pools: Pools) -> RolledPool:
    parts = [options.what] if "+" in options.what and find(options.what, pools.names) else options.parts
    if len(parts) > 2:
        raise Refusal(
            typed=f"A roll draws on one other pool at most, like {code(f'{parts[0]} + 2 Karma')}.",
            tapped="A roll draws on one other pool at most.",
        )
    # The part with a number is the draw, whichever comes first.
    counted = sorted((_counted(part, pools.names) for part in parts), key=lambda pair: pair[0] is not None)
    number, rolled = counted[0]
    pool = pool_of(actor, rolled, pools)
    draw = None
    if number is not None:
        raise Refusal(
            f"The sheet says how many dice {pool.name} has.", typed=f"Add or remove some with {code('modifier:')}."
        )
    if pool.aptitude == 0:
        raise Refusal(f"{actor.name} has no aptitude for {pool.name}, and cannot try it.")
    for number, typed in counted[1:]:
        source = pool_of(actor, typed, pools)
        if source.name == pool.name:
            raise Refusal(f"{pool.name} is the pool that is rolled, so it cannot be drawn on. Draw on another.")
        draw = Draw(pool=source.name, dice=1 if number is None else number)
        refuse_overdraft(actor, source, draw.dice)
    own = RolledPool(pool, actor, options.modifier or 0, draw, pools.setting.refresh == "use")
    within_dice_limit(own.dice)
    return own


def _opposing_pool(opponent: PegasusActor, against: str | None, rolled: str, pools: Pools) -> Pool:
    theirs = Pools(opponent.sheet, pools.setting)
    if against and "+" in against and not find(against, theirs.names):
        raise Refusal("Only the roller draws on another pool.", typed=f"Name one pool in {code('against:')}.")
    unanswerable = opponent.concealed and not against and rolled in pools.sheet.traits
    if not unanswerable and (name := against or find(rolled, theirs.names)):
        return pool_of(opponent, name, theirs)
    if rolled not in pools.sheet.skills:
        raise Refusal(
            f"{opponent.name} cannot answer with {rolled}.",
            typed=f"Name their pool in {code('against:')}.",
            tapped="Ask a GM.",
        )
    # A skill of the roller's own, which anyone else tries unskilled.
    unskilled = Training(attributes=pools.rating(rolled).links, category=pools.rating(rolled).category)
    return Pools(opponent.sheet.but(skills={rolled: unskilled}), pools.setting).rating(rolled).pool(rolled)


def _refuse_bad_task(complexity: int | None, difficulty: int | None) -> None:
    if complexity is not None and not EASY <= complexity <= IMPOSSIBLE:
        raise Refusal(f"Complexity runs from {EASY} to {IMPOSSIBLE}.", typed=f"Try {code('complexity:3')}.")
    if difficulty is not None and (complexity is None or difficulty < 1):
        example = code("complexity:3 difficulty:2")
        raise Refusal(
            "Difficulty is how many dice, 1 or more, have to reach the complexity.",
            typed=f"Give both, like {example}.",
            tapped="Choose a complexity too.",
        )


class PegasusRolls(RollRules[PegasusSheet, PegasusSetting]):
    own_options: Mapping[str, GameOption] = {"complexity": _COMPLEXITY}

    def example_roll(self, setting: PegasusSetting) -> str:
        return f"what:{next(iter(setting.links()), KARMA)} complexity:3"

    def menu(self, sheet: PegasusSheet, setting: PegasusSetting) -> list[str]:
        return Pools(sheet, setting).own

    def plan(
        self, options: RollOptions, actor: PegasusActor, opponent: PegasusActor | None, scene: Scene[PegasusSetting]
    ) -> Rollable:
        setting = scene.setting
        pools = Pools(actor.sheet, scene.setting)
        own = _rolled_pool(options, actor, pools)
        complexity = options.game_options.get("complexity", pools.complexity(own.pool.name))
        _refuse_bad_task(complexity, options.difficulty)
        if complexity == IMPOSSIBLE and (own.pool.aptitude or 0) < HUMAN_LIMIT and not scene.by_gm:
            raise Refusal(
                f"Complexity {IMPOSSIBLE} needs magic or superhuman skill: an aptitude of {HUMAN_LIMIT}, "
                f"or a roll that the GM makes or calls with {code('/call')}."
            )
        if opponent is None:
            reserves = pools if setting.second_chance and not own.draw else None
            return Attempt(own, complexity, options.difficulty or 1, reserves)
        if complexity is None or complexity == EASY:
            raise Refusal(
                typed=f"Both sides of an opposed roll need one complexity of 2 or more, like {code('complexity:3')}.",
                tapped="Both sides of an opposed roll need one complexity of 2 or more.",
            )
        theirs = RolledPool(
            _opposing_pool(opponent, options.against, own.pool.name, pools), opponent, refreshes=own.refreshes
        )
        within_dice_limit(theirs.dice)
        return Contest(own, theirs, (actor.name, opponent.name), complexity)


def sheetless(dice: int, complexity: int, difficulty: int | None, _setting: PegasusSetting) -> Attempt:
    _refuse_bad_task(complexity, difficulty)
    return Attempt(RolledPool(Pool(count(within_dice_limit(dice), "die", "dice"), dice)), complexity, difficulty or 1)

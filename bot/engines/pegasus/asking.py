"""From what a player typed to a roll of Pegasus, or the reason why there is none."""

import re

from bot.engines.names import find
from bot.engines.outcomes import Ask, Check
from bot.engines.pegasus.drawing import Draw, refuse_overdraft
from bot.engines.pegasus.rolls import EASY, IMPOSSIBLE, Attempt, Contest, Hand
from bot.engines.pegasus.setting import PegasusSetting
from bot.engines.pegasus.sheet import HUMAN_LIMIT, Hero, Pool, Pools
from bot.engines.scene import Scene, within_dice_limit
from bot.markup import code
from bot.refusal import Refusal
from bot.wording import count, listing

_COUNTED = re.compile(r"(\d{1,6}) ?(\D.*)|(.*\D) (\d{1,6})")


def pool_of(actor: Hero, typed: str, setting: PegasusSetting) -> Pool:
    mine = Pools(actor.sheet, setting)
    unranked = [name for name, rank in actor.sheet.traits.items() if not rank]
    name = actor.pick(typed, [*mine.names(), *setting.attributes, *unranked], "pool", own=mine.own())
    if name in setting.attributes:
        own = (skill for skill in actor.sheet.skills if not actor.npc and name in mine.links(skill))
        users = listing(dict.fromkeys([*own, *setting.users_of(name)]), "or", most=40)
        raise Refusal(
            f"{name} is an attribute, and attributes are never rolled. Roll what uses it: {users or 'a skill'}."
        )
    if name in unranked:
        raise Refusal(f"{name} has no rank, so it is no pool. Give it one like {code(f'trait {name} 2')}.")
    return mine[name]


def _hand(ask: Ask, actor: Hero, setting: PegasusSetting) -> Hand:
    known = Pools(actor.sheet, setting).names()
    parts = [ask.what] if find(ask.what, known) else ask.parts
    if len(parts) > 2:
        raise Refusal(f"A roll draws on one other pool at most, like {code(f'{parts[0]} + 2 Karma')}.")
    counted = [None if find(part, known) else _COUNTED.fullmatch(part) for part in parts]
    if counted[0] and len(parts) == 2 and not counted[1]:
        parts, counted = parts[::-1], counted[::-1]
    pool, draw = pool_of(actor, parts[0], setting), None
    if pool.aptitude == 0:
        raise Refusal(f"{actor.name} has no aptitude for {pool.name}, and cannot try it.")
    if len(parts) == 2:
        found = counted[1]
        source = pool_of(actor, (found[2] or found[3]) if found else parts[1], setting)
        if source.name == pool.name:
            raise Refusal(f"{pool.name} is the pool that is rolled, so it cannot be drawn on. Draw on another.")
        draw = Draw(pool=source.name, dice=int(found[1] or found[4]) if found else 1)
        refuse_overdraft(actor, source, draw.dice)
    hand = Hand(pool, actor, ask.modifier or 0, draw, setting.refresh == "use")
    within_dice_limit(hand.dice)
    return hand


def _refuse_bad_task(complexity: int | None, difficulty: int | None) -> None:
    if complexity is not None and not EASY <= complexity <= IMPOSSIBLE:
        raise Refusal(f"Complexity runs from {EASY} to {IMPOSSIBLE}. Try {code('complexity:3')}.")
    if difficulty is not None and (complexity is None or difficulty < 1):
        example = code("complexity:3 difficulty:2")
        raise Refusal(
            f"Difficulty is how many dice, 1 or more, have to reach the complexity. Give both, like {example}."
        )


def check(ask: Ask, actor: Hero, opponent: Hero | None, scene: Scene[PegasusSetting]) -> Check:
    setting = scene.setting
    _refuse_bad_task(ask.complexity, ask.difficulty)
    hand = _hand(ask, actor, setting)
    if ask.complexity == IMPOSSIBLE and (hand.pool.aptitude or 0) < HUMAN_LIMIT and not scene.by_gm:
        raise Refusal(
            f"Complexity {IMPOSSIBLE} needs magic or superhuman skill: an aptitude of {HUMAN_LIMIT}, "
            f"or a roll that the GM makes or calls with {code('/call')}."
        )
    if opponent is None:
        reserves = other_pools(actor, hand.pool.name, setting) if setting.second_chance and not hand.draw else []
        return Attempt(hand, ask.complexity, ask.difficulty or 1, max((pool.left for pool in reserves), default=0))
    if ask.complexity is None or ask.complexity == EASY:
        raise Refusal(f"Both sides of an opposed roll need one complexity of 2 or more, like {code('complexity:3')}.")
    if ask.against and "+" in ask.against:
        raise Refusal(f"Only the roller draws on another pool. Name one pool in {code('against:')}.")
    theirs = Hand(pool_of(opponent, ask.against or hand.pool.name, setting), opponent, refreshes=hand.refreshes)
    return Contest(hand, theirs, (actor.name, opponent.name), ask.complexity)


def other_pools(actor: Hero, rolled: str, setting: PegasusSetting) -> list[Pool]:
    mine = Pools(actor.sheet, setting)
    return [mine[name] for name in mine.names() if name != rolled]


def sheetless(dice: int, complexity: int, difficulty: int | None, _setting: PegasusSetting) -> Attempt:
    _refuse_bad_task(complexity, difficulty)
    return Attempt(Hand(Pool(count(within_dice_limit(dice), "die", "dice"), dice, 0, "")), complexity, difficulty or 1)

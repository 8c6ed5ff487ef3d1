"""A bonus never hurts and a penalty never helps, in the exact odds of every game's rolls."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from bot.dice import summary
from bot.engines.core.actor import Approval
from bot.engines.core.outcomes import RollCommand
from bot.engines.editing.edits import AddEffect
from bot.engines.forge_family import successes
from bot.engines.games.essence import rolls as essence
from bot.engines.games.forge.rolls import Attack as ForgeAttack
from bot.engines.games.freeform import formula_rolls
from bot.engines.games.freeform.methods import METHODS
from bot.engines.games.onyx.rolls import Attack as OnyxAttack
from bot.engines.games.pegasus import rolls as pegasus
from bot.engines.games.pendragon import rolls as pendragon
from bot.engines.games.pendragon.combat.attacks import Melee, Shoot
from bot.engines.games.pendragon.magic import Cast
from bot.engines.registry import SYSTEMS
from bot.engines.rolling import reports
from bot.engines.rolling.plain import PlainDice
from bot.refusal import Refusal
from tests.dice.strategies import pools
from tests.engines.bench import Bench


@dataclass
class Game:
    sheet: str
    """Each `{}` is a number from 1 to 4, and each `{die}` is one of the game's dice."""
    tests: list[dict]
    contests: list[dict]
    attacks: list[RollCommand] = field(default_factory=list)
    reach: int = 4
    """The largest modifier that is tried."""


def rolls_of(names, **options):
    return [{"what": name, **options} for name in names]


GAMES = {
    "essence": Game(
        "Brawn d20+{}, Resolve d4, Charisma d8",
        [*rolls_of(["Brawn", "Brawn + Resolve"], difficulty=15), *rolls_of(["Resolve"], difficulty=3)],
        [*rolls_of(["Brawn", "Resolve + Charisma"]), {"what": "Resolve", "against": "Charisma"}],
    ),
    "forge": Game(
        "Strength {}, Agility {}, Athletics {}, weapon Knife {} (Brawling), armour Vest {}, Defence {}",
        rolls_of(["Athletics", "Agility", "Survival"], difficulty=8),
        [*rolls_of(["Athletics", "Agility"]), {"what": "Athletics", "against": "Agility"}],
        [ForgeAttack(), ForgeAttack(weapon="Unarmed")],
        reach=8,
    ),
    "freeform": Game(
        "Str {}, Notice {}0, Attack d20+Str, Spot = d100<=Notice, Sneak = d20<Str*4, Hit = Attack vs 12, "
        "Dodge = Notice>=d100, Resist = 3d6<=Str+8, Gamble = d6=Str, Pool = Str d6t5, Low = 3d6cs<=Str, Dive = d20-Str",
        [
            *rolls_of(["Spot", "Spot+5", "Sneak", "Hit", "Dodge", "Resist", "Gamble", "d100<=Notice+Str"]),
            *rolls_of(["Attack", "Dive", "Attack+Dive"], difficulty=12),
            *rolls_of(["Pool", "Low"], difficulty=2),
        ],
        [*rolls_of(["Attack", "Dive", "Pool", "d6+Str"]), {"what": "Attack", "against": "Dive"}],
        reach=12,
    ),
    "onyx": Game(
        "Strength {die}, Stamina {die}, Acuity {die}, Survival, specialization Forage (Survival), armour Mail {die}, "
        "weapon Spear {} (Strength) trained, defence Dodge (Agility), technique Lunge, technique Parry ready",
        rolls_of(["Forage", "Strength", "Strength + Survival"], difficulty=7),
        [*rolls_of(["Forage", "Strength"]), {"what": "Strength", "against": "Survival"}],
        [OnyxAttack(), OnyxAttack(technique="Lunge"), OnyxAttack(weapon="Unarmed")],
    ),
    "pegasus": Game(
        "Strength {}, Agility {}, Climbing 1, trait Nose {}, Karma 3",
        rolls_of(["Climbing", "Climbing + 2 Karma", "Language", "Nose", "Acting"], complexity=4, difficulty=2),
        rolls_of(["Climbing", "Climbing + 1 Karma", "Language", "Stamina"], complexity=4),
    ),
    "pendragon": Game(
        "SIZ 1{}, DEX 1{}, STR 1{}, CON 1{}, APP 10, POW 1{}, Sword 2{}, Bow 1{} (3d6), Stealth {}, Valorous 1{}, "
        "armour {}, shield, spell Befuddle",
        rolls_of(["Sword", "Stealth", "DEX", "Valorous", "Cowardly"]),
        [*rolls_of(["Sword", "Stealth", "Valorous"]), {"what": "Stealth", "against": "Awareness"}],
        [Melee(weapon="Sword"), Shoot(weapon="Bow"), Cast(spell="Befuddle")],
        reach=25,
    ),
}


def chance(check):
    """The exact chance that `/odds` has as its title, before it is rounded."""
    modules = (summary, reports, successes, essence, pegasus, pendragon, formula_rolls)
    with pytest.MonkeyPatch.context() as patched:
        for module in modules:
            patched.setattr(module, "percent", str)
        return Fraction(check.odds().title)


@dataclass
class Situation:
    bench: Bench
    roller: object
    opponent: object
    move: dict | RollCommand

    def chance(self, modifier=0):
        if isinstance(self.move, RollCommand):
            return chance(self.move.but(modifier=modifier).plan(self.roller, self.opponent, self.bench.scene()))
        return chance(self.bench.plan(self.roller, opponent=self.opponent, modifier=modifier, **self.move))

    def under(self, side, effect):
        return replace(self, **{side: self.bench.do(getattr(self, side), effect)})


@st.composite
def effects(draw, bench, actor, reach):
    """An effect on every roll, or on some of the sheet's abilities."""
    names = bench.system.sheets.affectable(actor.sheet, bench.setting)
    likely = [name for name in names if name in GAMES[bench.system.key].sheet]
    on = draw(st.lists(st.sampled_from(likely), max_size=3))
    return AddEffect(name="Earlier", modifier=draw(st.integers(-reach, reach)), on=", ".join(on))


@st.composite
def situations(draw, key, *, opposed=False):
    game = GAMES[key]
    bench = Bench(key, roll=draw(st.sampled_from(["none", *METHODS]))) if key == "freeform" else Bench(key)

    def character(name):
        numbers = [draw(st.integers(1, 4)) for _ in range(game.sheet.count("{}"))]
        actor = bench.make(game.sheet.format(*numbers, die=draw(st.sampled_from(["d6", "d10", "d30"]))), name)
        return bench.do(actor, draw(effects(bench, actor, game.reach))) if draw(st.booleans()) else actor

    if key == "freeform" and bench.setting.method and draw(st.booleans()):
        other = character("Bo") if opposed or bench.setting.method.difficulties else None
        return Situation(bench, character("Ida"), other, {"what": draw(st.sampled_from(["Str", "Str+Notice"]))})
    if not opposed and draw(st.booleans()):
        return Situation(bench, character("Ida"), None, draw(st.sampled_from(game.tests)))
    return Situation(bench, character("Ida"), character("Bo"), draw(st.sampled_from([*game.contests, *game.attacks])))


def assert_rising(chance_with, amounts):
    """A roll may refuse a modifier that means nothing to it."""
    chances = []
    for amount in sorted({0, *amounts}):
        try:
            chances.append(chance_with(amount))
        except Refusal as refusal:
            if "exactly its target" not in str(refusal):
                raise
    assert chances and chances == sorted(chances)


def amounts(reach):
    return st.lists(st.integers(-reach, reach).filter(bool), min_size=1, max_size=2)


@pytest.mark.parametrize("game", SYSTEMS)
@given(data=st.data())
def test_any_higher_modifier_gives_at_least_the_same_chance(game, data):
    assert_rising(data.draw(situations(game)).chance, data.draw(amounts(GAMES[game].reach)))


@pytest.mark.parametrize("game", SYSTEMS)
@pytest.mark.parametrize(("side", "sign"), [("roller", 1), ("opponent", -1)])
@given(data=st.data())
def test_any_higher_effect_is_at_least_as_good_for_its_bearer(game, side, sign, data):
    situation, reach = data.draw(situations(game, opposed=side == "opponent")), GAMES[game].reach
    effect = data.draw(effects(situation.bench, getattr(situation, side), reach)).but(name="Later")
    assert_rising(
        lambda amount: sign * situation.under(side, effect.but(modifier=amount)).chance(), data.draw(amounts(reach))
    )


@pytest.mark.parametrize("game", SYSTEMS)
@given(data=st.data())
def test_any_effect_that_a_player_may_take_freely_does_not_help_them(game, data):
    """Its name may be that of an effect which they are under already, or one that the game gives a meaning."""
    situation = data.draw(situations(game))
    bench, roller = situation.bench, situation.roller
    name = data.draw(st.sampled_from(["Earlier", "earlier", "Cursed", "Inspired", "Knocked down", "Bladesharp"]))
    effect = data.draw(effects(bench, roller, GAMES[game].reach)).but(name=name)
    is_free = effect.apply(roller, bench.scene()).approval is Approval.NEVER
    assert not is_free or situation.under("roller", effect).chance() <= situation.chance()


@pytest.mark.parametrize("comparator", ["<", "<=", ">", ">=", "="])
@given(pool=st.sampled_from(["d20", "3d6"]) | pools(), target=st.sampled_from(["2", "7", "d6"]), modifiers=amounts(6))
def test_any_higher_modifier_gives_plain_dice_at_least_the_same_chance(pool, comparator, target, modifiers):
    text = f"({pool}){comparator}{target}"
    try:
        chance(PlainDice.of(text))
    except Refusal:
        reject()
    assert_rising(lambda modifier: chance(PlainDice.of(text, modifier)), modifiers)

"""Spending advances in Pegasus."""

from bot.engines import advances
from bot.engines.layout import Purchase
from bot.engines.names import fold, with_name
from bot.engines.outcomes import Change
from bot.engines.pegasus.setting import RULES, PegasusSetting
from bot.engines.pegasus.sheet import HUMAN_LIMIT, Hero, Pools, refuse_past_aptitude
from bot.markup import bold
from bot.refusal import Refusal

COSTS: dict[str, int] = RULES["costs"]
HIGHEST_BOUGHT: int = RULES["highest_bought_attribute"]
PRICES = (
    f"{advances.price(COSTS['skill'])} raises a skill by a rank, up to its aptitude. "
    f"{advances.price(COSTS['attribute'])} raise an attribute, up to {HIGHEST_BOUGHT}. {advances.HOW_TO_EARN}"
)


def purchases(actor: Hero, setting: PegasusSetting) -> list[Purchase]:
    pools = Pools(actor.sheet, setting)
    ranks = {
        "attribute": [(name, pools.attribute(name), HIGHEST_BOUGHT) for name in setting.attributes],
        "skill": [
            (name, pools.training(name).rank, pools.aptitude(pools.links(name)))
            for name in sorted(pools.skills(), key=fold)
        ],
    }
    return [
        Purchase(
            name,
            f"{name} {rank} → {rank + 1}",
            advances.price(cost),
            f"Raise {'a' if kind == 'skill' else 'an'} {kind}",
        )
        for kind, cost in COSTS.items()
        if actor.sheet.advances >= cost
        for name, rank, limit in ranks[kind]
        if rank < limit
    ]


def advance(actor: Hero, typed: str, setting: PegasusSetting) -> Change:
    sheet, pools = actor.sheet, Pools(actor.sheet, setting)
    name = actor.pick(typed, [*pools.skills(), *setting.attributes], "skill or attribute", own=sheet.skills)
    if name in setting.attributes:
        if (rank := pools.attribute(name) + 1) > HIGHEST_BOUGHT:
            raise Refusal(f"Advances raise an attribute up to {HIGHEST_BOUGHT}. Rank {HUMAN_LIMIT} is the GM's to set.")
        line = f"{name} {bold(rank)} (was {rank - 1})"
        return advances.spend(actor, COSTS["attribute"], line, attributes=with_name(sheet.attributes, name, rank))
    training = pools.training(name)
    refuse_past_aptitude(pools, name, training.rank + 1)
    line = f"{name} {bold(training.rank + 1)} (was {training.rank})"
    return advances.spend(
        actor, COSTS["skill"], line, skills=sheet.skills | {name: training.but(rank=training.rank + 1)}
    )

"""A rolled Pegasus character, made of what the campaign has defined."""

from bot.engines.core.scene import Tray
from bot.engines.core.starts import STARTS, Allowance, Ask, Choose, Rate, StartRules, Step, best_of, one_of, shared_out
from bot.engines.games.pegasus.setting import PegasusSetting
from bot.engines.games.pegasus.sheet import PegasusSheet, Pools, Training

START = STARTS["pegasus"]
_LEARNABLE = ("common", "uncommon")


class PegasusStart(StartRules[PegasusSheet, PegasusSetting]):
    def roll(self, setting: PegasusSetting, tray: Tray) -> PegasusSheet:
        # A sheet with no race is a human, unless a race stands for that.
        races: list[str | None] = list(setting.races)
        if all(setting.races.values()):
            races.append(None)
        born = Pools(PegasusSheet(race=one_of(tray, races)), setting)
        defaults = {name: born.attribute(name) for name in setting.attributes}
        attributes = shared_out(
            tray, defaults, START["attribute_points"], lambda name: born.for_race(name, START["highest_attribute"])
        )
        pools = Pools(born.sheet.but(attributes=attributes), setting)

        def aptitude(name: str) -> int:
            return pools.rating(name).aptitude

        learnable = [name for name, skill in setting.skills.items() if skill.category in _LEARNABLE and aptitude(name)]
        chosen = best_of(tray, (name for name in learnable if name in START["fighting"]), 1, aptitude)
        chosen += best_of(
            tray, (name for name in learnable if name not in chosen), START["skills"] - len(chosen), aptitude
        )
        ranks = shared_out(tray, dict.fromkeys(chosen, 1), START["ranks"] - len(chosen), aptitude)
        return pools.sheet.but(skills={name: Training(rank=rank) for name, rank in ranks.items()})

    def allowances(self, sheet: PegasusSheet, setting: PegasusSetting) -> list[Allowance]:
        pools = Pools(sheet, setting)
        defaults = Pools(sheet.but(attributes={}), setting)
        points = sum(pools.attribute(name) - defaults.attribute(name) for name in setting.attributes)
        # The first rank of an automatic skill is free.
        ratings = (pools.rating(name) for name in sheet.skills)
        ranks = sum(rating.rank - 1 if rating.category == "automatic" else rating.rank for rating in ratings)
        return [
            Allowance("attribute points", points, START["attribute_points"]),
            Allowance("ranks", ranks, START["ranks"]),
        ]

    def stages(self, sheet: PegasusSheet, setting: PegasusSetting) -> list[list[Step]]:
        points, ranks = self.allowances(sheet, setting)
        unusual = [name for name, skill in setting.skills.items() if skill.category not in _LEARNABLE]
        return [
            [Ask("Race", "race")],
            [
                Ask("Attributes", "attribute", points),
                Choose("Skills", "skill", START["skills"], first=START["fighting"], without=unusual),
            ],
            [Rate("Ranks", "skill", sheet.skills, range(1, START["ranks"] + 1), ranks)],
        ]

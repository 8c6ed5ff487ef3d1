"""What `/advance` offers in PenDragon Pass: Status points, and where to find checks and training."""

from bot.engines.core.actor import Change
from bot.engines.core.scene import AdvancementRules, Scene
from bot.engines.games.pendragon import experience
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets.abilities import STATUS_A_POINT
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.sheets.layout import Purchase
from bot.text.markup import code
from bot.text.wording import count, listing


class PendragonAdvancement(AdvancementRules[PendragonSheet, PendragonSetting]):
    def balance(self, sheet: PendragonSheet) -> str:
        held = {"Status point": sheet.status_points, "saved training": sheet.saved_trainings}
        return listing(count(amount, unit) for unit, amount in held.items() if amount)

    def purchases(self, actor: PendragonActor, scene: Scene[PendragonSetting]) -> list[Purchase]:
        return experience.purchases(actor.sheet, scene.setting)

    def prices(self, scene: Scene[PendragonSetting]) -> str:
        if scene.setting.winter:
            winter = f"It is winter, so there are also {code('/pendragon experience')} and {code('/pendragon train')}."
        else:
            winter = f"Checks and training wait for {code('/pendragon winter')}."
            winter += f" Trainings saved from skipped years are spent with {code('/pendragon train')}."
        return f"Each {STATUS_A_POINT:,} Status gives a point for any skill, trait, passion or statistic. {winter}"

    def occasion(self, setting: PendragonSetting) -> str:
        return f"{'Winter of the' if setting.winter else 'The'} year {setting.year}"

    def advance(self, actor: PendragonActor, name: str, words: str, scene: Scene[PendragonSetting]) -> Change:
        return experience.spend_status_point(actor, name, scene.setting)

"""Essence, by William Moore."""

from bot.engines.core.system import GameSystem
from bot.engines.games.essence import advancement
from bot.engines.games.essence.advancement import Award, ChangeAspect, ChangeMotivation, Earn, Swap
from bot.engines.games.essence.menus import EssenceMenus
from bot.engines.games.essence.rolls import EssenceRolls
from bot.engines.games.essence.sheet import EssenceSetting
from bot.engines.games.essence.sheet_rules import EssenceSheets
from bot.engines.games.essence.usual_start import EssenceStart
from bot.text.markup import code

SYSTEM = GameSystem(
    key="essence",
    title="Essence",
    summary=(
        "Five attributes share out d20, d12, d8, d6 and d4. The GM names a difficulty from 1 to 20, and you roll "
        f"each attribute that bears on the task: {code('/roll what:Knowledge + Understanding difficulty:9')}. "
        "The highest die counts, and reaching the difficulty succeeds.\n\n"
        f"{advancement.PRICES} Spend with {code('/advance')}.\n\n"
        f"Build the setting together with {code('/world zero')}. With no sheet: {code('/essence roll dice:d8 d6')}."
    ),
    setting_type=EssenceSetting,
    sheets=EssenceSheets(),
    rolls=EssenceRolls(),
    advancement=advancement.EssenceAdvancement(),
    starts=EssenceStart(),
    menus=EssenceMenus(),
    commands=(Earn, Award, Swap, ChangeAspect, ChangeMotivation),
    retires_in_session=False,
    begins_with_session_zero=True,
)

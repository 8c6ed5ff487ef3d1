"""Onyx Sky, by Justin Halliday."""

from bot.engines.core.system import GameSystem
from bot.engines.forge_family import recovery
from bot.engines.forge_family.family_sheets import FamilyDefinitions, FamilySetting, LoseHealth
from bot.engines.games.onyx import advancement, fighting, rolls
from bot.engines.games.onyx.actions import ACTIONS
from bot.engines.games.onyx.menus import OnyxMenus
from bot.engines.games.onyx.sheet_rules import OnyxSheets
from bot.engines.games.onyx.usual_start import OnyxStart
from bot.text.markup import code

SYSTEM = GameSystem(
    key="onyx",
    title="Onyx Sky",
    summary=(
        "Roll the attribute's die, a second if the skill is trained, and a third for a specialization. Each die that "
        f"reaches the difficulty is a success: {code('/roll what:Acuity difficulty:7')}.\n\n"
        "“Attack” rolls against the target's highest defence die, and each success deals the weapon's "
        f"damage.\n\n{recovery.SUMMARY}\n\n{advancement.PRICES}"
    ),
    setting_type=FamilySetting,
    sheets=OnyxSheets(),
    rolls=rolls.OnyxRolls(),
    advancement=advancement.OnyxAdvancement(),
    definitions=FamilyDefinitions(),
    combat=fighting.OnyxCombat(),
    starts=OnyxStart(),
    menus=OnyxMenus(),
    actions=ACTIONS,
    commands=(LoseHealth, recovery.BePatchedUp),
)

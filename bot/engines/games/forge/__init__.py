"""Forge Engine, by Justin Halliday."""

from bot.engines.core.system import GameSystem
from bot.engines.forge_family import recovery
from bot.engines.forge_family.family_sheets import FamilyDefinitions, FamilySetting, LoseHealth
from bot.engines.games.forge import advancement, fighting, rolls
from bot.engines.games.forge.actions import ACTIONS
from bot.engines.games.forge.menus import ForgeMenus
from bot.engines.games.forge.sheet_rules import ForgeSheets
from bot.engines.games.forge.usual_start import ForgeStart
from bot.text.markup import code

SYSTEM = GameSystem(
    key="forge",
    title="Forge Engine",
    summary=(
        "Roll as many d10s as your attribute and skill add up to. Each die that reaches the difficulty is a success: "
        f"{code('/roll what:Athletics difficulty:8')}.\n\n"
        "“Attack” adds the weapon's dice, and rolls against the target's highest defence die. "
        f"Each success costs 1 Health.\n\n{recovery.SUMMARY}\n\n{advancement.PRICES}"
    ),
    setting_type=FamilySetting,
    sheets=ForgeSheets(),
    rolls=rolls.ForgeRolls(),
    advancement=advancement.ForgeAdvancement(),
    definitions=FamilyDefinitions(),
    combat=fighting.ForgeCombat(),
    starts=ForgeStart(),
    menus=ForgeMenus(),
    actions=ACTIONS,
    commands=(LoseHealth, recovery.BePatchedUp),
)

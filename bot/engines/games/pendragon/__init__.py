"""PenDragon Pass, by David Dunham."""

from bot.engines.core.system import Calendar, GameSystem
from bot.engines.games.pendragon import experience, magic, rolls
from bot.engines.games.pendragon.actions import ACTIONS
from bot.engines.games.pendragon.advancement import PendragonAdvancement
from bot.engines.games.pendragon.chronicle import PendragonChronicle
from bot.engines.games.pendragon.combat import attacks, healing
from bot.engines.games.pendragon.definitions import PendragonDefinitions
from bot.engines.games.pendragon.dynasty import family_changes
from bot.engines.games.pendragon.fighting import PendragonCombat
from bot.engines.games.pendragon.menus import PendragonMenus
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheet_rules import PendragonSheets
from bot.engines.games.pendragon.sheets import wounds
from bot.engines.games.pendragon.usual_start import PendragonStart
from bot.engines.games.pendragon.winter import training
from bot.text.markup import code

SYSTEM = GameSystem(
    key="pendragon",
    title="PenDragon Pass",
    setting_type=PendragonSetting,
    summary=(
        "Roll a d20 under your value; exactly the value is a critical. When two roll, the higher success wins: "
        f"{code('/roll')} with {code('opponent:')} and {code('against:')}.\n\n"
        "In a fight, “Attack” settles a whole exchange, down to the wound. Each wound can have "
        f"{code('/pendragon first-aid')} once and the spell Heal once.\n\n"
        f"The GM gives checks with {code('/pendragon check')}. {code('/pendragon winter')} posts a checklist for "
        "experience, training and family, and spring turns the year. "
        f"{code('/pendragon skip')} lets the children grow up, and {code('/pendragon heir')} gives one a sheet."
    ),
    sheets=PendragonSheets(),
    rolls=rolls.PendragonRolls(),
    advancement=PendragonAdvancement(),
    definitions=PendragonDefinitions(),
    combat=PendragonCombat(),
    starts=PendragonStart(),
    menus=PendragonMenus(),
    calendar=lambda setting: Calendar(setting.year, setting.elapsed),
    chronicle=PendragonChronicle(),
    actions=ACTIONS,
    commands=(
        attacks.GetUp,
        attacks.TakeDamage,
        healing.Treat,
        experience.GrantChecks,
        experience.RollExperience,
        experience.GainStatus,
        magic.SpendMagic,
        magic.AddLastingSpell,
        magic.UseDivineSpell,
        wounds.Hurt,
        family_changes.Marry,
        training.RollTraining,
        training.Train,
        training.FillSkills,
    ),
)

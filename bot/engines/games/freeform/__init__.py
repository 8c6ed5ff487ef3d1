"""Any other game: a sheet of named numbers and named rolls."""

from bot.engines.core.menus import Option
from bot.engines.core.system import FirstOption, GameSystem
from bot.engines.games.freeform.actions import ACTIONS
from bot.engines.games.freeform.advancement import FreeformAdvancement
from bot.engines.games.freeform.definitions import FreeformDefinitions
from bot.engines.games.freeform.menus import FreeformMenus
from bot.engines.games.freeform.methods import METHODS
from bot.engines.games.freeform.rolls import FreeformRolls
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.games.freeform.sheet_rules import FreeformSheets
from bot.text.markup import code

SYSTEM = GameSystem(
    key="freeform",
    title="Freeform",
    summary=(
        "For any other game. A sheet is numbers and rolls with names of your own, and a roll may use any of them: "
        f"{code('Str 3, Attack d20+Str+2')}.\n\n"
        f"A GM says how a number is rolled, with {code('/campaign option name:roll')}, and gives every sheet the "
        f"game's moves with {code('/campaign define')}. A roll with dice of its own is rolled as it is written.\n\n"
        f"Roll a name, or dice with names in them: {code('/roll what:Attack difficulty:15')} or "
        f"{code('/roll what:d20+Str')}. Reaching the difficulty succeeds, and against an opponent the higher total "
        f"wins.\n\n{FreeformAdvancement.price_list} Spend them with {code('/advance')}."
    ),
    setting_type=FreeformSetting,
    sheets=FreeformSheets(),
    rolls=FreeformRolls(),
    advancement=FreeformAdvancement(),
    definitions=FreeformDefinitions(),
    first_option=FirstOption(
        "roll",
        "How does the game roll a number?",
        [Option(method.label, name, method.about) for name, method in METHODS.items()],
    ),
    menus=FreeformMenus(),
    actions=ACTIONS,
)

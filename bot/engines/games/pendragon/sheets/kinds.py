"""The kinds of entry on a PenDragon Pass sheet, in the order in which they are read."""

from bot.engines.games.pendragon.sheets import body_kinds, standing_kinds
from bot.engines.games.pendragon.sheets.ability_kinds import CHECKS, PASSIONS, SKILLS, STATISTIC_VALUES
from bot.engines.games.pendragon.sheets.body_kinds import BODY, CONDITION, WOUNDS
from bot.engines.games.pendragon.sheets.child_kinds import CHILDREN
from bot.engines.games.pendragon.sheets.directed_kinds import DIRECTED_TRAITS
from bot.engines.games.pendragon.sheets.family_kinds import PARENTS, SPOUSE
from bot.engines.games.pendragon.sheets.magic_kinds import DIVINE, LASTING, SPELLS
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet
from bot.engines.games.pendragon.sheets.standing_kinds import STANDING
from bot.engines.games.pendragon.sheets.trait_kinds import TRAIT_PAIRS
from bot.engines.kinds.declaring import declare

KINDS = declare(
    PendragonSheet,
    STATISTIC_VALUES,
    SKILLS,
    TRAIT_PAIRS,
    PASSIONS,
    DIRECTED_TRAITS,
    *standing_kinds.KINDS,
    *body_kinds.KINDS,
    SPELLS,
    DIVINE,
    LASTING,
    CHECKS,
    PARENTS,
    SPOUSE,
    CHILDREN,
    shown_first=(
        CONDITION,
        STATISTIC_VALUES.section,
        BODY,
        WOUNDS.section,
        SKILLS.section,
        PASSIONS.section,
        DIRECTED_TRAITS.section,
        SPELLS.section,
        DIVINE.section,
        LASTING.section,
        CHECKS.section,
        STANDING,
        PARENTS.section,
        SPOUSE.section,
        CHILDREN.section,
    ),
)

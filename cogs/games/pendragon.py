from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any

from discord.app_commands import Range
from discord.ext import commands

from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.combat.attacks import Melee, Shoot, TakeDamage
from bot.engines.games.pendragon.combat.healing import FirstAid, Rest
from bot.engines.games.pendragon.dynasty.family_step import MOST_SKIPPED
from bot.engines.games.pendragon.experience import GainStatus
from bot.engines.games.pendragon.magic import Cast, castable
from bot.engines.games.pendragon.rolls import sheetless
from bot.engines.games.pendragon.setting import HIGHEST, STATISTICS
from bot.engines.games.pendragon.sheets import weapons
from bot.engines.games.pendragon.winter import training
from bot.services import completion
from bot.services.characters import sheet_changes
from bot.services.games.pendragon import checks, heirs, skipping, tree, winter
from bot.services.games.pendragon import training as train_panel
from bot.services.games.pendragon.weeks import pass_weeks
from bot.services.models.replies import Reply
from bot.services.rolling import game_rolls, group_rolls
from bot.services.runtime.caller import Caller
from bot.ui.commands import Completed, anywhere, command
from bot.ui.options import SEVERAL, Amount, Anyone, Modifier, Note, Own, Readable, Several


def _of_sheet(names: Callable[[Any, Any], Iterable[str]], joined_by: str = "") -> Completed:
    return Completed(
        completion.of_sheet(lambda context, each: names(each.sheet, context.setting), SYSTEM.key, joined_by)
    )


Checkable = Annotated[str, _of_sheet(lambda s, rules: (n for n in s.abilities(rules) if n not in STATISTICS), " + ")]
Trainable = Annotated[
    str, _of_sheet(lambda s, rules: (n for group in training.trainable(s, rules).values() for n in group))
]
Weapon = Annotated[str, _of_sheet(weapons.hand_to_hand)]
Missile = Annotated[str, _of_sheet(lambda sheet, _: weapons.missiles(sheet))]
Spell = Annotated[str, _of_sheet(lambda sheet, _: castable(sheet))]
Child = Annotated[str, Completed(completion.of_sheet(heirs.choices, SYSTEM.key))]
Value = Range[int, 0, HIGHEST]
Years = Range[int, 1, MOST_SKIPPED]
WoundNumber = Range[int, 1, 1000]

_WOUND = "The wound's number on the sheet. By default, the largest that can still be treated."


@anywhere
class Pendragon(commands.GroupCog, description="PenDragon Pass's own commands."):
    @command(value="The value to roll under.", against="The opponent's value, for an opposed roll.")
    async def roll(
        self, caller: Caller, value: Value, modifier: Modifier = 0, against: Value | None = None, odds: bool = False
    ) -> Reply:
        """Roll a d20 against a value, with no sheet."""
        return await game_rolls.sheetless(caller, SYSTEM, partial(sheetless, value, modifier, against), odds=odds)

    @command(
        opponent="Who you fight.",
        weapon="Your hand-to-hand weapon skill.",
        against="GM: what the opponent rolls. By default, their best weapon.",
        opponent_modifier="GM: a bonus or penalty for the opponent.",
    )
    async def melee(
        self,
        caller: Caller,
        opponent: Anyone,
        weapon: Weapon,
        against: Annotated[str, Completed(completion.against)] | None = None,
        modifier: Modifier = 0,
        opponent_modifier: Modifier | None = None,
        character: Own | None = None,
        odds: bool = False,
    ) -> Reply:
        """Fight one exchange: the opposed roll, damage, parry, armour and the wound."""
        melee = Melee(weapon=weapon, against=against, modifier=modifier, opponent_modifier=opponent_modifier)
        return await game_rolls.make(caller, melee, character, opponent, odds=odds)

    @command(target="Who you shoot at.", weapon="A weapon with damage of its own, as in Bow 12 (3d6).")
    async def shoot(
        self,
        caller: Caller,
        target: Anyone,
        weapon: Missile,
        modifier: Modifier = 0,
        character: Own | None = None,
        odds: bool = False,
    ) -> Reply:
        """Shoot or throw a missile."""
        return await game_rolls.make(caller, Shoot(weapon=weapon, modifier=modifier), character, target, odds=odds)

    @command(
        amount="A number or dice.",
        character="Who takes it. A GM can list several, or write party. Dice are rolled for each.",
        ignore_armour="Armour does not help.",
    )
    async def damage(
        self, caller: Caller, amount: Note, character: Several | None = None, ignore_armour: bool = False
    ) -> Reply:
        """Take damage from a fall, a fire or the like."""
        return await group_rolls.make(caller, TakeDamage(amount=amount, ignore_armour=ignore_armour), character)

    @command("first-aid", patient="Who is wounded.", wound=_WOUND, character="Who gives the aid.")
    async def first_aid(
        self,
        caller: Caller,
        patient: Anyone,
        wound: WoundNumber | None = None,
        modifier: Modifier = 0,
        character: Own | None = None,
    ) -> Reply:
        """Bandage a wound. Each can be tried once."""
        return await game_rolls.make(caller, FirstAid(wound=wound, modifier=modifier), character, patient)

    @command(patient="Who rests. By default, everyone.", chirurgeon="Who tends those who need it.", weeks="How many.")
    async def week(
        self, caller: Caller, patient: Own | None = None, chirurgeon: Own | None = None, weeks: Range[int, 1, 52] = 1
    ) -> Reply:
        """GM: let weeks of healing pass."""
        return await pass_weeks(caller, patient, chirurgeon, weeks)

    @command(character="Who rests. By default your character or, for a GM, everyone. A GM can list several.")
    async def rest(self, caller: Caller, character: Several | None = None) -> Reply:
        """Regain Magic points, and let lasting spells end."""
        return await sheet_changes.rest(caller, character, Rest())

    @command(
        spell="A spirit spell or divine magic from your sheet.",
        points="For a variable spell: up to POW / 3. By default, 1.",
        target="Who it is cast on. By default, the caster.",
        wound=_WOUND,
    )
    async def cast(
        self,
        caller: Caller,
        spell: Spell,
        points: Range[int, 1, HIGHEST] | None = None,
        target: Anyone | None = None,
        wound: WoundNumber | None = None,
        modifier: Modifier | None = None,
        character: Own | None = None,
        odds: bool = False,
    ) -> Reply:
        """Cast a spell."""
        cast = Cast(spell=spell, points=points, wound=wound, modifier=modifier)
        return await game_rolls.make(caller, cast, character, target, odds=odds)

    @command(ability="Skills, traits or passions, joined by +.", character=SEVERAL)
    async def check(self, caller: Caller, ability: Checkable, character: Several | None = None) -> Reply:
        """Give a check, to be rolled in winter. From a player, it is a request."""
        return await checks.give(caller, character, ability)

    @command(amount="How much is gained or, below zero, lost.", note="What it is for.", character=SEVERAL)
    async def status(self, caller: Caller, amount: Amount, character: Several | None = None, note: Note = "") -> Reply:
        """Give Status. From a player, it is a request."""
        return await sheet_changes.perform(caller, character, GainStatus(amount=amount, note=note))

    @command()
    async def winter(self, caller: Caller) -> Reply:
        """GM: open winter, with its checklist. In winter, anyone: bring the checklist down."""
        return await winter.begin(caller)

    @command()
    async def experience(self, caller: Caller, character: Own | None = None) -> Reply:
        """In winter, roll your checks."""
        return await winter.roll_experience(caller, character)

    @command(
        ability="What to train, or a spell to learn. Leave all out to choose with buttons.",
        amount="How many points or saved trainings go to it. With spread, how many trainings to roll.",
        spread="Roll 1d6+1 points for skills, instead of taking a single point.",
    )
    async def train(
        self,
        caller: Caller,
        ability: Trainable | None = None,
        amount: Range[int, 1, HIGHEST] | None = None,
        spread: bool = False,
        character: Own | None = None,
    ) -> Reply:
        """Train: one choice each winter, and one for each skipped year."""
        return await train_panel.train(caller, character, ability, amount, spread)

    @command(force="Roll the checks that are left, and drop the training.")
    async def spring(self, caller: Caller, force: bool = False) -> Reply:
        """GM: end winter, with ageing, Status and the new year."""
        return await winter.spring(caller, force=force)

    @command(years="How many.")
    async def skip(self, caller: Caller, years: Years) -> Reply:
        """GM: let quiet years pass, with their births, ageing and trainings."""
        return await skipping.skip(caller, years)

    @command(name="A child on the sheet.", character="The parent.")
    async def heir(self, caller: Caller, name: Child, character: Own | None = None) -> Reply:
        """Start a sheet, ready to play, for a child of 15 or more."""
        return await heirs.make(caller, name, character)

    @command()
    async def family(self, caller: Caller, character: Readable | None = None) -> Reply:
        """Show the family tree."""
        return await tree.show(caller, character)

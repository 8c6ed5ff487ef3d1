"""Resolves a roll in a campaign, by whichever route it comes: its dice, and what follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.engines.core.outcomes import Consequence, Outcome, Rollable, Timing
from bot.engines.core.scene import Throw, Tray
from bot.engines.fights import attacks, energy
from bot.engines.rolling.plain import PlainDice
from bot.engines.sharing.table_rolls import TableOutcome, TableRoll
from bot.refusal import Refusal
from bot.services.core.fighting import CampaignFight
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import Character
from bot.services.models.records import Repeatable
from bot.services.models.replies import Button
from bot.services.rolling.consequences import Consequences
from bot.services.world import tables

Visibility = Literal["public", "private", "blind"]

_MERIT_DIGITS = 6


@dataclass(slots=True)
class PreparedRoll:
    """A roll that nothing can refuse any more, with who makes it and how it is to be shown."""

    rollable: Rollable
    roller: Character | None = None
    others: Sequence[Character] = ()
    note: str | None = None
    visibility: Visibility = "public"
    call: str = ""
    """The board of the call that it answers, if a GM called for it."""
    button: Button | None = None
    footer: str = ""
    typed: str = ""
    """What was rolled, as `/roll what:` takes it, for the menu of a character's latest rolls."""
    again: Repeatable | None = None
    """What the journal keeps for an "Again" button."""
    fight: CampaignFight | None = None
    """The fight in which it counts."""
    backstage: bool = False
    """Whether it is a GM's roll for NPCs alone or on a secret table, of which nothing is posted."""

    @property
    def involved(self) -> list[Character]:
        return [self.roller, *self.others] if self.roller else [*self.others]


@dataclass(slots=True)
class ResolvedRoll:
    roll: PreparedRoll
    outcome: Outcome
    throws: list[Throw]
    consequences: Consequences
    withheld: list[Consequence]
    """What a hidden roll does only once it is revealed."""

    @property
    def merit(self) -> float | None:
        """The roll's merit as the journal keeps it, so that equal rolls tie in a recap whichever post holds them."""
        merit = self.outcome.merit
        return None if merit is None else round(merit, _MERIT_DIGITS)


def resolve(context: CampaignTransaction, roll: PreparedRoll) -> ResolvedRoll:
    """Draw the dice, and apply what follows from them. A public roll reveals its NPCs."""
    is_public = roll.visibility == "public" and not roll.backstage
    for character in roll.involved:
        # Plain dice and tables do not use the sheet, so they need no "Grant".
        if character.waits_in and not isinstance(roll.rollable, PlainDice | TableRoll):
            context.campaign.refuse_if_awaiting_grant(character)
        if character.npc and is_public:
            reveal_npcs(context, [character])
    tray = Tray(context.tray.dice)
    outcome = roll.rollable.roll(tray)
    # Prose may tell a secret table's result, and `/stats` would then show its dice.
    if not (roll.backstage and isinstance(roll.rollable, TableRoll)):
        context.tray.throws += tray.throws
    if isinstance(roll.rollable, TableRoll) and isinstance(outcome, TableOutcome):
        tables.note_roll(context, roll.rollable, outcome, hidden=not is_public)
    if roll.roller:
        _put_in_play(context, roll.roller)

    resolved = ResolvedRoll(
        roll, outcome, tray.throws, Consequences(context, context.rights.is_gm or bool(roll.call)), []
    )
    if roll.fight:
        energy.note_result(roll.fight, outcome)
    following = attacks.keep_offers(roll.fight, outcome.consequences) if roll.fight else outcome.consequences
    if roll.visibility != "public":
        # What a hidden roll costs is known before the dice fall. All else would give its result away.
        resolved.withheld = [each for each in following if each.timing is not Timing.NOW]
        following = [each for each in following if each.timing is Timing.NOW]
    resolved.consequences.apply(following)
    if is_public:
        resolved.consequences.follow_with(outcome.follow_ups, roll.roller)
    if roll.fight:
        roll.fight.refresh(each.actor.id for each in following)
    return resolved


def _put_in_play(context: CampaignTransaction, roller: Character) -> None:
    """A player's first roll in a session puts the sheet in play."""
    campaign = context.campaign
    if not (roller.npc or campaign.in_play(roller)) and campaign.in_session and not campaign.awaits_grant(roller):
        context.save(context.state.characters[roller.id].but(rolled=True))


def reveal_npcs(context: CampaignTransaction, characters: Sequence[Character]) -> None:
    for character in characters:
        if not character.is_public:
            if character.id in context.characters.abbreviated:
                raise Refusal(f"{character.name} is hidden, and only the exact name reveals an NPC. Type it in full.")
            context.save(context.state.characters[character.id].but(revealed=True))

"""Makes a prepared roll in a campaign, in public or hidden."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from bot.engines.core.outcomes import Outcome, Rollable, Timing
from bot.engines.rolling.plain import PlainDice
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import Character
from bot.services.models.records import Kind, PromptKind, RecordDetails
from bot.services.models.replies import Button, Card, Portrait, Reply, Style
from bot.services.rolling.consequences import VIEW, Consequences, stored
from bot.store.journal import Audience
from bot.text.markup import italic

REVEAL = Action[str]("reveal")
routes = Routes()

Visibility = Literal["public", "private", "blind"]
_AUDIENCES = {"public": Audience.PUBLIC, "private": Audience.PRIVATE, "blind": Audience.GMS}


@dataclass(slots=True)
class PreparedRoll:
    """A roll that has passed every check, with who makes it and how it is to be shown."""

    check: Rollable
    roller: Character | None = None
    others: Sequence[Character] = ()
    note: str | None = None
    visibility: Visibility = "public"
    call: str = ""
    """The board of the call that it answers, if a GM called for it."""
    button: Button | None = None
    footer: str = ""
    again: dict[str, Any] | None = None
    """What the journal keeps for an "Again" button."""

    @property
    def involved(self) -> list[Character]:
        return [self.roller, *self.others] if self.roller else [*self.others]

    def card(self, outcome: Outcome, caller_name: str) -> Card:
        lines = [italic(" ".join(self.note.split())), *outcome.lines] if self.note else outcome.lines
        heading = f"{self.roller.name if self.roller else caller_name} {self.check.what}"
        return Card(outcome.title, "\n".join(lines), heading, [], outcome.tone, self.footer)


def draw(context: CampaignTransaction, roll: PreparedRoll) -> Outcome:
    """Draw the dice. That reveals the NPCs of a public roll, and in a session puts the roller in play."""
    public, roller, campaign = roll.visibility == "public", roll.roller, context.campaign
    for character in roll.involved:
        # Plain dice do not use the sheet, so they need no "Grant".
        if character.waits_in and not isinstance(roll.check, PlainDice):
            campaign.refuse_if_awaiting_grant(character)
        if character.npc and public:
            reveal_npcs(context, [character])
    outcome = roll.check.roll(context.tray)
    is_new = roller and not (roller.npc or campaign.in_play(roller))
    if roller and is_new and campaign.in_session and not campaign.awaits_grant(roller):
        context.save(context.state.characters[roller.id].but(rolled=True))
    return outcome


def perform(context: CampaignTransaction, roll: PreparedRoll) -> Reply:
    return conclude(context, roll, draw(context, roll))


def conclude(context: CampaignTransaction, roll: PreparedRoll, outcome: Outcome) -> Reply:
    """Apply what follows from the dice, and record the roll."""
    public, roller, involved = roll.visibility == "public", roll.roller, roll.involved

    card = roll.card(outcome, context.caller.name)
    consequences = Consequences(context, card, by_gm=context.rights.is_gm or bool(roll.call))
    if outcome.consequences:
        # What a hidden roll costs is known before the dice fall. All else would give its result away.
        consequences.apply(each for each in outcome.consequences if public or each.timing is Timing.NOW)
    details: RecordDetails = {"roller": roller.id if roller else None, "merit": outcome.merit, "again": roll.again}
    if roll.call and roll.visibility == "private":
        details["called"] = True
    context.record(card, Kind.ROLL, _AUDIENCES[roll.visibility], involved, **details)
    if not public:
        return _hide(context, roll, outcome, consequences)
    consequences.offer(outcome.follow_ups, roller)
    over = roll.again and any(context.state.characters[each.id].sheet.fallen for each in involved)
    reply = consequences.reply(context.caller.interaction_id, None if over else roll.button)
    for character in involved:
        if character.portrait and not character.is_public:
            reply.thumbnail = Portrait(context.state.id, character.id, character.name)
    return reply


def perform_in_private(context: CampaignTransaction, roll: PreparedRoll) -> Reply:
    """A GM's roll that concerns only NPCs. It applies at once, and nothing is posted in the channel."""
    outcome = roll.check.roll(context.tray)
    consequences = Consequences(context, roll.card(outcome, context.caller.name), by_gm=True)
    consequences.apply(each for each in outcome.consequences if each.timing is not Timing.OFFER)
    return context.record_and_reply(consequences.card, secret=True, about=[roll.roller] if roll.roller else [])


def reveal_npcs(context: CampaignTransaction, characters: Sequence[Character]) -> None:
    for character in characters:
        if not character.is_public:
            if character.id in context.characters.abbreviated:
                raise Refusal(f"{character.name} is hidden, and only the exact name reveals an NPC. Type it in full.")
            context.save(context.state.characters[character.id].but(revealed=True))


def _hide(context: CampaignTransaction, roll: PreparedRoll, outcome: Outcome, consequences: Consequences) -> Reply:
    withheld = {
        "effects": [stored(each) for each in outcome.consequences if each.timing is not Timing.NOW],
        "sequels": list(map(asdict, outcome.follow_ups)),
        "button": roll.button[:2] if roll.button else None,
        "by_gm": consequences.by_gm,
        "boards": [roll.call] if roll.call else [],
    }
    prompt = context.open_prompt(PromptKind.SECRET, roll.roller, "", withheld)
    who = roll.roller.name if roll.roller and not roll.roller.npc else context.caller.name
    private = roll.visibility == "private"
    readers = "The roller and the GMs" if private else "Only the GMs"
    stub = Card("Private roll" if private else "Blind roll", f"{readers} can view it.", f"{who} rolls in secret")
    buttons = [
        Button("View", VIEW.id(context.caller.interaction_id)),
        Button("Reveal", REVEAL.id(prompt.key), Style.MAIN),
    ]
    # The result is an ephemeral reply, so it reaches those whose direct messages are closed.
    result = consequences.card.as_seen(by_gm=all(context.rights.reads(each) for each in context.row.subjects.values()))
    then = [Reply(result, private=True)] if private else []
    return Reply(stub, buttons, board=f"stub:{context.seq}", repost=False, then=then)


@routes.board("stub")
async def _revealed_stub(_context: CampaignContext, _seq: str) -> Reply:
    """What a hidden roll's stub becomes once the roll is revealed."""
    return Reply(Card("Hidden roll", "It has been revealed."), final=True, repost=False)

"""Words resolved rolls, and makes a post and a journal row of them, whether that holds one roll or twenty."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.engines.core.outcomes import Outcome
from bot.services.core import prompts
from bot.services.core.actions import Action
from bot.services.core.prompts import Waiting
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.records import RollSummary
from bot.services.models.replies import Button, Card, Reply
from bot.services.rolling.resolving import PreparedRoll, ResolvedRoll
from bot.text.markup import bold, italic

VIEW = Action[int]("view")

_LONGEST_SUMMARY = 80


class Part(NamedTuple):
    """One of the rolls of a post that holds several."""

    label: str
    """What tells it from the others, such as the pair who fought."""
    resolved: ResolvedRoll


def worded(roll: PreparedRoll, outcome: Outcome, caller_name: str, changes: Sequence[tuple[str, str]] = ()) -> Card:
    """One roll: who rolled what, the result, the dice, and what it changed on each sheet."""
    lines = [italic(" ".join(roll.note.split())), *outcome.lines] if roll.note else outcome.lines
    heading = f"{roll.roller.name if roll.roller else caller_name} {roll.rollable.what}"
    return Card(outcome.title, "\n".join(lines), heading, list(changes), outcome.tone, roll.footer)


def card_of(resolved: ResolvedRoll) -> Card:
    consequences = resolved.consequences
    return worded(resolved.roll, resolved.outcome, consequences.context.caller.name, consequences.changes)


def working(part: Part) -> list[str]:
    """The lines that show a roll's dice, and what it changed."""
    own = card_of(part.resolved)
    return [*filter(None, own.body.split("\n")), *(f"▸ {bold(name)}: {text}" for name, text in own.fields)]


def add_part(card: Card, part: Part, *remarks: str) -> None:
    """Add a roll to a post of several, as one field."""
    title = part.resolved.outcome.title
    card.add(f"{part.label}: {title}", [*working(part), *remarks] or [bold(title)])


def summaries(parts: Sequence[Part], row_roller: str | None) -> list[RollSummary]:
    """What the journal keeps of each roll, for recaps. It also notes whose each die is, for `/stats`."""
    found = []
    for _, resolved in parts:
        own = card_of(resolved)
        roller = resolved.roll.roller.id if resolved.roll.roller else None
        if roller == row_roller:
            roller = None
        for throw in resolved.throws:
            throw.by = throw.by or roller
        card = Card(own.title, Card(body=own.body).summary(_LONGEST_SUMMARY), own.heading, tone=own.tone)
        found.append(RollSummary(card, resolved.merit, roller))
    return found


def open_prompts(card: Card, parts: Sequence[Part]) -> Waiting:
    """Store what the rolls left waiting. Where two buttons would read alike, each names its roll."""
    opened = [(label, resolved.consequences.open_prompts(card)) for label, resolved in parts]
    labels = Counter(button.label for _, waiting in opened for button in waiting.buttons)
    buttons = [
        button._replace(label=f"{button.label}: {label}") if labels[button.label] > 1 else button
        for label, waiting in opened
        for button in waiting.buttons
    ]
    return Waiting(buttons, [user_id for _, waiting in opened for user_id in waiting.mention])


def reply(
    context: CampaignTransaction, card: Card, waiting: Waiting, interaction_id: int | None, again: Button | None = None
) -> Reply:
    """The public reply, once the card has been recorded. `interaction_id` names the row that "View" opens."""
    lasting = [again] if again else []
    lasting += view_button(card, interaction_id)
    return prompts.keep_current(context, Reply(card, [*waiting.buttons, *lasting], mention=waiting.mention))


def view_button(card: Card, interaction_id: int | None) -> list[Button]:
    """The button by which a GM reads a card's veiled text, if it has any."""
    if not (interaction_id and card.has_secrets):
        return []
    return [Button("View", VIEW.id(interaction_id))]

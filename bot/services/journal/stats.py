"""`/stats`: how often each face was rolled, compared with chance."""

import math
from collections import Counter, defaultdict

from bot.dice.report import Bar, Chart
from bot.services.core.context import require_campaign
from bot.services.journal.history import subject
from bot.services.models.records import Kind, Record
from bot.services.models.replies import Card, Reply
from bot.services.runtime.caller import Caller
from bot.store.journal import Search
from bot.text.markup import bold
from bot.text.wording import count

LATEST_ROLLS = 500
_SIZES_SHOWN = 8
_MOST_BARS = 30


async def show(caller: Caller, name: str | None) -> Reply:
    context = await require_campaign(caller)
    character = subject(context, name)
    latest = Search(LATEST_ROLLS, character.id if character else None, kind=Kind.ROLL.value)
    rolls = 0
    faces: defaultdict[int, Counter[int]] = defaultdict(Counter)
    async for row in context.whole_journal(latest):
        record = Record.of(row)
        rolls += len(record.rolls)
        for throw in record.throws:
            thrower = context.state.characters.get(throw.by or record.roller or "")
            # The size of an NPC's dice is one of its values.
            is_npc = thrower is not None and thrower.npc
            is_counted = thrower is character if character else not is_npc
            if is_counted:
                faces[throw.sides].update(throw.faces)
    card = Card(character.name if character else context.campaign.name, "No dice have fallen yet.", "Luck")
    sizes = sorted((sides for sides in faces if faces[sides]), key=lambda sides: -faces[sides].total())[:_SIZES_SHOWN]
    if not sizes:
        return Reply(card, private=True)
    card.body = "\n".join(_verdict(sides, faces[sides]) for sides in sizes)
    card.footer = f"From the latest {count(rolls, 'roll')} that you may see."
    return Reply(card, private=True, chart=_chart(sizes[0], faces[sizes[0]]))


def _verdict(sides: int, faces: Counter[int]) -> str:
    dice = faces.total()
    fair = (sides + 1) / 2
    mean = sum(face * times for face, times in faces.items()) / dice
    standard_error = math.sqrt((sides**2 - 1) / 12 / dice)
    luck = "usual"
    if abs(mean - fair) > 2 * standard_error:
        luck = "unusually high" if mean > fair else "unusually low"
    return f"{bold(f'd{sides}')}: {count(dice, 'die', 'dice')}, mean {bold(f'{mean:.2f}')} against {fair:.2f}, {luck}"


def _chart(sides: int, faces: Counter[int]) -> Chart:
    width = 1 if sides <= _MOST_BARS else math.ceil(sides / 10)
    spans = [(low, min(low + width - 1, sides)) for low in range(1, sides + 1, width)]
    fallen = Counter[int]()
    for face, times in faces.items():
        fallen[(face - 1) // width] += times
    bars = (
        Bar(str(low) if low == high else f"{low}-{high}", fallen[index] / faces.total())
        for index, (low, high) in enumerate(spans)
    )
    return Chart(f"How the d{sides} fell", tuple(bars), tuple((high - low + 1) / sides for low, high in spans))

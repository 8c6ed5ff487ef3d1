"""A session's recap, made from the journal's public rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from bot.engines.core.outcomes import Tone
from bot.services.characters.advancing import ADVANCE
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext
from bot.services.core.lookup import by_name
from bot.services.models.records import Kind, Record, Tally
from bot.services.models.replies import Button, Card, Reply, Style
from bot.store.journal import PUBLIC_ROWS, Search
from bot.text.markup import bold, code, moment
from bot.text.wording import count, listing

AWARD = Action[int, int]("session-award")
routes = Routes()

_QUOTED = 100
_SUCCESSES = (Tone.GOOD, Tone.GREAT)
_FAILURES = (Tone.BAD, Tone.AWFUL)


@dataclass(slots=True)
class SessionSummary:
    began: int = 0
    rolls: int = 0
    weighed: int = 0
    """How many of the rolls could be the best or the worst."""
    best: Record | None = None
    worst: Record | None = None
    tallies: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, tallies: Iterable[Tally]) -> None:
        for character, amount, unit in tallies:
            self.tallies[character][unit] += amount

    def weigh(self, roll: Record) -> None:
        if roll.merit is not None:
            self.weighed += 1
            if roll.card.tone not in _FAILURES and (self.best is None or roll.merit >= (self.best.merit or 0)):
                self.best = roll
            if roll.card.tone not in _SUCCESSES and (self.worst is None or roll.merit < (self.worst.merit or 0)):
                self.worst = roll

    def highlights(self) -> dict[str, Record]:
        """The best roll and the worst. A roll is neither unless there is another to compare it with."""
        if self.weighed == 1 and (only := self.best or self.worst):
            return {"The only roll" if self.rolls == 1 else "One of the rolls": only}
        worst = None if self.worst is self.best else self.worst
        return {title: roll for title, roll in (("Best roll", self.best), ("Worst roll", worst)) if roll}


async def _read(context: CampaignContext, number: int) -> SessionSummary:
    session = context.campaign.sessions[number]
    summary = SessionSummary()
    span = Search(0, after=session.first - 1, before=session.last + 1 if session.last else None)
    async for row in context.whole_journal(span, PUBLIC_ROWS):
        summary.began = row.at
        if not row.undone:
            record = Record.of(row)
            summary.add(record.tallies)
            if row.kind == Kind.ROLL:
                summary.rolls += len(record.rolls)
            for roll in record.rolls:
                if (roller := context.state.characters.get(roll.roller or "")) and not roller.npc:
                    summary.weigh(roll)
    if session.awarded:
        for row in await context.journal(Search(1, seqs=[session.awarded]), PUBLIC_ROWS):
            summary.add(Record.of(row).tallies)
    return summary


def gains(tallies: Iterable[tuple[str, int]]) -> str:
    """What was earned, from each unit and its amount. Harm, which has no unit, is left out."""
    return listing(count(amount, *unit.split("/")[:2]) for unit, amount in tallies if unit and amount > 0)


def advance_buttons(action: Action[int, int], number: int, verb: str = "") -> list[Button]:
    """A GM's choice of how many advances a session earns."""
    labels = [f"{verb} {count(each, 'advance') if each else 'none'}".strip().capitalize() for each in range(4)]
    return [Button(label, action.id(number, each), new_row=not each) for each, label in enumerate(labels)]


def _outdated(before: CampaignContext, after: CampaignContext) -> list[str]:
    """The recaps that offer advances and no longer should, or the other way round."""
    old = before.campaign.sessions
    new = after.campaign.sessions
    if old is new or old == new:
        return []
    return [f"recap:{number}" for number in old.keys() & new.keys() if old[number].awarded != new[number].awarded]


@routes.board("recap", _outdated)
async def _redraw(context: CampaignContext, number: str) -> Reply:
    return replace(await recap(context, int(number)), repost=False)


def _quoted(roll: Record) -> str:
    """The first lines of a roll, as many as fit whole. Only a first line that is too long by itself is cut."""
    # Only a post of one roll has the changes to sheets as its fields, so those are never quoted.
    first, *others = roll.card.body.split("\n")
    quote = Card(body=first)
    for line in others:
        longer = Card(body=f"{quote.body}\n{line}")
        if len(longer.summary(_QUOTED + 1)) > _QUOTED:
            break
        quote = longer
    return quote.summary(_QUOTED)


async def recap(context: CampaignContext, number: int, uncommitted: Iterable[Tally] = ()) -> Reply:
    summary = await _read(context, number)
    summary.add(uncommitted)
    running = context.campaign.sessions[number].last is None
    rolls = count(summary.rolls, "roll") if summary.rolls else "no rolls"
    body = f"It began {moment(summary.began)}, and saw {rolls}."
    card = Card(f"Session {number} {'so far' if running else 'has ended'}", body, context.campaign.name)
    for title, roll in summary.highlights().items():
        card.add(title, [f"{roll.card.heading}: {bold(roll.card.title)}", _quoted(roll)])

    earned = []
    hurt = []
    characters = context.state.characters
    for character in by_name(characters[key] for key in summary.tallies if key in characters):
        tally = summary.tallies[character.id]
        if not character.npc and (gained := gains(tally.items())):
            earned.append(f"{character.name} earned {gained}")
        if tally[""] > 0 and character.is_public:
            hurt.append(
                f"{character.name} was hurt" if character.npc else f"{character.name} took {tally['']:,} damage"
            )
    card.add("Earned", earned)
    card.add("Hurt", hurt)

    balances = {each.name: context.system.advancement.balance(each.sheet) for each in context.characters.party()}
    card.add("To spend now", (f"{name} has {bold(balance)}" for name, balance in balances.items() if balance))
    if await prompts.undecided(context):
        card.add("Still open", [f"Some requests or harm wait for a decision: see {code('/pending')}."])
    buttons = [Button("Advance", ADVANCE.id(), Style.MAIN)] if any(balances.values()) else []
    if context.campaign.sessions[number].awarded != 0:
        return Reply(card, buttons)
    card.footer = "A GM can still give each player character this session's advances, once."
    return Reply(card, [*buttons, *advance_buttons(AWARD, number, "Give")], board=f"recap:{number}")

"""The board of a fight, the GM's view of its figures, and the list of fights that wait for someone."""

from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import replace

from bot.engines.core.combat import Effort
from bot.engines.core.menus import Option
from bot.engines.fights import energy, leaving
from bot.engines.fights.state import Side
from bot.engines.sheets.documents import Effect, Sheet
from bot.engines.sheets.layout import filled
from bot.services.core.actions import Action, PendingItem, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.fighting import CampaignFight
from bot.services.core.transaction import CampaignTransaction
from bot.services.fights import readiness
from bot.services.models.documents import Character
from bot.services.models.replies import Button, Card, Reply, Style
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, channel, code, strike
from bot.text.wording import count, figure, listing, shortened

ATTACK = Action[str, int, str]("fight-attack")
EFFORT = Action[str, int, str]("fight-effort")
MORE = Action[str, str]("fight-more")
NEXT_ROUND = Action[str, int]("fight-next")
FIGURES = Action[str, int]("fight-view")
WHOLE_ODDS = Action[str]("fight-whole-odds")
END = Action[str]("fight-end")
PAGE = Action[str, int]("fight-page")

routes = Routes()

TITLES: dict[Side, str] = {"party": "The party", "foes": "Foes"}
_SIDE_ON_A_PAGE = 10
_BAR = 5
# With these, a page fits one embed whatever the names are.
_NAME = 28
_FACED_NAME = 16
_STATES = 56


def name_of(key: str) -> str:
    return f"fight:{key}"


def _outdated(before: CampaignContext, after: CampaignContext) -> Iterator[str]:
    was = before.state.characters
    now = after.state.characters
    for key, fight in (before.campaign.fights | after.campaign.fights).items():
        changed = before.campaign.fights.get(key) is not after.campaign.fights.get(key)
        # A sheet waits for "Grant" only until its session ends.
        changed = changed or before.campaign.in_session != after.campaign.in_session
        if changed or (was is not now and any(was.get(each) is not now.get(each) for each in fight.fighters)):
            yield name_of(key)


@routes.board("fight", _outdated)
async def _redraw(context: CampaignContext, key: str) -> Reply:
    if (stored := context.campaign.fights.get(key)) is None:
        return Reply(Card("Fight", "It has ended."), final=True, repost=False)
    fight = CampaignFight(context, key, stored)
    reply = draw(fight, _own_page(fight))
    # A board is never posted in another channel, nor before the fight has its first foe.
    reply.repost = fight.has_foes and stored.channel == context.caller.channel_id
    return reply


def _own_page(fight: CampaignFight) -> int:
    """The page that shows the caller's character, so that they see what their press did."""
    user_id = fight.context.caller.user_id
    party = map(fight.character, fight.present("party"))
    return next((index // _SIDE_ON_A_PAGE for index, each in enumerate(party) if each.owner == user_id), 0)


@routes.on(PAGE)
async def turn_page(caller: Caller, key: str, page: int) -> Reply:
    return replace(draw(CampaignFight.require(await require_campaign(caller), key), page), replaces=True)


def draw(fight: CampaignFight, page: int = 0) -> Reply:
    sides = {side: fight.present(side) for side in TITLES}
    pages = max(1, -(-max(map(len, sides.values())) // _SIDE_ON_A_PAGE))
    page %= pages
    card = Card(f"Round {fight.number}", _status(fight), "⚔️ Fight")
    if fled := [shortened(fight.character(key).name, _FACED_NAME) for key in leaving.away(fight)]:
        card.body += f"\nFled: {listing(fled, most=4)}."
    for side, keys in sides.items():
        # A side that fits one page is on every page.
        start = min(page, max(0, len(keys) - 1) // _SIDE_ON_A_PAGE) * _SIDE_ON_A_PAGE
        card.add(TITLES[side], (entry(fight, key) for key in keys[start : start + _SIDE_ON_A_PAGE]))
    buttons = [Button("Attack", ATTACK.id(fight.key, fight.number, ""), Style.MAIN)]
    if fight.rules.has_energy:
        for effort in (Effort.ALL_OUT, Effort.CAREFUL):
            buttons.append(Button(effort.label, EFFORT.id(fight.key, fight.number, effort.value), Style.MAIN))
    buttons.append(Button("More", MORE.id(fight.key, "")))
    if pages > 1:
        card.footer = f"Page {page + 1} of {pages}"
        buttons.append(Button("Next page", PAGE.id(fight.key, page + 1)))
    buttons += [
        Button("Next round", NEXT_ROUND.id(fight.key, fight.number), Style.YES, new_row=True),
        Button("View", FIGURES.id(fight.key, 0)),
        Button("End", END.id(fight.key), Style.DANGER),
    ]
    return Reply(card, buttons, board=name_of(fight.key))


def pinging(fight: CampaignFight) -> Reply:
    """The board at the start of a round, which pings the players who are standing."""
    reply = draw(fight)
    owners = (fight.character(key).owner for key in fight.standing() if not fight.beaten)
    reply.mention = [owner for owner in owners if owner and owner != fight.context.caller.user_id]
    if reply.mention:
        reply.caption = readiness.caption_for_players(fight)
    return reply


def welcoming(fight: CampaignFight, keys: list[str]) -> Reply:
    """The board, which pings the players whose characters have just joined."""
    reply = draw(fight)
    reply.mention = [owner for key in keys if (owner := fight.character(key).owner)]
    if reply.mention:
        reply.caption = f"Round {fight.number}: you join the fight"
    return reply


def save_and_call_gms(context: CampaignTransaction, fight: CampaignFight, reply: Reply) -> Reply:
    """Store the fight. The reply is followed by a ping of the GMs if no player is left to wait for."""
    reply.then = _calling_gms(context, fight)
    fight.save(context)
    return reply


def _calling_gms(context: CampaignTransaction, fight: CampaignFight) -> list[Reply]:
    """The board, to move to the foot and ping the GMs, if this press has left no player to wait for."""
    gms = readiness.gms_to_ping(CampaignContext(context.caller, context.before), fight)
    return [replace(draw(fight), mention=gms, caption=readiness.caption_for_gms(fight))] if gms else []


def _status(fight: CampaignFight) -> str:
    if beaten := fight.beaten:
        words = {"party": "Nobody of the party is standing.", "foes": "No foe is standing."}
        return f"{bold(' '.join(words[side] for side in beaten))} A GM presses “End”, or uses {code('/fight add')}."
    if waiting := list(readiness.waiting(fight)):
        return f"Waiting for {listing((bold(shortened(each.name, _FACED_NAME)) for each in waiting), most=4)}."
    idle = readiness.has_idle_player(fight)
    return f"{'No other player can attack' if idle else 'All have acted'}. A GM presses “Next round”."


def bar(left: int, most: int) -> str:
    colour = "🟩" if 3 * left > 2 * most else "🟨" if 3 * left > most else "🟥"
    return (colour * filled(left, most, _BAR)).ljust(_BAR, "⬜" if left > 0 else "❌")


def health(fight: CampaignFight, sheet: Sheet) -> str:
    left, most = fight.rules.health(sheet)
    return f"{bar(left, most)} {figure(left)}/{most}" if most else "no hit points on the sheet"


def _effect(effect: Effect) -> str:
    strength = figure(effect.modifier, plus=True) if effect.modifier else effect.points or ""
    return f"{effect.name} {strength}".rstrip() + (f" ({count(effect.rounds, 'round')})" if effect.rounds else "")


def states(fight: CampaignFight, character: Character, *, for_gm: bool = False) -> list[str]:
    """A character's conditions and effects. An NPC's effects are part of its sheet, which only a GM sees."""
    sheet = character.sheet
    conditions = fight.context.derive(character, "conditions", lambda: fight.rules.conditions(sheet))
    shown = sheet.effects if for_gm or not character.npc else ()
    lasting = (_effect(each) for each in shown if each.name not in conditions)
    states = [*conditions, *lasting]
    if fight.context.campaign.awaits_grant(character):
        states.append("Waits for “Grant”")
    return states


def npc_in_words(character: Character) -> str:
    return "wounded" if character.sheet.harm_taken else "unhurt"


def options_for(fight: CampaignFight, keys: Iterable[str]) -> list[Option]:
    """Fighters as a menu shows them."""

    def hint(character: Character) -> str:
        left, most = fight.rules.health(character.sheet)
        health = npc_in_words(character) if character.npc else f"{figure(left)}/{most}"
        return ", ".join([health, *states(fight, character)])

    return [Option(each.name, each.id, hint(each)) for each in map(fight.character, keys)]


def entry(fight: CampaignFight, key: str) -> str:
    """A fighter as anyone may see them."""
    character = fight.character(key)
    stands = fight.stands(key)
    name = shortened(character.name, _NAME)
    acted = fight.fighters[key].acted
    state = shortened(", ".join(states(fight, character)), _STATES)
    faces = _faces(fight, key) if stands else ""
    if not character.npc:
        gauge = fight.context.derive(character, "health", lambda: health(fight, character.sheet))
        lines = [f"{_mark(fight, key)} {bold(name)} {faces}", gauge, state and f"❗ {state}"]
        return "\n".join(line.rstrip() for line in lines if line)
    if not stands:
        return f"💀 {strike(name)} · {character.sheet.fallen}"
    mark = "🩸" if character.sheet.harm_taken else "⚪"
    line = f"{mark} {bold(name)} · {npc_in_words(character)} {faces}{' ✓' if acted else ''}"
    return f"{line.rstrip()}\n❗ {state}" if state else line.rstrip()


def _mark(fight: CampaignFight, key: str) -> str:
    """Whether a player character has fallen, has acted, cannot attack, or is waited for."""
    fighter = fight.fighters[key]
    if key in fight.out and fight.character(key).sheet.fallen:
        return "🆘"
    if fighter.acted or (fighter.met and not fight.unmet(key)):
        return "✅"
    return "⏳" if fight.stands(key) and readiness.can_attack(fight, key) else "➖"


def _faces(fight: CampaignFight, key: str) -> str:
    """Whom a fighter faces, the present foe first, and for one who stands back their target."""
    opponents = fight.opponents(key)
    if fight.stands_back(key) and (target := fight.foe_of(key)) and target not in opponents:
        aim = f"🎯 {shortened(fight.character(target).name, _FACED_NAME)}"
        return f"{aim}, faced by {len(opponents)}" if opponents else aim
    chosen = fight.fighters[key].foe
    names = [
        shortened(fight.character(each).name, _FACED_NAME) for each in sorted(opponents, key=lambda k: k != chosen)
    ]
    more = f" and {len(names) - 2} more" if len(names) > 2 else ""
    return f"→ {', '.join(names[:2])}{more}" if names else ""


@routes.on(FIGURES)
async def figures(caller: Caller, key: str, page: int) -> Reply:
    context = await require_campaign(caller)
    context.rights.require_gm("view the figures of a fight")
    fight = CampaignFight.require(context, key)
    card = Card(f"Round {fight.number}", heading="The figures of the fight")
    # The foes come first, since the party's health is on the board.
    async for each in context.paced([*fight.present("foes"), *fight.present("party")]):
        card.add(fight.character(each).name, _in_figures(fight, each))
    buttons = [] if fight.beaten else [Button("Odds of the fight", WHOLE_ODDS.id(key))]
    return Reply(card, buttons, private=True, pager=FIGURES.pager(key), page=page)


def _in_figures(fight: CampaignFight, key: str) -> list[str]:
    character = fight.character(key)
    if not fight.context.rights.reads(character):
        return [npc_in_words(character)]
    state = ", ".join(states(fight, character, for_gm=True))
    values = " · ".join(filter(None, fight.rules.figures(character.actor, fight.context.setting)))
    lines = [health(fight, character.sheet), *([f"❗ {state}"] if state else []), values]
    if fight.rules.has_energy:
        lines.append(energy_in_words(fight, key))
    return lines


def energy_in_words(fight: CampaignFight, key: str) -> str:
    actor = fight.actors[key]
    effort = fight.fighters[key].choices.effort
    return f"Energy {fight.rules.energy(actor.sheet)} · {effort.label} · {energy.held_by(fight, actor)} held"


@routes.waiting
async def _waiting(context: CampaignContext) -> AsyncIterator[PendingItem]:
    """The fights in which the caller's character has yet to act and, for a GM, those in which all have."""
    for key, stored in context.campaign.fights.items():
        waiting = list(readiness.waiting(CampaignFight(context, key, stored)))
        own = [bold(each.name) for each in waiting if each.owner == context.caller.user_id]
        if own or (context.rights.is_gm and not waiting):
            task = f"{listing(own)} to act" if own else "no player is left to act"
            place = f" in {channel(stored.channel)}" if stored.channel else ""
            yield PendingItem("A fight", f"Round {stored.round}{place}: {task}", board=name_of(key))

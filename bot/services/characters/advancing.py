"""`/advance`: what a character can spend, with a button for each thing that is legal and affordable."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import takewhile

from bot.engines.core.menus import Option
from bot.engines.editing.edits import Advance
from bot.engines.sheets.layout import Purchase, Question
from bot.refusal import Refusal
from bot.services.characters import sheet_changes
from bot.services.core import actions
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.double_taps import dropping_double_tap
from bot.services.core.transaction import changing
from bot.services.models.documents import Character
from bot.services.models.replies import Answer, Button, Card, Control, Form, Menu, Reply
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, code

ADVANCE = Action[()]("advance")
ADVANCE_PAGE = Action[str, int]("advance-page")
BUY_ONE = Action[str, str, int]("buy-one")
BUY = Action[str, str, str]("buy")
routes = Routes()

_FEW = 6
"""Up to this many purchases are buttons. More would fill a phone's screen, so they go in menus."""


async def advance(caller: Caller, name: str | None, ability: str | None) -> Reply:
    if ability is not None:
        return await sheet_changes.perform(caller, name, Advance(name=ability))
    context = await require_campaign(caller)
    return panel(context, context.characters.require_editable(name))


@routes.on(ADVANCE)
async def open_panel(caller: Caller) -> Reply:
    return await advance(caller, None, None)


@routes.on(ADVANCE_PAGE)
async def turn_page(caller: Caller, character_id: str, page: int) -> Reply:
    context = await require_campaign(caller)
    return replace(panel(context, context.characters.require_editable(key=character_id)), page=page)


def panel(context: CampaignContext, character: Character, earlier: list[Purchase] | None = None) -> Reply:
    """`earlier` is what the panel offered before a purchase, if this one is drawn in its place."""
    balance, purchases = _on_offer(context, character)
    holding = f"You have {bold(balance)} to spend." if balance else "There is nothing to spend yet."
    card = Card(character.name, f"{holding}\n\n{context.system.advancement.prices(context.scene())}", "Advancement")
    buttons = _as_buttons(purchases)
    if earlier is not None:
        # A button that would slide into another's place goes in a menu, where one stray tap buys nothing.
        places = zip(buttons, _as_buttons(earlier), strict=False)
        buttons = [name for name, _ in takewhile(lambda place: place[0] == place[1], places)]
    controls = _controls(purchases, buttons, character.id, actions.stamp(balance, purchases))
    return Reply(card, controls, private=True, pager=ADVANCE_PAGE.pager(character.id))


def _on_offer(context: CampaignContext, character: Character) -> tuple[str, list[Purchase]]:
    """What there is to spend and to buy. A button holds a stamp of both, so that it buys only what it shows, once."""
    rules = context.system.advancement
    return rules.balance(character.sheet), rules.purchases(character.actor, context.scene())


def _as_buttons(purchases: list[Purchase]) -> list[str]:
    """The names of the purchases that get a button: all of a few, or else each that is alone in its group."""
    sizes = Counter(map(_menu_title, purchases))
    return [each.name for each in purchases if len(purchases) <= _FEW or sizes[_menu_title(each)] == 1]


def _menu_title(purchase: Purchase) -> str:
    return f"{purchase.group} ({purchase.cost})"


def _controls(purchases: list[Purchase], buttons: list[str], character_id: str, stamp: str) -> list[Control]:
    """The buttons come first, so that they keep their places however the menus change."""
    controls: list[Control] = []
    menus = defaultdict(list)
    for each in purchases:
        if each.name in buttons:
            controls.append(Button(f"{each.label} ({each.cost})", BUY.id(character_id, stamp, each.name)))
        else:
            menus[_menu_title(each)].append(Option(each.label, each.name))
    for number, (title, options) in enumerate(menus.items()):
        controls.append(Menu(title, BUY_ONE.id(character_id, stamp, number), options))
    return controls


@routes.on(BUY_ONE)
async def buy_chosen(caller: Caller, character_id: str, stamp: str, _group: int, *names: str) -> Answer:
    return await buy(caller, character_id, stamp, names[0])


@routes.on(BUY)
async def buy(caller: Caller, character_id: str, stamp: str, name: str, *words: str) -> Answer:
    async with changing(caller) as context:
        character = context.characters.require_editable(key=character_id)
        balance, offered = _on_offer(context, character)
        if stamp != actions.stamp(balance, offered):
            raise Refusal(
                f"{character.name} has spent, earned or changed since. Run {code('/advance')} for today's choices."
            )
        if not words and (asking := next((each for each in offered if each.name == name and each.asks), None)):
            return Form(asking.label, BUY.id(character_id, stamp, name), [Question(asking.asks, required=True)])
        with dropping_double_tap(caller, character_id):
            change = sheet_changes.apply_or_request(context, character, Advance(name=name, words="".join(words)))
        return replace(panel(context, context.state.characters[character_id], offered), replaces=True, then=[change])

"""`/help`: in a campaign its home screen, with the next steps as buttons, and topics such as the rules in short."""

import re
from dataclasses import replace

import data
from bot.engines.core.menus import Option
from bot.engines.core.system import System
from bot.engines.registry import SYSTEMS
from bot.engines.sheets.documents import Setting
from bot.services.campaigns.campaigns import NEW_CAMPAIGN
from bot.services.characters import sheet_views
from bot.services.characters.advancing import ADVANCE
from bot.services.characters.creation import new_character_button
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, find_campaign
from bot.services.models.replies import Button, Card, Control, Menu, Reply, Style
from bot.services.runtime.caller import Caller
from bot.services.table import pending
from bot.text.markup import CODE, bold, code, command
from bot.text.wording import listing

HELP = Action[()]("help")
TOPIC = Action[str]("help-topic")
"""With no topic, the home screen."""
MY_SHEET = Action[()]("my-sheet")
routes = Routes()

_STEPS = 3
_MENTIONS = 6
_COMMAND = re.compile(f"{CODE}/([a-z -]+?)(?: [a-z_]+:[^{CODE}]*)?{CODE}")
_PAGES: dict[str, dict[str, str]] = data.load("help")
TOPICS = {key: page["title"] for key, page in _PAGES.items()} | {key: system.title for key, system in SYSTEMS.items()}
_MENU = Menu("More help…", HELP.id(), [Option(title, key) for key, title in TOPICS.items()])


async def show(caller: Caller, topic: str | None) -> Reply:
    context = await find_campaign(caller)
    steps = [Button("Back", TOPIC.id(""))]
    if topic in SYSTEMS:
        is_played = context is not None and context.system.key == topic
        card = _game(SYSTEMS[topic], context.setting if context and is_played else SYSTEMS[topic].setting_type())
    elif topic in _PAGES:
        card = Card(_PAGES[topic]["title"], _PAGES[topic]["text"].replace("`", CODE))
    elif context:
        card, steps = await _home(context)
        steps.append(Button("The rules", TOPIC.id(context.system.key)))
    else:
        card = Card("Hearthroll", f"{_PAGES['dice']['text'].splitlines()[0].replace('`', CODE)}\n\n{_start(caller)}")
        steps = [] if caller.guild_id is None else [Button("New campaign", NEW_CAMPAIGN.id(), Style.MAIN)]
    controls: list[Control] = [*steps, _MENU]
    return Reply(card, controls, private=True, caption=_mentions(card, caller.runtime.command_ids))


def _mentions(card: Card, ids: dict[str, int]) -> str:
    """The first commands that a card names. They stand above it, since not every client shows one in an embed."""
    named = _COMMAND.findall("\n".join([card.body, *(text for _, text in card.fields)]))
    return " ".join([command(name, ids[name]) for name in dict.fromkeys(named) if name in ids][:_MENTIONS])


@routes.on(HELP)
async def show_chosen(caller: Caller, *topics: str) -> Reply:
    return await show_topic(caller, topics[0])


@routes.on(TOPIC)
async def show_topic(caller: Caller, topic: str) -> Reply:
    return replace(await show(caller, topic), replaces=True)


def _start(caller: Caller) -> str:
    way = "runs" if caller.guild_id is None else "presses “New campaign”, or runs"
    where = "in a server's channel" if caller.guild_id is None else "here"
    return (
        f"To play {listing((system.title for system in SYSTEMS.values()), 'or')} {where}:\n"
        f"① The GM {way} {code('/campaign create')}.\n"
        f"② Each player presses “New character”, or runs {code('/character create')}.\n"
        f"③ Anyone can {code('/roll')} from their sheet."
    )


async def _home(context: CampaignContext) -> tuple[Card, list[Button]]:
    campaign = context.campaign
    own = context.characters.default()
    sessions = len(campaign.sessions)
    waiting = len(await pending.waiting(context))
    lines = [f"Session {sessions} is running." if campaign.in_session else "No session is running."]
    steps = [Button(f"Waiting for you ({waiting})", pending.PENDING.id(0))] if waiting else []
    suggested = [button for suggest in routes.router.suggestions for button in suggest(context)]
    if own:
        lines.append(
            f"You play {bold(own.name)}. {code('/roll')} offers all that you can roll, and {code('/sheet')} the rest."
        )
        if context.system.advancement.balance(own.sheet):
            steps.append(Button("Advance", ADVANCE.id()))
    elif suggested and not context.rights.is_gm and _has_retired(context):
        lines.append("Your character has retired. The buttons below go on with the story.")
        suggested.append(new_character_button())
    elif not (context.rights.is_gm and context.characters.party()):
        lines.append(f"To join, press “New character” or run {code('/character roll')}.")
        steps.append(new_character_button())
    if context.rights.is_gm:
        lines.append(f"As the GM, ask for a roll with {code('/call')}, and see everyone with {code('/party')}.")
        if context.system.combat:
            lines.append(f"{code('/fight start')} begins a fight, and offers foes that are ready to use.")
    steps += suggested
    if own:
        steps.append(Button("My sheet", MY_SHEET.id()))
    card = Card(campaign.name, "\n".join(lines), context.system.title)
    return card, [
        step._replace(style=Style.PLAIN if index else Style.MAIN) for index, step in enumerate(steps[:_STEPS])
    ]


def _has_retired(context: CampaignContext) -> bool:
    own = [each for each in context.state.characters.values() if each.owner == context.caller.user_id]
    return bool(own) and all(each.retired for each in own)


@routes.on(MY_SHEET)
async def show_own_sheet(caller: Caller) -> Reply:
    return await sheet_views.show(caller, None, None, private=True)


def _game(system: System, setting: Setting) -> Card:
    card = Card(system.title)
    card.add("The rules in short", [system.summary])
    card.add("Entries for a sheet", [code(system.sheets.example_entries(setting))])
    return card

"""The GM's panel that gives the year's checks and Status by menus."""

from collections import Counter
from dataclasses import replace

from bot.engines.core.menus import Option
from bot.engines.core.outcomes import SheetEdit
from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.dynasty.family_step import FAMILY
from bot.engines.games.pendragon.experience import GainStatus, GrantChecks, ability_menus
from bot.engines.games.pendragon.setting import STATISTICS, TRAITS
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet
from bot.engines.rolling.arithmetic import whole_number
from bot.engines.sheets.layout import Question
from bot.refusal import Refusal
from bot.services.characters import sheet_changes
from bot.services.core import actions, gathering
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.games.pendragon import actor_of, checks, setting_of, sheet_of
from bot.services.games.pendragon.winter import AWARDS, CHECKLIST
from bot.services.models.documents import Character
from bot.services.models.replies import Answer, Button, Card, Form, Menu, Reply, Style
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, code
from bot.text.wording import listing, quoted

AWARD_VIEW = Action[str, str, int]("award-view")
AWARD_TO = Action[str]("award-to")
AWARD_CHECK = Action[str, str, int]("award-check")
AWARD_STATUS = Action[str, str]("award-status")
AWARD_NOTED = Action[str, str]("award-noted")
routes = Routes()

_PARTY = "*"
"""Stands for the whole party, in place of a character's id."""
_VIEWS = {"checks": "Checks", "skills": "Other skills", "status": "Status"}
_MOST_FROM_SHEETS = 100
_LONGEST_NOTE = 200


def _receivers(context: CampaignContext, who: str) -> list[Character]:
    context.rights.require_gm("give checks and Status")
    if not (found := [each for each in context.characters.party() if who in (_PARTY, each.id)]):
        raise Refusal(f"There is no such player character in play. See {code('/character list')}.")
    return found


def _stamp(receivers: list[Character]) -> str:
    """Changes with each gift of Status, so that a choice that is sent twice counts once."""
    return actions.stamp([(each.id, sheet_of(each).status) for each in receivers])


async def _panel(context: CampaignContext, view: str, who: str) -> Reply:
    """Every view has the same first buttons, so that they keep their places."""
    receivers = _receivers(context, who)
    party = context.characters.party()
    if len(party) == 1:
        who = party[0].id
    name = "the party" if who == _PARTY else receivers[0].name
    card = Card(f"{'Status' if view == 'status' else 'Checks'} for {name}", "\n".join(map(_holdings, receivers[:25])))
    card.footer = "Each choice from a menu is given at once."
    buttons = [
        Button(label, AWARD_VIEW.id(other, who, 0), Style.MAIN if other == view else Style.PLAIN)
        for other, label in _VIEWS.items()
    ]
    if setting_of(context).winter:
        buttons.append(Button("Checklist", CHECKLIST.id()))
    menus = []
    if len(party) > 1:
        choices = [Option("The party", _PARTY), *(Option(each.name, each.id) for each in party)]
        menus.append(Menu(f"For {name}. Choose another…", AWARD_TO.id(view), choices))
    if view == "status":
        where = (who, _stamp(receivers))
        amounts = [Option(f"{amount:,} Status", str(amount)) for amount in FAMILY["status_awards"]]
        menus.append(Menu("An amount…", AWARD_STATUS.id(*where), amounts))
        buttons.append(Button("With a note", AWARD_NOTED.id(*where)))
    elif view == "skills" and who == _PARTY:
        card.footer = "A check for the party goes to those whose sheet has the ability. For others, choose a character."
    else:
        for number, (title, names) in enumerate((await _check_menus(context, receivers, view)).items()):
            menus.append(Menu(title, AWARD_CHECK.id(view, who, number), [Option(name, name) for name in names]))
    return Reply(card, [*buttons, *menus], private=True, pager=AWARD_VIEW.pager(view, who))


def _holdings(character: Character) -> str:
    sheet = sheet_of(character)
    checks = f"checks on {listing(sheet.checks, most=8)}" if sheet.checks else "no checks"
    late = " (has rolled, so new checks keep until next winter)" if sheet.experienced else ""
    return f"{bold(character.name)}: Status {sheet.status:,}, {checks}{late}"


async def _check_menus(context: CampaignContext, receivers: list[Character], view: str) -> dict[str, list[str]]:
    """What at least one of them has no check on: their own abilities and the traits, or else the other skills."""
    setting = setting_of(context)
    own = Counter[str]()
    others = set[str]()
    async for sheet in context.paced(map(sheet_of, receivers)):
        own.update(name for name in (*sheet.skills, *sheet.passions) if name not in sheet.checks)
        others |= {*TRAITS, *setting.skills} - {*sheet.checks, *STATISTICS}
    listed = {name for name, _ in own.most_common(_MOST_FROM_SHEETS)}
    names = others - listed - set(TRAITS) if view == "skills" else listed | (others & set(TRAITS))
    return ability_menus(PendragonSheet(skills=dict.fromkeys(listed, 0)), names, setting)


@routes.on(AWARDS)
async def open_panel(caller: Caller, view: str) -> Reply:
    return await _panel(await require_campaign(caller, SYSTEM.key), view, _PARTY)


@routes.on(AWARD_VIEW)
async def show_view(caller: Caller, view: str, who: str, page: int) -> Reply:
    return replace(await _panel(await require_campaign(caller, SYSTEM.key), view, who), replaces=True, page=page)


@routes.on(AWARD_TO)
async def choose_receiver(caller: Caller, view: str, *chosen: str) -> Reply:
    return await show_view(caller, view, chosen[0], 0)


@routes.on(AWARD_CHECK)
async def give_check(caller: Caller, view: str, who: str, _menu: int, *names: str) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        name = names[0]
        receivers = [each for each in _receivers(context, who) if _takes_check(context, each, name, who)]
        if not receivers:
            raise Refusal(f"The check on {name} has been given already, or the ability is no longer on the sheet.")
        return await _give(context, receivers, GrantChecks(abilities=name), view, who)


def _takes_check(context: CampaignContext, character: Character, name: str, who: str) -> bool:
    sheet = sheet_of(character)
    if listed := sheet.listed_ability(name):
        return listed not in sheet.checks
    return who != _PARTY and sheet.has_ability(name, setting_of(context)) and name not in sheet.checks


@routes.on(AWARD_STATUS)
async def give_status(caller: Caller, who: str, stamp: str, *given: str) -> Reply:
    """`given` is the amount and, from the form, a note."""
    async with changing(caller, SYSTEM.key) as context:
        receivers = _receivers(context, who)
        if stamp != _stamp(receivers):
            raise Refusal("Status has changed since that was shown. Press “Give Status” on the checklist again.")
        if (amount := whole_number(given[0])) is None:
            raise Refusal(f"The amount is a whole number, such as {code(100)}, not {quoted(given[0])}.")
        return await _give(context, receivers, GainStatus(amount=amount, note="".join(given[1:])), "status", who)


@routes.on(AWARD_NOTED)
async def ask_for_note(caller: Caller, who: str, stamp: str) -> Answer:
    _receivers(await require_campaign(caller, SYSTEM.key), who)
    amount = Question("Amount", "100", required=True, longest=10)
    note = Question("What it is for", "Held the ford", longest=_LONGEST_NOTE)
    return Form("Give Status", AWARD_STATUS.id(who, stamp), [amount, note])


async def _give(
    context: CampaignTransaction, receivers: list[Character], edit: SheetEdit, view: str, who: str
) -> Reply:
    card = Card("Status" if view == "status" else "A check", heading=f"Given by {context.caller.name}")
    async for each in context.paced(receivers):
        sheet_changes.report(context, card, each, edit.apply(actor_of(each), context.scene()))
    given = await checks.gather(context, context.record_and_reply(card))
    return replace(await _panel(context, view, who), replaces=True, then=[given])


@routes.board(checks.GIVEN)
async def _given(context: CampaignContext, key: str) -> Reply:
    if not (parts := await gathering.standing(context, f"{checks.GIVEN}:{key}")):
        return gathering.taken_back()
    card = Card("Checks and Status", heading=f"Given by {gathering.authors(context, parts)}")
    gathering.fill(card, [part.card.fields for part in parts])
    return Reply(card, repost=False)

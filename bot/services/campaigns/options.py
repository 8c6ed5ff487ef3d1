"""`/campaign option`: the switches and choices of a campaign."""

from typing import Any, get_args

from pydantic.fields import FieldInfo

from bot.engines.rolling.arithmetic import whole_number
from bot.engines.sheets.documents import Setting
from bot.engines.sheets.names import pick
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import changing
from bot.services.models.records import UndoRight
from bot.services.models.replies import Card, Menu, Reply
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, code
from bot.text.wording import listing, quoted

CHOOSE = Action[()]("first-option")
routes = Routes()

_SWITCH = {"on": True, "off": False}
_SWITCH_SPELLINGS = {"true": "on", "yes": "on", "1": "on", "false": "off", "no": "off", "0": "off"}


def declared(setting: Setting) -> dict[str, FieldInfo]:
    return {name: field for name, field in type(setting).model_fields.items() if field.description}


def named(setting: Setting, typed: str) -> str:
    return pick("_".join(typed.replace("-", " ").split()), declared(setting), "option")


def choices(field: FieldInfo) -> list[str]:
    """What an option takes, or nothing for a number."""
    return list(_SWITCH if field.annotation is bool else get_args(field.annotation))


def _explained(value: object, field: FieldInfo) -> str:
    """An option's value and what that means. A switch's description is of `on`."""
    if value is False:
        return f"{bold('off')}. If it were on: {field.description}"
    return f"{bold('on' if value is True else str(value))}: {field.description}"


def lines(setting: Setting) -> list[str]:
    return [f"{name} {_explained(getattr(setting, name), field)}" for name, field in declared(setting).items()]


def first_menu(context: CampaignContext) -> list[Menu]:
    first = context.system.first_option
    return [Menu(first.question, CHOOSE.id(), first.choices)] if first else []


@routes.on(CHOOSE)
async def choose_first(caller: Caller, *values: str) -> Reply:
    context = await require_campaign(caller)
    if (first := context.system.first_option) is None:
        raise Refusal(f"That menu is not for {context.campaign.name}. See {code('/campaign show')}.")
    return await set_option(caller, first.name, values[0])


async def set_option(caller: Caller, name: str, typed: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_named_gm("set options")
        name = named(context.setting, name)
        field = declared(context.setting)[name]
        value = _value(name, field, typed)
        before = context.setting
        after = context.setting.but(**{name: value})
        context.save_campaign(context.campaign.but(setting=after))
        async for character in context.paced(list(context.state.characters.values())):
            if (sheet := context.system.sheets.after_option(character.sheet, before, after)) is not character.sheet:
                context.save(character.but(sheet=sheet))
        body = f"{name} is {_explained(value, field)}."
        if (first := context.system.first_option) and first.name == name:
            body += "".join(f"\n{each.label}. {each.hint}" for each in first.choices if each.value == value)
        return context.record_and_reply(
            Card(context.campaign.name, body, f"Option set by {caller.name}"), rank=UndoRight.NAMED_GM
        )


def _value(name: str, field: FieldInfo, typed: str) -> Any:
    if allowed := choices(field):
        hint = f"It is {listing(map(code, allowed), 'or')}."
        choice = pick(typed, allowed, f"value of {name}", _SWITCH_SPELLINGS, hint)
        return _SWITCH[choice] if field.annotation is bool else choice
    if (number := whole_number(typed)) is None:
        raise Refusal(f"{name} takes a whole number, such as {code(field.default)}, not {quoted(typed)}.")
    return number

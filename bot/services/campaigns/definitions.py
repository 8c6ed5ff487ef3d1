"""`/campaign define`: the attributes, skills and spells of a campaign."""

from bot.engines.editing import whole_sheet
from bot.engines.sheets.documents import MAX_TEXT, Setting
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import pick, refuse_dice_names
from bot.refusal import Refusal
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.payloads import MAX_PROPOSED, Notice, Proposal
from bot.services.models.records import PromptKind, UndoRight
from bot.services.models.replies import Answer, Card, Control, Form, Reply
from bot.services.runtime.caller import Caller
from bot.text.markup import code, strike
from bot.text.wording import listing

DEFINITIONS = Action[int, str]("definitions")
routes = Routes()

_BOXES = 5


def require_definer(context: CampaignContext) -> None:
    if not context.system.require_definitions().by_group:
        context.rights.require_named_gm("change the definitions")


async def define(caller: Caller, text: str | None, *, replace: bool) -> Answer:
    if text is None:
        return _definitions_form(await require_campaign(caller))
    async with changing(caller) as context:
        require_definer(context)
        setting = context.system.require_definitions().define(context.setting, text, replace)
        return await redefine_or_request(context, setting)


def _definitions_form(context: CampaignContext) -> Form:
    require_definer(context)
    boxes = [""]
    for entry in context.system.defined(context.setting).values():
        if len(boxes[-1]) + len(entry) >= MAX_TEXT:
            boxes.append("")
        boxes[-1] += f"{entry}\n"
    if len(boxes) > _BOXES:
        raise Refusal(f"The list is too long for a form. Use {code('entries:')} and {code('/campaign undefine')}.")
    labels = ["One definition a line", *(f"Continued ({number})" for number in range(2, len(boxes) + 1))]
    questions = [Question(label, start=box.strip()) for label, box in zip(labels, boxes, strict=True)]
    return Form(
        "Definitions", DEFINITIONS.id(context.state.id, stamp(context.system.defined(context.setting))), questions
    )


@routes.on(DEFINITIONS)
async def define_from_form(caller: Caller, campaign_id: int, opened: str, *boxes: str) -> Answer:
    async with changing(caller) as context:
        require_same_campaign(context, campaign_id)
        require_definer(context)
        setting = context.system.require_definitions().define(context.setting, "\n".join(boxes), True)
        now = context.system.defined(context.setting)
        sent = context.system.defined(setting)
        if opened != stamp(now) and (clashes := [entry for name, entry in now.items() if sent.get(name) != entry]):
            raise Refusal(
                "The definitions were changed while this form was open, and saving it would change or drop "
                f"{listing(map(code, clashes), most=10)}. Add those, or open {code('/campaign define')} again."
            )
        return await redefine_or_request(context, setting)


def require_same_campaign(context: CampaignContext, campaign_id: int) -> None:
    if context.state.id != campaign_id:
        raise Refusal("This form is for a campaign that has left this channel.")


async def undefine(caller: Caller, name: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_named_gm("change the definitions")
        if defined := context.system.defined(context.setting):
            name = pick(name, defined, "definition")
        return await _redefine(context, context.system.require_definitions().undefine(context.setting, name))


async def verify_sheets(context: CampaignTransaction, setting: Setting) -> None:
    """Refuse a setting that a sheet would not fit. The answer must not depend on sheets that the caller cannot read."""
    misfits: dict[str, Refusal] = {}
    async for character in context.paced(filter(context.rights.reads, context.state.characters.values())):
        if refusal := _misfit(context, character, setting):
            misfits[character.name] = refusal
    if misfits:
        raise Refusal(f"That would break the sheet of {listing(misfits)}. {next(iter(misfits.values()))}")


def _misfit(context: CampaignTransaction, character: Character, setting: Setting) -> Refusal | None:
    rules = context.system.sheets
    before = context.before.campaign.setting
    try:
        rules.verify(character.actor, setting)
        whole_sheet.refuse_new_name_clashes(rules, character.actor, setting, character.sheet, before)
        whole_sheet.refuse_orphaned_effect(rules, character.sheet, setting, character.sheet, before)
    except Refusal as refusal:
        return refusal
    return None


async def _free_names_on_secret_sheets(context: CampaignTransaction, setting: Setting) -> None:
    """Renumber an NPC's entry whose name a player's definition takes, since a refusal would reveal it."""
    async for npc in context.paced([each for each in context.state.characters.values() if each.npc]):
        if context.rights.reads(npc) or not _misfit(context, npc, setting):
            continue
        sheet, names = context.system.sheets.with_names_freed(npc.sheet, setting)
        if renamed := listing(f"{old} is now called {new}" for old, new in names.items()):
            context.save(npc.but(sheet=sheet))
            text = f"A player's definition took a name on {npc.name}'s sheet: {renamed}."
            context.open_prompt(PromptKind.NOTICE, None, text, Notice())


def difference(context: CampaignContext, setting: Setting) -> tuple[dict[str, str], list[str]]:
    """The definitions that a setting adds or changes, and the names that it removes."""
    before = context.system.defined(context.setting)
    after = context.system.defined(setting)
    changed = {name: entry for name, entry in after.items() if before.get(name) != entry}
    return changed, [name for name in before if name not in after]


def _removes_a_name(context: CampaignContext, setting: Setting) -> bool:
    """Whether a definition goes, or becomes one of another kind."""
    kinds = context.system.require_definitions().kinds
    return any(set(old.names) - set(new.names) for old, new in zip(kinds(context.setting), kinds(setting), strict=True))


async def redefine_or_request(context: CampaignTransaction, setting: Setting, *controls: Control) -> Reply:
    """`controls` lead on to the next step."""
    changed, removed = difference(context, setting)
    refuse_dice_names(changed, context.system.defined(context.setting))
    if context.rights.is_named_gm:
        return await _redefine(context, setting, *controls)
    # A removal could break a sheet that the player may not read, so it is a request even under `trust`.
    if context.setting.trust and not _removes_a_name(context, setting):
        await _free_names_on_secret_sheets(context, setting)
        return await _redefine(context, setting, *controls)
    await verify_sheets(context, setting)
    if not changed and not removed:
        raise Refusal("The definitions read so already, so there is nothing to ask for.")
    lines = list(changed.values())
    if removed:
        lines.append(f"Remove: {' · '.join(map(strike, removed))}")
    if len(changed) > MAX_PROPOSED or len(text := "\n".join(lines)) > MAX_TEXT:
        raise Refusal(
            f"A request holds at most {MAX_PROPOSED} definitions and {MAX_TEXT:,} characters. Send it in parts."
        )
    proposal = Proposal(changed=changed, removed=tuple(removed))
    reply = prompts.request(context, None, proposal, text, "definitions apply to every sheet")
    reply.controls = context.row.details["buttons"] = [*reply.controls, *controls]
    return reply


async def grant(context: CampaignTransaction, asked: Proposal) -> Reply:
    kept = {name: each for name, each in context.system.defined(context.setting).items() if name not in asked.removed}
    try:
        text = "\n".join((kept | asked.changed).values())
        setting = context.system.require_definitions().define(context.setting, text, True)
    except Refusal as refusal:
        raise refusal.after("This no longer fits the definitions.") from None
    return await _redefine(context, setting, verb="Granted")


async def _redefine(context: CampaignTransaction, setting: Setting, *controls: Control, verb: str = "Defined") -> Reply:
    await verify_sheets(context, setting)
    changed, removed = difference(context, setting)
    card = Card(context.campaign.name, "Every sheet follows at once.", f"{verb} by {context.caller.name}")
    card.add("New or changed", changed.values())
    card.add("Removed", [" · ".join(map(strike, removed))])
    if not card.fields:
        card.body = "The definitions read as they did."
    context.save_campaign(context.campaign.but(setting=setting))
    return context.record_and_reply(card, *controls, rank=UndoRight.NAMED_GM)

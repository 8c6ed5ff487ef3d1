"""Winter's checklist, and spring."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.combat.healing import Rest
from bot.engines.games.pendragon.experience import RollExperience, has_checks_to_roll
from bot.engines.games.pendragon.setting import MAX_YEAR
from bot.engines.games.pendragon.winter import years
from bot.engines.games.pendragon.winter.training import require_training_left
from bot.refusal import Refusal
from bot.services.characters import advancing, sheet_changes
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.double_taps import dropping_double_tap
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.games.pendragon import actor_of, checks, offers, setting_of, sheet_of
from bot.services.models.documents import Character
from bot.services.models.replies import Button, Card, Reply, Style, notice
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, code
from bot.text.wording import count, listing

OPEN_WINTER = Action[()]("winter")
EXPERIENCE = Action[int]("experience")
STATUS_POINTS = Action[()]("status-points")
SPRING = Action[int]("spring")
TRAINING = Action[int]("training")
TRAINING_OF = Action[int, str]("training-of")
FAMILY = Action[int]("family")
FAMILY_OF = Action[int, str]("family-of")
AWARDS = Action[str]("awards")
CHECKLIST = Action[()]("checklist")
FORCE_SPRING = Action[int]("force-spring")
GRANT_ALL = Action[int]("grant-all")
routes = Routes()


def _line(character: Character, on_offer: Sequence[str]) -> str:
    sheet = sheet_of(character)
    left = years.left_to_do(sheet)
    notes = [*(left or ["ready for spring"]), SYSTEM.advancement.balance(sheet)]
    if on_offer:
        notes.append(f"{count(len(on_offer), 'check')} on offer ({listing(on_offer)})")
    if not sheet.family_rolled:
        notes.append("family not rolled")
    if sheet.needs_chirurgery:
        notes.append("needs Chirurgery to heal")
    return f"{'⬜' if left else '✅'} {bold(character.name)}: {', '.join(filter(None, notes))}"


def _checklist(context: CampaignContext, on_offer: Mapping[str, Sequence[str]]) -> Card:
    lines = [_line(each, on_offer.get(each.id, ())) for each in context.characters.party()]
    card = Card(f"Winter of the year {setting_of(context).year}", "\n".join(lines), context.campaign.name)
    if not lines:
        card.body = "Nobody has a character yet."
        return card
    card.footer = "Players press “Experience”, “Train” and “Family”. The last row is the GM's."
    if on_offer:
        card.footer += " Checks on offer lapse in spring, unless the GM grants them."
    return card


def _can_take_offers(context: CampaignContext) -> list[object]:
    """What decides which offers the party can still take."""
    sheets = map(sheet_of, context.characters.party())
    own = [(sheet.checks, sheet.skills.keys(), sheet.passions.keys()) for sheet in sheets]
    return [setting_of(context).skills.keys(), *own]


def _outdated(before: CampaignContext, after: CampaignContext) -> list[str]:
    if after.system is not SYSTEM or not (setting_of(before).winter or setting_of(after).winter):
        return []
    # A commit that opens or closes a prompt, such as an offer, replaces what was worked out from prompts.
    prompts_changed = before.state.from_prompts is not after.state.from_prompts
    has_changed = (
        prompts_changed
        or setting_of(before).winter != setting_of(after).winter
        or _checklist(before, {}) != _checklist(after, {})
        or _can_take_offers(before) != _can_take_offers(after)
    )
    return ["winter"] if has_changed else []


@routes.board("winter", _outdated)
async def _board(context: CampaignContext, _key: str) -> Reply:
    year = setting_of(context).year
    if not setting_of(context).winter:
        return Reply(Card("Winter is over", f"It is the year {year}.", context.campaign.name))
    buttons = []
    if context.characters.party():
        buttons = [
            Button("Experience", EXPERIENCE.id(year), Style.MAIN),
            Button("Train", TRAINING.id(year), Style.MAIN),
            Button("Family", FAMILY.id(year), Style.MAIN),
            Button("Status points", STATUS_POINTS.id()),
            Button("Give checks", AWARDS.id("checks"), new_row=True),
            Button("Give Status", AWARDS.id("status")),
        ]
    buttons.append(Button("Spring", SPRING.id(year)))
    # It comes last, so that no other button takes its place when it goes.
    if waiting := await offers.waiting(context):
        buttons.append(Button("Grant all", GRANT_ALL.id(waiting[-1].prompt.seq), Style.YES))
    return Reply(_checklist(context, offers.by_character(waiting)), buttons, board="winter")


@routes.on(GRANT_ALL)
async def grant_all(caller: Caller, last_shown: int) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        context.rights.require_gm("grant checks")
        return await checks.grant_offered(context, last_shown)


def players(context: CampaignContext) -> list[int]:
    """The users to ping: everyone but the caller who has a character in play."""
    return [each.owner for each in context.characters.party() if each.owner and each.owner != context.caller.user_id]


@routes.suggests
def _next_step(context: CampaignContext) -> list[Button]:
    if context.system is not SYSTEM or context.campaign.in_session or not context.campaign.sessions:
        return []
    return [Button("Open winter", OPEN_WINTER.id())] if context.rights.is_gm and not setting_of(context).winter else []


@routes.on(OPEN_WINTER)
async def begin(caller: Caller) -> Reply:
    """Open winter or, during winter, bring its checklist to the foot of the channel."""
    async with changing(caller, SYSTEM.key) as context:
        if setting_of(context).winter:
            return await _board(context, "")
        context.rights.require_gm("open winter")
        context.save_campaign(
            context.campaign.but(setting=setting_of(context).but(winter=True), era=context.campaign.era + 1)
        )
        async for character in context.paced(context.characters.not_retired()):
            sheet_changes.report(context, Card(), character, Rest().apply(actor_of(character), context.scene()))
        context.record(Card("Winter", heading=f"Opened by {caller.name}"))
        return replace(await _board(context, ""), mention=players(context))


@routes.on(CHECKLIST)
async def bring_down(caller: Caller) -> Reply:
    context = await require_campaign(caller, SYSTEM.key)
    if not setting_of(context).winter:
        raise Refusal(f"That winter is over. A GM opens the next with {code('/pendragon winter')}.")
    return await _board(context, "")


def of_this_winter(context: CampaignContext, year: int) -> None:
    if not setting_of(context).winter or setting_of(context).year != year:
        raise Refusal("That winter is over. Use the latest checklist.")


def with_something_left(context: CampaignContext, has_left: Callable[[Character], bool]) -> Character:
    """The presser's active character or, if that one has nothing left to do, another of theirs."""
    usual = context.characters.default()
    waiting = [each for each in (usual, *context.characters.own()) if each and has_left(each)]
    return waiting[0] if waiting else context.characters.require_acting()


def named_or_own(context: CampaignContext, character_id: str, has_left: Callable[[Character], bool]) -> Character:
    """The character that a button names. Under someone else's post, it serves the presser's own."""
    character = context.characters.require(key=character_id)
    if context.rights.controls(character) or not context.characters.own():
        return context.characters.require_editable(key=character_id)
    return with_something_left(context, has_left)


def has_family_step_left(context: CampaignContext, character: Character) -> bool:
    """Whether a button should offer this winter's Family step for the character."""
    is_rolling = not (character.retired or character.npc or context.campaign.awaits_grant(character))
    return setting_of(context).winter and is_rolling and not sheet_of(character).family_rolled


def can_train_now(context: CampaignContext, character: Character) -> bool:
    try:
        require_training_left(actor_of(character), context.scene())
    except Refusal:
        return False
    return True


@routes.on(EXPERIENCE)
async def experience(caller: Caller, year: int) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        of_this_winter(context, year)
        # A second tap would roll for the player's next character.
        with dropping_double_tap(caller, f"experience:{caller.user_id}"):
            character = with_something_left(context, lambda each: has_checks_to_roll(sheet_of(each)))
            return await _roll_checks(context, character)


async def roll_experience(caller: Caller, name: str | None) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        character, *others = context.characters.require_several(name)
        if not others:
            return await _roll_checks(context, character)
    return await sheet_changes.perform(caller, name, RollExperience())


async def _roll_checks(context: CampaignTransaction, character: Character) -> Reply:
    """Roll the character's checks, and tell of those that are still on offer."""
    sheet = sheet_of(character)
    on_offer = offers.by_character(await offers.waiting(context)).get(character.id, [])
    if not on_offer or not setting_of(context).winter or sheet.experienced:
        return sheet_changes.apply_or_request(context, character, RollExperience())
    offered = f"{count(len(on_offer), 'check')} on offer ({listing(on_offer)})"
    if not sheet.checks:
        raise Refusal(
            f"{character.name} has {offered}, and nothing to roll until a GM presses “Grant all” on the checklist."
        )
    reply = sheet_changes.apply_or_request(context, character, RollExperience())
    reply.card.body += f"\nThat leaves {offered}. What the GM grants before spring is rolled next winter."
    return reply


@routes.on(STATUS_POINTS)
async def status_points(caller: Caller) -> Reply:
    context = await require_campaign(caller, SYSTEM.key)
    return advancing.panel(context, with_something_left(context, lambda each: bool(sheet_of(each).status_points)))


@routes.on(SPRING)
async def spring_button(caller: Caller, year: int) -> Reply:
    return await spring(caller, force=False, year=year)


@routes.on(FORCE_SPRING)
async def force_spring(caller: Caller, year: int) -> Reply:
    return replace(await spring(caller, force=True, year=year), spent=FORCE_SPRING.id(year))


def require_years_left(context: CampaignContext, length: int) -> None:
    if setting_of(context).year + length > MAX_YEAR:
        raise Refusal(f"The years end at {MAX_YEAR}. Set an earlier one with {code('/campaign option')}.")


async def pass_years_of_retired(context: CampaignTransaction, length: int) -> None:
    async for retired in context.paced([each for each in context.state.characters.values() if each.retired]):
        context.save(retired.but(sheet=years.after_retired_years(sheet_of(retired), length)))


async def spring(caller: Caller, *, force: bool, year: int | None = None) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        context.rights.require_gm("bring spring")
        if year is not None:
            of_this_winter(context, year)
        if not setting_of(context).winter:
            raise Refusal(f"Spring follows winter, which {code('/pendragon winter')} opens.")
        require_years_left(context, 1)
        left = {each.name: years.left_to_do(sheet_of(each)) for each in context.characters.party()}
        if not force and (late := [f"{name} ({listing(tasks)})" for name, tasks in left.items() if tasks]):
            return notice(
                "⚠️ Winter is not over",
                f"Spring waits for {listing(late, most=10)}.",
                f"“Force spring”, or {code('/pendragon spring force:True')}, rolls the checks and drops the training.",
                private=True,
                controls=[Button("Force spring", FORCE_SPRING.id(setting_of(context).year), Style.DANGER)],
            )

        card = Card(f"Spring of the year {setting_of(context).year + 1}", heading=context.campaign.name)
        lapsing = await offers.waiting(context)
        async for character in context.paced(context.characters.not_retired()):
            sheet_changes.report(context, card, character, years.spring(actor_of(character), context.scene()))
        await offers.lapse(context, lapsing, card)
        await pass_years_of_retired(context, 1)
        context.save_campaign(context.campaign.but(setting=setting_of(context).after_years(1)))
        return replace(context.record_and_reply(card), mention=players(context))

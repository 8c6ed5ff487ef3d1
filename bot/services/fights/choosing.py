"""“More”: a fighter's private panel of choices."""

from dataclasses import replace

from bot.engines.core.character_actions import MODIFIER
from bot.engines.core.combat import MAX_TECHNIQUES, Effort
from bot.engines.core.menus import MOST_CHOICES, Option
from bot.engines.editing.edits import AddEffect
from bot.engines.fights import attacks, energy
from bot.engines.fights.state import OTHER_SIDE, Side
from bot.engines.rolling.arithmetic import whole_number
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import MAX_NAME
from bot.refusal import Refusal
from bot.services.characters import sheet_changes
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import require_campaign
from bot.services.core.fighting import CampaignFight
from bot.services.core.transaction import changing
from bot.services.fights import board, guarding, joining, leaving, other_actions, settling
from bot.services.fights.board import options_for
from bot.services.fights.settling import require_fighter, require_standing
from bot.services.models.documents import Character
from bot.services.models.fitting import in_one_message
from bot.services.models.replies import Button, Card, Control, Form, Menu, Reply, Style
from bot.services.rolling import game_rolls
from bot.services.rolling.resolving import PreparedRoll
from bot.services.rolling.rolls import odds_reply
from bot.services.runtime.caller import Caller
from bot.store.journal import Audience
from bot.text.markup import bold
from bot.text.wording import figure, listing, quoted

FIGHTERS = Action[str]("fight-fighters")
CHOOSE = Action[str, str, str]("fight-choose")
ODDS = Action[str, str]("fight-odds")
EFFECT_FORM = Action[str, str]("fight-effect-form")
EFFECT = Action[str, str]("fight-effect")

routes = Routes()

# These begin the values of options that share the menu of weapons, since a panel has room for four menus.
_EFFORT = "effort:"
_TECHNIQUE = "technique:"


@routes.on(board.MORE)
async def more(caller: Caller, fight_key: str, key: str, *chosen: str) -> Reply:
    """The board's button names no fighter. The panel's own buttons and menus do, and replace it."""
    fight = CampaignFight.require(await require_campaign(caller), fight_key)
    key = chosen[0] if chosen else key
    if of_one_who_fled := leaving.panel(fight, key):
        return of_one_who_fled
    if not key and fight.context.rights.is_gm and not settling.own_fighters(fight):
        return _fighters(fight)
    return replace(_panel(fight, require_fighter(fight, key)), replaces=bool(key))


@routes.on(FIGHTERS)
async def someone_else(caller: Caller, fight_key: str) -> Reply:
    fight = CampaignFight.require(await require_campaign(caller), fight_key)
    if not fight.context.rights.is_gm:
        require_fighter(fight, "")
    return replace(_fighters(fight), replaces=True)


def _fighters(fight: CampaignFight) -> Reply:
    def menu(side: Side, placeholder: str) -> Menu:
        keys = [key for key in fight.present(side) if fight.context.rights.controls(fight.character(key))]
        return Menu(placeholder, board.MORE.id(fight.key, side), options_for(fight, keys))

    controls: list[Control] = [menu("party", "Act for one of the party…"), menu("foes", "Act for a foe…")]
    controls += leaving.menus(fight)
    if fight.context.rights.is_gm:
        controls.append(Button("Add foes", joining.OFFER_FOES.id(fight.key)))
    return Reply(Card("Who acts?", heading=f"Round {fight.number}"), controls, private=True)


def _panel(fight: CampaignFight, character: Character) -> Reply:
    context = fight.context
    key = character.id
    card = Card(character.name, board.entry(fight, key), f"Round {fight.number}")
    controls = list[Control]()
    stands = fight.stands(key)
    acted = fight.fighters[key].acted
    readable = context.rights.reads(character)
    may_act = stands and (not acted or context.rights.is_gm or bool(fight.beaten))
    refusal = attacks.attack_refusal(fight, key) if may_act and not acted else None
    foe = fight.foe_of(key)
    if stands and readable:
        card.body += f"\n\n{_attack_in_words(fight, character, foe)}"
        controls += _menus(fight, character, may_act=may_act)
    if refusal:
        card.body += f"\n\nNo attack is possible now. {refusal.without_syntax}"
    elif stands and energy.further_foes(fight, key):
        further = fight.character(energy.further_foes(fight, key)[0]).name
        card.body += f"\nA further attack, on {bold(further)}, costs {energy.FURTHER_ATTACK_COST} held Energy."
        controls.append(Button("Attack again", settling.ATTACK_AGAIN.id(fight.key, key), Style.MAIN))
    elif may_act and acted and not fight.beaten:
        controls.append(Button("Attack again", settling.ATTACK_AGAIN.id(fight.key, key), Style.MAIN))
    elif may_act and not acted:
        controls.append(Button(_action_label(fight, key), board.ATTACK.id(fight.key, fight.number, key), Style.MAIN))
    if (
        stands
        and readable
        and foe
        and not fight.fighters[key].choices.spell
        and context.rights.reads(fight.character(foe))
    ):
        controls.append(Button("Odds", ODDS.id(fight.key, key)))
    ways = leaving.buttons(fight, character)
    controls += [Button("Effect", EFFECT_FORM.id(fight.key, key)), *ways]
    if context.rights.is_gm or len(settling.own_fighters(fight)) > 1:
        controls.append(Button("Someone else", FIGHTERS.id(fight.key)))
    ways_out = [each for each in ways if each.action.startswith((leaving.FLEE.verb, leaving.SURRENDER.verb))]
    return Reply(card, in_one_message(controls, foldable=ways_out), private=True)


def _action_label(fight: CampaignFight, key: str) -> str:
    tactics = fight.fighters[key].choices
    return fight.rules.spell.label if tactics.spell and fight.rules.spell else tactics.effort.label


def _attack_in_words(fight: CampaignFight, character: Character, foe: str | None) -> str:
    if spell := fight.planned_spell(character.id):
        return f"Each round, {character.name} {spell[0].what}."
    tactics = fight.fighters[character.id].choices
    weapon = attacks.weapon_of(fight, character.id).name if _weapons(fight, character) else "no weapon"
    techniques = [name for name in tactics.techniques if name in attacks.techniques(fight, character.id)]
    using = listing(map(bold, [weapon, *techniques]), most=10)
    target = f" {bold(fight.character(foe).name)}" if foe else ""
    modifier = f", at {figure(tactics.modifier, plus=True)}" if tactics.modifier else ""
    lines = [f"Attacks{target} with {using}{modifier}."]
    if fight.rules.has_energy:
        lines.append(board.energy_in_words(fight, character.id))
    return "\n".join(lines)


def _weapons(fight: CampaignFight, character: Character) -> list[str]:
    return [each.name for each in fight.rules.attack.variants(character.actor, fight.context.setting)]


def _menus(fight: CampaignFight, character: Character, *, may_act: bool) -> list[Menu]:
    key = character.id
    fighter = fight.fighters[key]

    def choice(what: str, placeholder: str, options: list[Option]) -> Menu:
        return Menu(placeholder, CHOOSE.id(fight.key, key, what), options[:MOST_CHOICES])

    offered = [int(each.value) for each in fight.rules.attack.questions(character.actor)[MODIFIER].choices]
    bonuses_first = sorted(filter(None, offered), key=lambda amount: (amount < 0, abs(amount)))
    modifiers = [Option(figure(each, plus=True), str(each)) for each in bonuses_first]
    ways = [Option(name, name) for name in _weapons(fight, character)]
    if fight.rules.has_energy:
        ways = [*_efforts(fight, character), *ways]
    ways += [
        Option(name, _TECHNIQUE + name, "In use. Choose it to stop." if name in fighter.choices.techniques else "")
        for name in attacks.techniques(fight, key)
    ]
    others = []
    if may_act:
        others = [Option(name, stamp(name)) for name in other_actions.offered(fight, character)]
        others += guarding.options(fight, key)
    return [
        choice("foe", "Another foe…", options_for(fight, fight.standing(OTHER_SIDE[fighter.side]))),
        choice("weapon", "Another weapon or way…" if fight.rules.has_energy else "Another weapon…", ways),
        choice("modifier", "A modifier…", [Option("No modifier", "0"), *modifiers]),
        Menu("In place of an attack…", other_actions.OTHER.id(fight.key, key, "", 0), others[:MOST_CHOICES]),
    ]


def _efforts(fight: CampaignFight, character: Character) -> list[Option]:
    """The efforts other than the present one."""
    options = []
    for effort in Effort:
        if effort is not fight.fighters[character.id].choices.effort:
            added, held = energy.share(fight.rules.energy(character.sheet), effort)
            options.append(Option(effort.label, _EFFORT + effort, f"{added} Energy added, {held} held"))
    return options


@routes.on(CHOOSE)
async def choose(caller: Caller, fight_key: str, key: str, what: str, *values: str) -> Reply:
    async with changing(caller) as context:
        fight = CampaignFight.require(context, fight_key)
        character = context.rights.require_readable(require_standing(fight, key))
        value = values[0]
        choices = fight.fighters[key].choices
        known = attacks.techniques(fight, key)
        efforts = {_EFFORT + effort: effort for effort in Effort}
        if what == "foe" and value in fight.standing(OTHER_SIDE[fight.fighters[key].side]):
            fight.aim_at(key, value)
        elif what == "weapon" and value in _weapons(fight, character):
            fight.update(key, choices=choices.but(weapon=value, spell=None))
        elif what == "weapon" and value in efforts:
            attacks.choose_effort(fight, key, efforts[value])
        elif what in ("weapon", "technique") and value.removeprefix(_TECHNIQUE) in known:
            in_use = {*choices.techniques} ^ {value.removeprefix(_TECHNIQUE)}
            if len(techniques := [name for name in known if name in in_use]) > MAX_TECHNIQUES:
                raise Refusal(f"A fight remembers at most {MAX_TECHNIQUES} techniques. Stop using one first.")
            fight.update(key, choices=choices.but(techniques=techniques))
        elif what == "modifier":
            fight.update(key, choices=choices.but(modifier=int(value)))
        else:
            raise Refusal(f"That {what} cannot be chosen any more. Press “More” again.")
        fight.save(context)
        card = Card(character.name, _attack_in_words(fight, character, fight.foe_of(key)), "Chooses")
        context.record(card, audience=Audience.GMS if character.npc else Audience.PRIVATE, about=[character])
        return replace(_panel(fight, character), replaces=True)


@routes.on(ODDS)
async def odds(caller: Caller, fight_key: str, key: str) -> Reply:
    context = await require_campaign(caller)
    fight = CampaignFight.require(context, fight_key)
    character = context.rights.require_readable(require_standing(fight, key))
    foe = fight.character(attacks.require_foe(fight, key))
    if fight.rules.has_energy:
        context.rights.require_readable(foe)
        roll = PreparedRoll(attacks.comparison(fight, key, foe.id), character, [foe])
    else:
        roll = game_rolls.plan_command(context, attacks.command_of(fight, key), character, foe, fight)
    return await odds_reply(caller, context, roll)


@routes.on(EFFECT_FORM)
async def ask_for_effect(caller: Caller, fight_key: str, key: str) -> Form:
    character = require_fighter(CampaignFight.require(await require_campaign(caller), fight_key), key)
    questions = [
        Question("Name", "Dazed", required=True, longest=MAX_NAME),
        Question("Modifier", "-2", longest=5),
        Question("On which abilities (blank for all)", longest=100),
        Question("Rounds (blank for until removed)", "1", longest=3),
    ]
    return Form(f"An effect on {character.name}", EFFECT.id(fight_key, key), questions)


def _number(typed: str, box: str) -> int | None:
    if (number := whole_number(typed)) is None and typed:
        raise Refusal(f"{box} takes a whole number, and {quoted(typed)} is not one.")
    return number


@routes.on(EFFECT)
async def add_effect(caller: Caller, fight_key: str, key: str, *answers: str) -> Reply:
    name, modifier, on, rounds = answers
    edit = AddEffect(name=name, modifier=_number(modifier, "Modifier") or 0, on=on, rounds=_number(rounds, "Rounds"))
    async with changing(caller) as context:
        return sheet_changes.apply_or_request(
            context, require_fighter(CampaignFight.require(context, fight_key), key), edit
        )

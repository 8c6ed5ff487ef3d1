"""The routes by which someone takes an action that has been typed as a command: the sheet, the board, a call and so on.

Each route plays its steps on a branch, and chooses from the menus that it finds there what the command's options say.
"""

import json
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from bot.dice import looks_like_dice
from bot.engines.games.onyx.techniques import FOR_ATTACK
from bot.services.models.documents import Character
from tests.laws.machine.play import Event, Play
from tests.laws.machine.screen import Control, Post
from tests.laws.machine.steps import GM


class Button(NamedTuple):
    """The button of a sheet that stands for a command."""

    label: str
    target: str = ""
    """The command's option that names whom it is aimed at."""
    variant: str = ""
    """The command's option that names the weapon or the spell."""


BUTTONS = {
    "roll": Button("Roll", "opponent"),
    "onyx attack": Button("Attack", "target", "weapon"),
    "forge attack": Button("Attack", "target", "weapon"),
    "pendragon melee": Button("Attack", "opponent", "weapon"),
    "pendragon shoot": Button("Attack", "target", "weapon"),
    "pendragon cast": Button("Cast", "target", "spell"),
    "pendragon first-aid": Button("First Aid", "patient"),
    "pendragon rest": Button("Rest"),
    "onyx patch-up": Button("Patch up", "patient"),
    "onyx rest": Button("Rest"),
    "forge patch-up": Button("Patch up", "patient"),
    "forge rest": Button("Rest"),
    "pegasus rest": Button("Rest"),
    "character adjust": Button("Change"),
}

_QUESTIONS = {
    "target": ("Target", "On", "Patient", "Opponent"),
    "variant": ("Weapon", "Spell"),
    "modifier": ("Modifier", "Dice to add or remove", "Steps up or down"),
    "addition": ("Together with", "Attribute", "Draw"),
    "difficulty": ("Difficulty", "Difficulty, or an opponent"),
    "complexity": ("Complexity",),
    "against": ("What the opponent rolls",),
    "visibility": ("Who sees it",),
    "technique": ("Techniques that fit",),
    "points": ("Points, if it is variable",),
    "amount": ("Change by",),
}
_ASKS_FOR = {label: question for question, labels in _QUESTIONS.items() for label in labels}
NOTHING = "\N{EMPTY SET}"
"""The value of a form's option that answers with nothing."""
_FURTHER = "A further attack, on "
_BLANKS = (NOTHING, "0")
_ALWAYS_ASKED = ("variant", "technique", "visibility", "points", "modifier", "complexity", "amount")
"""A sheet's form has these wherever the command takes them. It has no room for every option."""
_ALWAYS_LISTED = ("variant", "technique", "visibility")
"""Their menus list all that the command takes. The others list the usual numbers and the likely characters."""


class OutOfReach(Exception):
    """The route is not meant for this action, as the board is not for a character who is in no fight."""


class Barred(Exception):
    """The route refuses the action, or does not offer it."""


@dataclass(frozen=True)
class Action:
    """A command that takes an action."""

    who: str
    place: str
    """Empty, or `@thread`."""
    command: str
    options: dict[str, Any]
    character: Character
    target: Character | None

    @classmethod
    def of(cls, play: Play, event: Event) -> Self | None:
        """The action that a step takes, if it is a command for one character who is clear from what was typed."""
        if not event.step.is_command(*BUTTONS):
            return None
        command, options = play.read(event.step)
        if command == "roll" and "what" not in options:
            return None  # That only opens a menu.
        if command == "character adjust" and not options["entry"].startswith("counter "):
            return None
        before = event.before
        if "character" in options:
            character = before.named(options["character"])
        else:
            own = [each for each in before.characters.values() if play.people.get(each.owner) == event.who]
            character = own[0] if len(own) == 1 and event.who != GM else None
        target_name = options.get(BUTTONS[command].target)
        target = before.named(target_name)
        if character is None or (target_name and target is None):
            return None
        return cls(event.who, "@thread" if event.step.in_thread else "", command, options, character, target)

    @property
    def button(self) -> Button:
        return BUTTONS[self.command]

    @property
    def typist(self) -> str:
        return self.who + self.place

    @property
    def line(self) -> str:
        return f"{self.typist} /{self.command} {_written(self.options)}".strip()

    @property
    def variant(self) -> str | None:
        return self.options.get(self.button.variant)

    @property
    def techniques(self) -> list[str]:
        return _names(self.options.get("technique", ""))

    def with_options(self, **options) -> Self:
        return replace(self, options=self.options | options)

    def by_gm(self) -> Self:
        return replace(self.with_options(character=self.character.name), who=GM)

    def answers(self) -> dict[str, list[str]]:
        """The values to choose in a form, by question."""
        named_otherwise = ("character", "entry", "what", self.button.target, self.button.variant)
        answers = {name: [str(value)] for name, value in self.options.items() if name not in named_otherwise}
        answers["technique"] = self.techniques
        answers["addition"] = _names(self.options.get("what", ""))[1:]
        if self.variant:
            answers["variant"] = [self.variant]
        if self.button.target and (self.target or self.command != "roll"):
            answers["target"] = [(self.target or self.character).id]
        return {question: values for question, values in answers.items() if values}


def _names(joined: str) -> list[str]:
    return [name.strip() for name in joined.split("+") if name.strip()]


def _written(options: dict[str, Any], without: Iterable[str] = ()) -> str:
    return " ".join(f"{name}:{value}" for name, value in options.items() if name not in without)


async def play_step(branch: Play, line: str) -> Event:
    event = await branch.do(f"{line} ~on")
    if event.refused:
        raise Barred(event.text)
    return event


def _offered(event: Event, *verbs: str) -> list[tuple[Post, Control]]:
    """The controls with these verbs on the posts that a step made or changed."""
    return [(post, control) for post in event.posts for control in post.offers(*verbs)]


async def _use(branch: Play, who: str, offered: list[tuple[Post, Control]], label: str) -> Event:
    for post, control in offered:
        if control.label == label:
            return await play_step(branch, branch.line_for(who, post, control))
    raise Barred(f"There is no “{label}” among {[control.label for _, control in offered]}.")


async def by_command(branch: Play, action: Action) -> None:
    await play_step(branch, action.line)


async def _open_sheet(branch: Play, action: Action) -> Event:
    return await play_step(branch, f"{action.typist} /sheet character:{action.character.name} private:True")


def _require_own_name(action: Action, offered: list[tuple[Post, Control]]) -> str:
    """The ability that a roll begins with. A command also takes first letters, dice and formulas."""
    ability = _names(action.options["what"])[0]
    if ability not in (control.label for _, control in offered):
        raise OutOfReach
    return ability


async def by_sheet_menu(branch: Play, action: Action) -> None:
    """The menu at the foot of a sheet, which rolls with no options."""
    if action.command != "roll" or action.answers():
        raise OutOfReach
    offered = _offered(await _open_sheet(branch, action), "roll")
    await _use(branch, action.who, offered, _require_own_name(action, offered))


async def by_sheet_button(branch: Play, action: Action) -> None:
    sheet = action.character.sheet
    if action.who == GM and (sheet.helpless or sheet.fallen):
        # Only a command lets a GM roll for someone who is down.
        raise OutOfReach
    if action.command == "roll" and looks_like_dice(action.options["what"]):
        raise OutOfReach
    buttons = _offered(await _open_sheet(branch, action), "ask-ability", "move")
    label = action.button.label
    if action.command == "character adjust":
        label += action.options["entry"].removeprefix("counter")
    if action.button.target == "patient" and action.target.npc:
        # A sheet may be public, so its buttons do not tell whether an NPC is wounded.
        raise OutOfReach
    if label == "Rest" and label not in (control.label for _, control in buttons):
        if action.character.retired or action.character.waits_in:
            raise OutOfReach
        # Nothing is pressed, so the results agree only if the command finds the character rested already.
        return
    if action.command == "roll":
        offered = _offered(await _use(branch, action.who, buttons, label), "roll-what")
        opened = await _use(branch, action.who, offered, _require_own_name(action, offered))
    else:
        opened = await _use(branch, action.who, buttons, label)
    await _fill(branch, action, opened)


def menus_of(form: dict | None) -> dict[str, dict[str, str]]:
    """A form's menus by question, each with its labels by value."""
    return {
        _ASKS_FOR[row["label"]]: {each["value"]: each["label"] for each in row["component"]["options"]}
        for row in (form["components"] if form else ())
    }


async def _fill(branch: Play, action: Action, opened: Event) -> None:
    """A form leaves out a question that has one answer, so with nothing to ask the action has been taken by now."""
    answers = action.answers()
    menus = menus_of(opened.opened)
    if "target" in answers and action.command == "roll" and "target" not in menus:
        answers["difficulty"] = [f"against:{answers.pop('target')[0]}"]
    labels = [_chosen(question, menu, answers.pop(question, [])) for question, menu in menus.items()]
    for question, values in answers.items():
        if not _goes_without_asking(action, opened, question, values):
            # First Aid takes one tap where there is one patient, so its button asks for no modifier.
            if question in _ALWAYS_ASKED and action.button.label != "First Aid":
                raise Barred(f"The form does not ask for the {question}.")
            raise OutOfReach
    if opened.opened:
        await play_step(branch, f"{action.who} fill {json.dumps(labels, ensure_ascii=False)}")


def _goes_without_asking(action: Action, opened: Event, question: str, values: list[str]) -> bool:
    """Whether these values can be the one answer to a question that the form has left out."""
    sheet = action.character.sheet
    if question == "variant":
        return action.variant in ("Unarmed", *getattr(sheet, "spells", ()), *getattr(sheet, "divine", ()))
    if question == "target":
        return any(set(row.record.subjects) == {action.character.id, *values} for row in opened.rows)
    return question == "points" and values == ["1"]


def _chosen(question: str, menu: dict[str, str], values: list[str]) -> str:
    """The labels to choose. A form remembers its last answers, so a question with no value is answered too."""
    if not values:
        return next((menu[blank] for blank in _BLANKS if blank in menu), next(iter(menu.values())))
    if all(value in menu for value in values):
        return "\n".join(menu[value] for value in values)
    if question in _ALWAYS_LISTED:
        raise Barred(f"The form has no {values} among {list(menu)}.")
    raise OutOfReach


def fight_of(branch: Play, character: Character):
    """The fight in which a character is present."""
    for fight in branch.stored.campaign.fights.values():
        if character.id in fight.fighters and not fight.fighters[character.id].left and character.is_public:
            return fight
    return None


async def open_more(branch: Play, action: Action) -> Event:
    """The character's panel under "More"."""
    fight = fight_of(branch, action.character)
    if fight is None or action.character.sheet.fallen or action.character.retired:
        raise OutOfReach
    if action.who != GM and sum(_owner(branch, key) == action.who for key in fight.fighters) > 1:
        raise OutOfReach
    board = await play_step(branch, f"{branch.at(action.who, fight.channel)} /fight show")
    panel = await _use(branch, action.who, _offered(board, "fight-more"), "More")
    if action.who == GM:
        if _offered(panel, "fight-fighters"):
            panel = await _use(branch, GM, _offered(panel, "fight-fighters"), "Someone else")
        panel = await _use(branch, GM, _offered(panel, "fight-more"), action.character.name)
    return panel


def _owner(branch: Play, key: str) -> str | None:
    character = branch.stored.characters.get(key)
    return branch.people.get(character.owner) if character else None


def choices_in(panel: Event, what: str) -> list[tuple[Post, Control]]:
    """The panel's options of one kind: `foe`, `weapon`, `effort`, `technique` or `modifier`."""
    return [each for each in _offered(panel, "fight-choose") if _kind_of(each[1]) == what]


def _kind_of(option: Control) -> str:
    """Efforts and techniques share the menu of weapons."""
    prefix = option.value.partition(":")[0]
    return prefix if prefix in ("effort", "technique") else option.action.rpartition(":")[2]


def chosen_in_a_fight(techniques: Iterable[str]) -> set[str]:
    """In a fight, the others count by their situation, whether or not an attack names them."""
    return set(techniques) - FOR_ATTACK.keys()


async def _choose_modifier(branch: Play, action: Action, panel: Event) -> Event:
    wanted = action.options.get("modifier", 0)
    if wanted == fight_of(branch, action.character).fighters[action.character.id].choices.modifier:
        return panel
    for post, control in choices_in(panel, "modifier"):
        if control.value == str(wanted):
            await play_step(branch, branch.line_for(action.who, post, control))
            return _redrawn(branch, panel)
    raise OutOfReach


def _is_standing_foe(branch: Play, action: Action) -> bool:
    fight = fight_of(branch, action.character)
    target = action.target
    if not (fight and target) or fight_of(branch, target) != fight or target.sheet.fallen or target.retired:
        return False
    return fight.fighters[target.id].side != fight.fighters[action.character.id].side


async def choose_attack(branch: Play, action: Action) -> Event:
    """Choose the weapon, the foe, the techniques and the modifier under "More". The effort stays as it is."""
    if action.button.label != "Attack" or not _is_standing_foe(branch, action):
        raise OutOfReach
    if action.answers().keys() - {"target", "variant", "technique", "modifier"}:
        raise OutOfReach
    fighter = fight_of(branch, action.character).fighters[action.character.id]
    if action.command == "pendragon melee" and fighter.side != "party":
        # On the board, the party's member is the attacker of an exchange, and so rolls first.
        raise OutOfReach
    panel = await open_more(branch, action)
    # The weapon comes first, since it decides whether choosing a foe makes a pair.
    if action.variant or fighter.choices.weapon:
        weapons = choices_in(panel, "weapon")
        await _use(branch, action.who, weapons, action.variant or weapons[0][1].label)
    await _use(branch, action.who, choices_in(_redrawn(branch, panel), "foe"), action.target.name)
    known = [control.label for _, control in choices_in(panel, "technique")]
    named = chosen_in_a_fight(action.techniques) | set(action.techniques).difference(_techniques_of(action))
    for name in sorted(named ^ set(fighter.choices.techniques).intersection(known)):
        await _use(branch, action.who, choices_in(_redrawn(branch, panel), "technique"), name)
    await _choose_modifier(branch, action, _redrawn(branch, panel))
    return _redrawn(branch, panel)


def _techniques_of(action: Action) -> tuple[str, ...]:
    return getattr(action.character.sheet, "techniques", ())


def _redrawn(branch: Play, event: Event) -> Event:
    """The event that opened a private panel, with that panel as it is now."""
    return replace(event, posts=[branch.screen.posts[post.id] for post in event.posts if post.private_to])


async def by_more(branch: Play, action: Action) -> None:
    if action.button.label == "Attack":
        panel = await choose_attack(branch, action)
        if _FURTHER in panel.text and f"{_FURTHER}{action.target.name}," not in panel.text:
            if action.who == GM:
                # While a further attack is on offer, only a command gives a GM's second attack on the same foe.
                raise OutOfReach
            raise Barred("The further attack is on another foe.")
        attack = _offered(panel, "fight-attack", "fight-again")
        await _use(branch, action.who, attack, attack[0][1].label if attack else "Attack")
    elif action.button.label in ("Cast", "First Aid"):
        await _in_place_of_an_attack(branch, action)
    else:
        raise OutOfReach


async def _in_place_of_an_attack(branch: Play, action: Action) -> None:
    target = action.target or action.character
    is_ally = not _is_standing_foe(branch, action)
    fight = fight_of(branch, action.character)
    if not fight or fight_of(branch, target) != fight or "wound" in action.options:
        raise OutOfReach
    if is_ally and fight.fighters[target.id].side != fight.fighters[action.character.id].side:
        raise OutOfReach
    panel = await _choose_modifier(branch, action, await open_more(branch, action))
    panel = await _use(branch, action.who, _offered(panel, "fight-other"), action.variant or action.button.label)
    if (points := action.options.get("points", 1)) > 1:
        panel = await _use(branch, action.who, _offered(panel, "fight-other"), f"{points} points")
    targets = _offered(panel, "fight-target")
    if is_ally and action.command == "pendragon cast" and all(_is_foe(fight, action, each) for _, each in targets):
        # A hostile spell lists only the other side.
        raise OutOfReach
    await _use(branch, action.who, targets, target.name)


def _is_foe(fight, action: Action, option: Control) -> bool:
    return fight.fighters[option.value].side != fight.fighters[action.character.id].side


async def by_board(branch: Play, action: Action) -> None:
    """The board's own button for the effort that a command would use. It is for a player's fighter."""
    if action.who == GM:
        raise OutOfReach
    if _FURTHER in (await choose_attack(branch, action)).text:
        # A further attack is only under "More".
        raise OutOfReach
    effort = fight_of(branch, action.character).fighters[action.character.id].choices.effort
    public = [each for each in branch.screen.in_sight(action.who) if not each[0].private_to]
    attacks = [each for each in public if each[1].verb in ("fight-attack", "fight-effort")]
    await _use(branch, action.who, attacks, effort.label)


async def in_prose(branch: Play, action: Action) -> None:
    if action.command != "roll" or "visibility" in action.options or _has_hidden_call(branch):
        raise OutOfReach
    roll = f"{action.options['what']} {_written(action.options, without=('what', 'character'))}".strip()
    await play_step(branch, f"{action.typist} /say text:I try [[{roll}]] character:{action.character.name}")


def open_calls(branch: Play) -> list[dict]:
    calls = (each.data for each in branch.stored.prompts.values() if each.kind == "call" and not each.withdrawn)
    return [call for call in calls if not call.get("closed") and (not call.get("finished") or call.get("expected"))]


def _has_hidden_call(branch: Play) -> bool:
    """A command may answer one, and prose does not."""
    return any(call.get("visibility", "public") != "public" for call in open_calls(branch))


async def _call(branch: Play, action: Action) -> tuple[str, Event]:
    """The player who is called, and the call."""
    player = _owner(branch, action.character.id)
    if action.command != "roll" or player is None or open_calls(branch):
        raise OutOfReach
    if action.options["what"] in ("Omens", "Oracle"):
        raise OutOfReach  # A table is nobody's ability, so it cannot be called for.
    options = _written(action.options, without=("character",))
    return player, await play_step(branch, f"{GM}{action.place} /call {options} who:{action.character.name}")


async def by_call(branch: Play, action: Action) -> None:
    player, call = await _call(branch, action)
    await _use(branch, player, _offered(call, "answer"), "Roll")


async def by_answering_a_call(branch: Play, action: Action) -> None:
    """The player types the called ability alone, and the roll takes the call's options."""
    player, _ = await _call(branch, action)
    await play_step(
        branch, f"{player}{action.place} /roll what:{action.options['what']} character:{action.character.name}"
    )


async def by_gm_for_the_late(branch: Play, action: Action) -> None:
    _, call = await _call(branch, action)
    (rest,) = [(post, each) for post in call.posts for each in post.controls if each.label == "GM rolls the rest"]
    await play_step(branch, branch.line_for(GM, *rest))


Route = Callable[[Play, Action], Awaitable[None]]
ROUTES: tuple[Route, ...] = (by_sheet_menu, by_sheet_button, by_board, by_more, in_prose)
CALLS: tuple[Route, ...] = (by_call, by_answering_a_call, by_gm_for_the_late)
"""A called roll has a GM's leave, so it is the same action as the GM's own command for that character."""


def again_button(branch: Play, who: str) -> str | None:
    """The step that presses "Again" on the last step's roll."""
    offered = _offered(branch.events[-1], "again", "dice", "dice-for")
    return branch.line_for(who, *offered[0]) if offered else None


async def sheet_form(branch: Play, action: Action) -> dict[str, dict[str, str]]:
    """The menus of the form behind the action's button on the sheet."""
    buttons = _offered(await _open_sheet(branch, action), "move")
    return menus_of((await _use(branch, action.who, buttons, action.button.label)).opened)


def menus_under_more(panel: Event, label: str) -> dict[str, set[str]]:
    """The panel's values for the questions that the sheet's "Attack" or "Cast" asks."""
    menus = {
        "technique": {control.label for _, control in choices_in(panel, "technique")},
        "modifier": {control.value for _, control in choices_in(panel, "modifier")},
    }
    if label == "Attack":
        menus["variant"] = {control.value for _, control in choices_in(panel, "weapon")}
    elif others := _offered(panel, "fight-other"):
        menus["variant"] = {control.label for _, control in others} - {"First Aid", "Flee", "Surrender"}
    return menus

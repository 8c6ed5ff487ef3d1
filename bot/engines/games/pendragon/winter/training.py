"""Training: one choice each winter, and one saved from each year that was skipped."""

from typing import Any, ClassVar

from bot.engines.core.actor import Change, refuse_if_helpless
from bot.engines.core.outcomes import SheetEdit
from bot.engines.core.scene import Scene, within_dice_limit
from bot.engines.games.pendragon.experience import raisable, raised, require_winter
from bot.engines.games.pendragon.setting import ALIASES, RULES, PendragonSetting
from bot.engines.games.pendragon.sheets.directed_names import direction
from bot.engines.games.pendragon.sheets.entry_names import RESERVED, is_passion, is_qualified_figure
from bot.engines.games.pendragon.sheets.lookups import refuse_directed_trait, require_values
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.sheets.names import clean_name, find, fold, nearest, pick
from bot.refusal import Refusal
from bot.text.markup import bold, code
from bot.text.wording import count, faces, quoted

LIMITS: dict[str, Any] = RULES["training"]
_GROUPS = ("skill", "trait", "passion", "statistic", "spell")


def has_training_left(sheet: PendragonSheet) -> bool:
    """Whether any of this winter's training is left."""
    return not sheet.trained or sheet.winter_points > 0


def can_train(sheet: PendragonSheet, setting: PendragonSetting) -> bool:
    return bool(sheet.saved_trainings or sheet.training_points) or (setting.winter and not sheet.trained)


def require_training_left(actor: PendragonActor, scene: Scene[PendragonSetting]) -> None:
    if not can_train(actor.sheet, scene.setting):
        require_winter(scene, "Training is done")
        raise Refusal(f"{actor.name} has trained this winter, and there is one choice a year.")
    refuse_if_helpless(actor, scene.by_gm)
    if scene.in_session and not (scene.setting.winter and has_training_left(actor.sheet)):
        raise Refusal(f"Trainings from skipped years are spent between sessions, so after {code('/session end')}.")


def trainings(sheet: PendragonSheet, scene: Scene[PendragonSetting]) -> int:
    """How many trainings can be chosen now. Saved ones wait until no session runs."""
    return int(scene.setting.winter and not sheet.trained) + (0 if scene.in_session else sheet.saved_trainings)


def _with_choice_made(sheet: PendragonSheet, setting: PendragonSetting, number: int = 1) -> PendragonSheet:
    """Winter's own training is used first, since spring would drop it."""
    if setting.winter and not sheet.trained:
        return sheet.but(trained=True, saved_trainings=sheet.saved_trainings - (number - 1))
    return sheet.but(saved_trainings=sheet.saved_trainings - number)


def _with_points_spent(sheet: PendragonSheet, points: int) -> PendragonSheet:
    left = sheet.training_points - points
    return sheet.but(training_points=left, saved_points=min(sheet.saved_points, left))


def _what_is_left(sheet: PendragonSheet) -> str:
    if sheet.training_points:
        return f"{count(sheet.training_points, 'point')} left"
    return f"{count(sheet.saved_trainings, 'training')} left" if sheet.saved_trainings else "Training is done."


class RollTraining(SheetEdit):
    verb: ClassVar[str] = "pendragon.spread"
    section: ClassVar[str] = "Training"
    number: int = 1
    """How many trainings are rolled at once."""

    def apply(self, actor: PendragonActor, scene: Scene[PendragonSetting]) -> Change:
        require_training_left(actor, scene)
        sheet = actor.sheet
        if points := sheet.training_points:
            raise Refusal(f"{actor.name} has rolled already, and has {count(points, 'point')} left to spend.")
        if self.number > (held := trainings(sheet, scene)):
            raise Refusal(f"{actor.name} has {count(held, 'training')} to roll now, not {self.number:,}.")
        rolled = scene.tray.roll(within_dice_limit(self.number), 6, actor)
        points = sum(rolled) + self.number
        own = rolled[0] + 1 if scene.setting.winter and not sheet.trained else 0
        sheet = _with_choice_made(sheet, scene.setting, self.number).but(
            training_points=points, saved_points=points - own
        )
        dice = f"{faces(rolled)} + 1" if self.number == 1 else f"{self.number}d6 ({faces(rolled)}) + {self.number}"
        return Change(
            sheet, [f"Rolls {dice} = {bold(count(points, 'point'))} for skills, none past {LIMITS['spread']}"]
        )


class FillSkills(SheetEdit):
    """Spend rolled points on each of these skills in turn, until it is at the limit or the points run out."""

    verb: ClassVar[str] = "pendragon.fill"
    spends: ClassVar[bool] = True
    section: ClassVar[str] = "Training"
    skills: tuple[str, ...]

    def apply(self, actor: PendragonActor, scene: Scene[PendragonSetting]) -> Change:
        require_training_left(actor, scene)
        sheet = actor.sheet
        open_skills = trainable(sheet, scene.setting).get("skill", []) if sheet.training_points else []
        if not self.skills or not set(self.skills) <= set(open_skills):
            raise Refusal(f"{actor.name} has no rolled points that could go to those skills. Press “Train” again.")
        lines = []
        for name in self.skills:
            if points := min(sheet.training_points, LIMITS["spread"] - sheet.value(name, scene.setting)):
                sheet, line = raised(sheet, name, points, scene.setting)
                sheet = _with_points_spent(sheet, points)
                lines.append(f"Trains {line}")
        return Change(sheet, [*lines, _what_is_left(sheet)], lasting=lines)


def _objection(sheet: PendragonSheet, name: str, points: int, setting: PendragonSetting) -> str:
    """Why this training is not allowed, or an empty string if it is."""
    group = sheet.group(name)
    spreading = sheet.training_points > 0
    if spreading and group != "skill":
        return f"The rolled points go to skills, and {name} is a {group}."
    if sheet.value(name, setting) + points > (limit := LIMITS["spread" if spreading else group]):
        how = "The rolled points take no skill" if spreading else f"Training takes no {group}"
        return f"{how} past {limit}, and {name} is at {sheet.value(name, setting)}."
    last_age = LIMITS["last_age"].get(name, LIMITS["last_age"]["other"])
    if group == "statistic" and (sheet.age is None or sheet.age > last_age):
        return f"{name} can be trained up to Age {last_age}."
    return ""


def trainable(sheet: PendragonSheet, setting: PendragonSetting) -> dict[str, list[str]]:
    """What a point could go to now, by its group."""
    groups: dict[str, list[str]] = {}
    for name in raisable(sheet, setting):
        if not _objection(sheet, name, 1, setting):
            groups.setdefault(sheet.group(name), []).append(name)
    if not sheet.training_points and (spells := [name for name in setting.spells if name not in sheet.spells]):
        groups["spell"] = spells
    return {group: groups[group] for group in _GROUPS if group in groups}


class Train(SheetEdit):
    verb: ClassVar[str] = "pendragon.train"
    spends: ClassVar[bool] = True
    section: ClassVar[str] = "Training"
    ability: str
    amount: int = 1

    def apply(self, actor: PendragonActor, scene: Scene[PendragonSetting]) -> Change:
        require_training_left(actor, scene)
        sheet = actor.sheet
        setting = scene.setting
        name = self._name(actor, scene.setting)
        if self.amount > (left := sheet.training_points or trainings(sheet, scene)):
            spread = "" if sheet.training_points else f" For 1d6+1 points, use {code('/pendragon train spread:True')}."
            raise Refusal(f"{actor.name} has {count(left, 'point')} to train with, not {self.amount}.{spread}")
        if name in setting.spells and (self._names_spell or not sheet.has_ability(name, setting)):
            if self.amount > 1:
                raise Refusal(f"A spell takes one training. Leave {code('amount:')} out.")
            return _learn(actor, name, setting)
        if sheet.group(name) == "statistic":
            require_values(actor, name, "Age")
        if objection := _objection(sheet, name, self.amount, setting):
            raise Refusal(objection)
        after, line = raised(sheet, name, self.amount, setting)
        if sheet.training_points:
            after = _with_points_spent(after, self.amount)
        else:
            after = _with_choice_made(after, setting, self.amount)
        return Change(after, [f"Trains {line}", _what_is_left(after)], lasting=[f"Trains {line}"])

    @property
    def _names_spell(self) -> bool:
        """`spell Heal` means the spell, even where a skill has its name."""
        return fold(self.ability).startswith("spell ")

    def _name(self, actor: PendragonActor, setting: PendragonSetting) -> str:
        """A name is a new skill, unless it looks like a typo for a known one."""
        typed = clean_name(self.ability, "skill")
        if actor.sheet.has_ability(typed, setting):
            return typed
        if self._names_spell:
            return pick(typed.partition(" ")[2], setting.spells, "spirit spell")
        refuse_directed_trait(actor.sheet, typed)
        known = [*actor.sheet.abilities(setting), *setting.spells]
        key = fold(typed)
        if find(typed, known) or ALIASES.get(key) in known or any(fold(name).startswith(key) for name in known):
            return actor.pick(typed, known, "ability", ALIASES, actor.sheet.own_abilities())
        if near := nearest(typed, known, 80):
            raise Refusal(f"{quoted(typed)} would be a new skill. Did you mean {near[0]}? Nothing was spent.")
        directed = direction(typed)
        is_qualified = is_qualified_figure(typed) or (directed is not None and directed.is_clear)
        if key in RESERVED or key in ALIASES or is_passion(typed) or is_qualified or "+" in typed:
            raise Refusal(f"{quoted(typed)} is not on the sheet, and cannot be a new skill. Name one ability.")
        return typed


def _learn(actor: PendragonActor, spell: str, setting: PendragonSetting) -> Change:
    if actor.sheet.training_points:
        raise Refusal(f"The rolled points go to skills. A spell such as {spell} takes a winter's single point.")
    if spell in actor.sheet.spells:
        raise Refusal(f"{actor.name} knows {spell} already.")
    sheet = _with_choice_made(actor.sheet, setting).but(spells=(*actor.sheet.spells, spell))
    line = f"Learns {bold(spell)}"
    return Change(sheet, [line, _what_is_left(sheet)], lasting=[line])

"""Earning essence, and spending it between sessions."""

from itertools import combinations
from typing import ClassVar

from bot.engines.core.actor import Actor, Approval, Change
from bot.engines.core.chronicle import purchase
from bot.engines.core.outcomes import SheetEdit
from bot.engines.core.scene import AdvancementRules, Scene
from bot.engines.games.essence.sheet import (
    ALIASES,
    ASPECT_FIELDS,
    ATTRIBUTES,
    RULES,
    EssenceSetting,
    EssenceSheet,
    with_essence_changed,
)
from bot.engines.sheets.layout import Purchase
from bot.engines.sheets.names import clean_name, fold, pick
from bot.refusal import Refusal
from bot.text.markup import bold, code, strike
from bot.text.wording import count, shortened

COSTS: dict[str, int] = RULES["costs"]
SWAP_SIGN = " ↔ "
PRICES = (
    f"Between sessions, {COSTS['swap']} essences swap two dice, {COSTS['aspect']} change an aspect, "
    f"and {COSTS['motivation']} change the motivation. A success at difficulty 17 to 19 earns 1, and at 20 it earns 3."
)


def essences(amount: int) -> str:
    return count(amount, "essence")


class Earn(SheetEdit):
    verb: ClassVar[str] = "essence.earn"
    amount: int

    def apply(self, actor: Actor[EssenceSheet], scene: Scene[EssenceSetting]) -> Change:
        if not self.amount:
            raise Refusal(f"An amount of 0 changes nothing. Try {code('amount:1')}.")
        sheet = with_essence_changed(actor, self.amount)
        verb = "Earns" if self.amount > 0 else "Loses"
        gain = f"{verb} {essences(abs(self.amount))}"
        line = f"{gain}: Essence {bold(f'{sheet.essence:,}')}"
        return Change(sheet, [line], Approval.ALWAYS, earned={"essence": self.amount}, promise=gain)


class Award(Earn):
    verb: ClassVar[str] = "essence.award"
    gm_only: ClassVar[bool] = True

    def apply(self, actor: Actor[EssenceSheet], scene: Scene[EssenceSetting]) -> Change:
        if actor.npc:
            raise Refusal(f"{actor.name} is an NPC, and NPCs earn no essence.")
        return super().apply(actor, scene)


def _buy(actor: Actor[EssenceSheet], scene: Scene[EssenceSetting], what: str, line: str, **changes: object) -> Change:
    cost = COSTS[what]
    held = actor.sheet.essence
    if scene.in_session:
        raise Refusal(f"Essence is spent between sessions. Wait until the GM has run {code('/session end')}.")
    if held < cost:
        raise Refusal(f"That costs {essences(cost)}, and {actor.name} has {held}.")
    spent = f"Spent {essences(cost)}: Essence {bold(held - cost)}"
    return Change(
        actor.sheet.but(essence=held - cost, **changes), [line, spent], chronicle=[purchase(line)], lasting=[line]
    )


def _no_change(why: str) -> Refusal:
    return Refusal(f"That would change nothing: {why}. No essence was spent.")


class Swap(SheetEdit):
    verb: ClassVar[str] = "essence.swap"
    spends: ClassVar[bool] = True
    first: str
    second: str

    def apply(self, actor: Actor[EssenceSheet], scene: Scene[EssenceSetting]) -> Change:
        dice = actor.sheet.attributes
        first, second = (pick(typed, ATTRIBUTES, "attribute", ALIASES) for typed in (self.first, self.second))
        for name in (first, second):
            if name not in dice:
                raise Refusal(f"{actor.name} has no die for {name} yet. Set one with {code('/character set')}.")
        if dice[first].sides == dice[second].sides:
            raise _no_change("name two attributes with different dice")
        # Standing modifiers stay with the attribute.
        swapped = {first: dice[first].but(sides=dice[second].sides), second: dice[second].but(sides=dice[first].sides)}
        line = " · ".join(f"{name} {bold(die)}" for name, die in swapped.items())
        return _buy(actor, scene, "swap", line, attributes=dice | swapped)


class ChangeAspect(SheetEdit):
    verb: ClassVar[str] = "essence.aspect"
    spends: ClassVar[bool] = True
    old: str
    new: str

    def apply(self, actor: Actor[EssenceSheet], scene: Scene[EssenceSetting]) -> Change:
        old = pick(self.old, actor.sheet.aspects, f"aspect of {actor.name}")
        new = clean_name(self.new, "new aspect")
        if fold(old) == fold(new):
            raise _no_change(f"the aspect is {old} already")
        kind, field = next(pair for pair in ASPECT_FIELDS.items() if old in getattr(actor.sheet, pair[1]))
        aspects = [new if aspect == old else aspect for aspect in getattr(actor.sheet, field)]
        return _buy(actor, scene, "aspect", f"New {kind}: {bold(new)}, in place of {strike(old)}", **{field: aspects})


class ChangeMotivation(SheetEdit):
    verb: ClassVar[str] = "essence.motivation"
    spends: ClassVar[bool] = True
    text: str

    def apply(self, actor: Actor[EssenceSheet], scene: Scene[EssenceSetting]) -> Change:
        if not actor.sheet.motivation:
            free = code(f"/character set entries:motivation {shortened(self.text, 80)}")
            raise Refusal(f"{actor.name} has no motivation to change yet. The first is free: {free}.")
        if fold(self.text) in ("", fold(actor.sheet.motivation)):
            raise _no_change("give a new motivation")
        return _buy(actor, scene, "motivation", f"New motivation: {self.text}", motivation=self.text)


class EssenceAdvancement(AdvancementRules[EssenceSheet, EssenceSetting]):
    def balance(self, sheet: EssenceSheet) -> str:
        return essences(sheet.essence) if sheet.essence else ""

    def prices(self, scene: Scene[EssenceSetting]) -> str:
        return ("A session is running, so spending has to wait. " if scene.in_session else "") + PRICES

    def purchases(self, actor: Actor[EssenceSheet], scene: Scene[EssenceSetting]) -> list[Purchase]:
        sheet = actor.sheet
        dice = actor.sheet.attributes
        pairs = [
            (a, b) for a, b in combinations(ATTRIBUTES, 2) if a in dice and b in dice and dice[a].sides != dice[b].sides
        ]
        offered = {
            "swap": [(f"{a}{SWAP_SIGN}{b}", f"{a} d{dice[b].sides}, {b} d{dice[a].sides}", "") for a, b in pairs],
            "aspect": [(aspect, f"Change {aspect}", "The new aspect") for aspect in sheet.aspects],
            "motivation": [("", "Change motivation", "The new motivation")] if sheet.motivation else [],
        }
        groups = {"swap": "Swap two dice", "aspect": "Change an aspect", "motivation": "Change motivation"}
        return [
            Purchase(f"{what} {name}".strip(), label, essences(COSTS[what]), groups[what], asks)
            for what, offers in offered.items()
            if sheet.essence >= COSTS[what] and not scene.in_session
            for name, label, asks in offers
        ]

    def advance(self, actor: Actor[EssenceSheet], name: str, words: str, scene: Scene[EssenceSetting]) -> Change:
        match name.partition(" "):
            case "swap", _, pair if SWAP_SIGN in pair:
                first, _, second = pair.partition(SWAP_SIGN)
                return Swap(first=first, second=second).apply(actor, scene)
            case "aspect", _, old if words:
                return ChangeAspect(old=old, new=words).apply(actor, scene)
            case "motivation", _, _ if words:
                return ChangeMotivation(text=words).apply(actor, scene)
        commands = ", ".join(code(f"/essence {what}") for what in COSTS)
        raise Refusal(
            f"Essence is not spent on one ability. Run {code('/advance')} alone for buttons, or use {commands}."
        )

"""The kinds of entry that Onyx Sky and Forge Engine share."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from bot.engines.core.actor import Actor
from bot.engines.core.combat import MAX_ENERGY
from bot.engines.core.kinds import Naming, Party, SheetView, V, View
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.forge_family import family_sheets
from bot.engines.forge_family.family_sheets import (
    ATTRIBUTES,
    DEFENCE,
    HEALTH,
    MAX_HEALTH,
    RULES,
    F,
    FamilySetting,
    FamilySheet,
)
from bot.engines.kinds.fixed import Conditions, Showing, Single
from bot.engines.kinds.lists import Listed
from bot.engines.kinds.shapes import Flag, Link, Number
from bot.engines.sheets import entries
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.headings import PLAIN
from bot.engines.sheets.layout import ALL, Heading, Item
from bot.engines.sheets.names import find
from bot.text.markup import code
from bot.text.wording import listing

FamilyView = SheetView[FamilySheet, FamilySetting]
CONDITION = Heading("Condition", ALL)


def attributes(view: View) -> Collection[str]:
    return ATTRIBUTES


def campaign_attribute(view: FamilyView, skill: str) -> str | None:
    return view.setting.attribute_of(skill)


OWN_ATTRIBUTE = Link("attribute", attributes, needless=lambda view, skill: bool(campaign_attribute(view, skill)))
"""The attribute of a skill that the campaign lacks, or that this sheet rolls otherwise."""


@dataclass(frozen=True, eq=False)
class Skills(Listed[V]):
    """The campaign's skills, which every sheet has as `untrained`, and the sheet's own, which name an attribute."""

    _: KW_ONLY
    untrained: V
    naming: Naming = Naming.FIRST_LETTERS
    guess: Callable[[View, Entry], bool] | None = lambda view, entry: bool(entry.links)
    alphabetical: bool = True
    rolled_on_import: bool = False

    def defined(self, setting: FamilySetting) -> Iterable[str]:
        return setting.skills

    def value(self, view: FamilyView, name: str) -> V | None:
        if (own := super().value(view, name)) is not None:
            return own
        return self.untrained if name in view.setting.skills else None

    def name_in(self, view: FamilyView, entry: Entry) -> str:
        if entry.links or view.spelling(self, entry.name):
            return super().name_in(view, entry)
        hint = f"{code('/campaign show')} lists them. One of the sheet's own names its attribute in brackets."
        return super().name_in(view, Entry("", name=entry.pick(entry.name, list(self.known(view)), self.word, hint)))


class _Health(Single[int]):
    """Its value is the full Health, and its amount is what is left."""

    def amount(self, view: FamilyView, name: str) -> int:
        return view.sheet.health_left

    def figure(self, view: FamilyView, name: str) -> Any:
        return self.shape.figure(view.sheet.health_left)

    def take_one(self, view: FamilyView, entry: Entry) -> FamilySheet:
        entry.allow()
        left, most = entry.resource(1, MAX_HEALTH, "Health 12")
        if left is None:
            return view.sheet.but(health=most)
        # A pasted `Health 3/8` sets the harm, and the maximum stays derived.
        sheet = view.sheet if most == view.sheet.full_health else view.sheet.but(health=most)
        return sheet.with_health(left)

    def move(self, view: FamilyView, name: str, by: int, entry: Entry) -> FamilySheet:
        return view.sheet.with_health(view.sheet.health_left + by)

    def exported(self, view: FamilyView) -> list[str]:
        sheet = view.sheet
        lines = super().exported(view)
        if sheet.harm:
            lines.append(entries.write("", HEALTH, f"{sheet.health_left}/{sheet.full_health}"))
        return lines

    def item(self, view: FamilyView, name: str) -> Item:
        healing = f"It stops at 0. {code('/character adjust')} heals."
        return Item.of_resource(HEALTH, view.sheet.health_left, view.sheet.full_health, healing)


def health(menu: Heading, *follows: str) -> tuple[Single[int], Conditions]:
    """Health, and being Down. `follows` are the fields from which the usual Health is derived."""
    points = _Health(
        HEALTH,
        "health",
        Number(1, MAX_HEALTH, usually=range(1, 25)),
        also_stores=("harm",),
        follows=("harm", *follows),
        section=CONDITION,
        menu=menu,
        showing=Showing.ALWAYS,
        otherwise=lambda view: view.sheet.usual_health,
        resource=True,
        party=Party.NUMBERS,
    )
    return points, Conditions(follows=("health", "harm", *follows), section=CONDITION)


class _Energy(Single[int]):
    def known(self, view: View) -> Iterable[str]:
        """A counter or a skill that a table has called Energy keeps that name."""
        names = (*view.sheet.counters, *view.sheet.skills, *view.setting.skills)
        return [] if find(self.word, names) else [self.word]

    def name_in(self, view: View, entry: Entry) -> str:
        return self.word


def energy(menu: Heading) -> Single[int]:
    return _Energy(
        "Energy",
        "energy",
        Number(1, MAX_ENERGY, usual=RULES["energy"]),
        section=CONDITION,
        menu=menu,
        detail="What a fighter has each round. An attack costs 1, and the rest is added to it or held for defence.",
    )


MISSILE = Flag("missile", label="A missile, whatever its name")


class FamilySheets(SheetRules[F, FamilySetting]):
    noun = "attribute or skill"
    other_entries: Sequence[str]
    """Examples of entries that need their kind, with `{name}` in the place of what was typed."""

    def unknown_name_hint(self, entry: Entry, setting: FamilySetting) -> str:
        examples = listing((code(each.replace("{name}", entry.name)) for each in self.other_entries), "or")
        return f"{code('/campaign show')} lists them. Anything else has a kind, like {examples}."

    def interpret(self, given: Sequence[Entry], sheet: F, setting: FamilySetting) -> list[Entry]:
        return super().interpret([entry for entry in given if not _is_down(entry)], sheet, setting)

    def abilities(self, sheet: F, setting: FamilySetting) -> list[str]:
        return family_sheets.abilities(sheet, setting)

    def affectable(self, sheet: F, setting: FamilySetting) -> list[str]:
        return [*self.abilities(sheet, setting), *sheet.weapon_names(), DEFENCE]

    def after_update(self, before: Actor[F], after: F, setting: FamilySetting) -> F:
        """Harm stops at the full Health, which may have fallen."""
        return after.with_health(0) if after.harm > after.full_health else after


def _is_down(entry: Entry) -> bool:
    """A pasted sheet may say Down, which follows from its Health."""
    return entry.key == "down" and entry.heading == PLAIN and not entry.kind and not entry.value

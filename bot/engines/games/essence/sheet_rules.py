"""The rules of an Essence sheet as a whole."""

from collections.abc import Sequence
from dataclasses import replace

from bot.engines.core.actor import Actor
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.games.essence.kinds import KINDS
from bot.engines.games.essence.sheet import (
    ALIASES,
    ASPECT_FIELDS,
    ATTRIBUTES,
    DICE,
    LEAST_ASPECTS,
    EssenceSetting,
    EssenceSheet,
)
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.headings import under_heading
from bot.engines.sheets.layout import Question
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import count, listing

_OTHER_NAMES = ALIASES | {"essences": "Essence"}


class EssenceSheets(SheetRules[EssenceSheet, EssenceSetting]):
    sheet_type = EssenceSheet
    kinds = KINDS
    aliases = ALIASES
    noun = "attribute"

    def example_entries(self, setting: EssenceSetting) -> str:
        return "Brawn d20, Charisma d12, Knowledge d8, Resolve d6, Understanding d4"

    def form(self, setting: EssenceSetting) -> Sequence[Question]:
        return (
            Question("A short description", "A printer's apprentice with ink to the elbows", "description"),
            Question("Two or three strengths", "Poetry, Patient", "strength"),
            Question("Two or three flaws", "Conceit, Spendthrift", "flaw"),
            Question(
                "Share out d20, d12, d8, d6 and d4",
                start="\n".join(f"{name}: d{sides}" for name, sides in zip(ATTRIBUTES, DICE, strict=True)),
            ),
            Question("Motivation", "Clear the family name", "motivation"),
        )

    def notation(self, setting: EssenceSetting) -> Vocabulary:
        return Vocabulary(names=set(_OTHER_NAMES))

    def unknown_name_hint(self, entry: Entry, setting: EssenceSetting) -> str:
        return f"Essence takes entries like {code('Brawn d20, strength Poetry, flaw Conceit, motivation Win renown')}."

    def interpret(self, given: Sequence[Entry], sheet: EssenceSheet, setting: EssenceSetting) -> list[Entry]:
        vocabulary = self.vocabulary(setting)
        return [_interpreted(entry, vocabulary) for entry in given]

    def verify(self, actor: Actor[EssenceSheet], setting: EssenceSetting) -> None:
        """A player character has each of the five dice once."""
        if actor.npc:
            return
        holders: dict[int, str] = {}
        share = f"The attributes share out {listing(f'd{sides}' for sides in DICE)}, each once."
        for name, die in actor.sheet.attributes.items():
            if die.sides not in DICE:
                raise Refusal(f"{name} cannot be a d{die.sides}. {share}")
            if holders.setdefault(die.sides, name) != name:
                raise Refusal(f"{holders[die.sides]} and {name} cannot both be a d{die.sides}. {share}")

    def lacks(self, actor: Actor[EssenceSheet]) -> list[str]:
        if actor.npc:
            return []
        missing = [name for name in ATTRIBUTES if name not in actor.sheet.attributes]
        for kind, field in ASPECT_FIELDS.items():
            if (short := LEAST_ASPECTS - len(getattr(actor.sheet, field))) > 0:
                missing.append(count(short, kind))
        return missing if actor.sheet.motivation else [*missing, "a motivation"]

    def fills_blanks(self, before: EssenceSheet, after: EssenceSheet) -> bool:
        def filled(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
            return new == old or (len(old) < LEAST_ASPECTS and new[: len(old)] == old)

        with_blanks_filled = before.but(
            attributes=after.attributes, strengths=after.strengths, flaws=after.flaws, motivation=after.motivation
        )
        return (
            KINDS.changed_freely(with_blanks_filled, after)
            and all(after.attributes.get(name) == die for name, die in before.attributes.items())
            and filled(before.strengths, after.strengths)
            and filled(before.flaws, after.flaws)
            and before.motivation in ("", after.motivation)
            # A standing modifier is won in play, so it is no blank.
            and not any(die.bonus > 0 for name, die in after.attributes.items() if name not in before.attributes)
        )

    def abilities(self, sheet: EssenceSheet, setting: EssenceSetting) -> list[str]:
        return list(ATTRIBUTES)


def _interpreted(entry: Entry, vocabulary: Vocabulary) -> Entry:
    first_word = entry.key.partition(" ")[0]
    if not entry.kind and entry.heading not in ASPECT_FIELDS and first_word in ASPECT_FIELDS and " " in entry.key:
        return replace(entry, kind=first_word)  # As in "strength of will".
    entry = under_heading(entry, vocabulary)
    return entry if entry.kind else replace(entry, name=_OTHER_NAMES.get(entry.key, entry.name))

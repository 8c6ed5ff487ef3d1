"""An effect as a kind of entry: `effect Blessed +5 (Sword, 3 rounds)`."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from bot.engines.core.in_play import InPlay
from bot.engines.core.kinds import Kind, Naming, NewValue, Page, Party, View
from bot.engines.core.menus import Input, Pick
from bot.engines.kinds.lists import NAME
from bot.engines.kinds.possessions import vocabulary_of
from bot.engines.sheets import effects, entries, quoting
from bot.engines.sheets.documents import MAX_AFFECTED, MAX_MODIFIER, MAX_ROUNDS, Effect, Sheet
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.headings import heading_kind
from bot.engines.sheets.layout import Figure, Heading, Item
from bot.engines.sheets.names import clean_name, find, fold
from bot.refusal import Refusal
from bot.text.wording import count, listing

_BRIEF = "until the fight ends"
_ROUNDS = re.compile(r"([0-9]{1,9}) rounds?")
_USUAL_ROUNDS = [str(number) for number in (*range(1, 11), 15, 20)]
_EXAMPLE = "effect Dazed -2 (3 rounds)"


def affected(view: View, typed: Iterable[str], earlier: Effect | None = None) -> tuple[str, ...]:
    """The abilities that these words name. Those of `earlier` stay valid, even if the sheet has lost them since."""
    known = [*view.game.affectable(view.sheet, view.setting), *(earlier.on if earlier else ())]
    names = tuple(dict.fromkeys(view.actor.pick(each.strip(), known, "ability", view.game.aliases) for each in typed))
    if len(names) > MAX_AFFECTED:
        raise Refusal(f"An effect applies to at most {MAX_AFFECTED} abilities. Name none, and it applies to all.")
    return names


class _FreeToHinder(InPlay):
    """A new effect that only hinders is free. Changing or ending one is not."""

    def is_free(self, field: str, before: Sheet, after: Sheet) -> bool:
        kept = after.effects[: len(before.effects)]
        added = after.effects[len(before.effects) :]
        return kept == before.effects and all(effect.modifier < 0 and not effect.points for effect in added)


class _Effects(Kind[Effect]):
    def held(self, view: View) -> Collection[str]:
        return [effect.name for effect in view.sheet.shared_effects]

    def value(self, view: View, name: str) -> Effect | None:
        return effects.named(view.sheet, name)

    def figure(self, view: View, name: str) -> Figure | None:
        effect = self.value(view, name)
        return Figure.of_number(effect.modifier) if effect and effect.modifier else None

    def interpret(self, view: View, entry: Entry) -> Entry:
        """The sign belongs to the modifier."""
        return replace(entry, signed=False)

    def read(self, view: View, name: str, entry: Entry) -> Effect:
        entry.allow(links=True)
        modifier = entry.number(-MAX_MODIFIER, MAX_MODIFIER, _EXAMPLE) if entry.value else 0
        rounds = None
        on = []
        for link in entry.links:
            if found := _ROUNDS.fullmatch(fold(link)):
                rounds = int(found[1])
                if not 1 <= rounds <= MAX_ROUNDS:
                    raise entry.refusal(f"an effect lasts from 1 to {MAX_ROUNDS} rounds", _EXAMPLE)
            elif fold(link) != _BRIEF:
                on.append(link)
        abilities = affected(view, on, self.value(view, name))
        is_brief = bool(find(_BRIEF, entry.links))
        return Effect(name=name, modifier=modifier, on=abilities, rounds=rounds, brief=is_brief)

    def put(self, view: View, name: str, value: Effect) -> Any:
        sheet = effects.with_effect(view.sheet, value)
        effects.refuse_too_many(view.sheet, sheet)
        return sheet

    def remove(self, view: View, name: str) -> Any:
        return effects.end(view.sheet, name)

    def written(self, view: View, name: str) -> list[str]:
        effect = self.value(view, name)
        return [entries.write(self.word, name, _modifier(effect), _remarks(effect))] if effect else []

    def item(self, view: View, name: str) -> Item | None:
        if (effect := self.value(view, name)) is None:
            return None
        remarks = ", ".join(_remarks(effect))
        rolls = f"rolls of {listing(effect.on)}" if effect.on else "every roll"
        detail = f"It is a modifier to {rolls}." if effect.modifier else "The GM says what it does."
        return Item(name, _modifier(effect), f"({remarks})" if remarks else "", detail)

    def printed(self, view: View, name: str) -> Item | None:
        """In a list of effects, only a heading, a kind or a flag can make a name mean something else."""
        item = self.item(view, name)
        assert item
        vocabulary = view.derived(vocabulary_of)
        if heading_kind(name, vocabulary, in_full=True):
            return item._replace(name=quoting.quote(name, always=True))
        words = Vocabulary(vocabulary.kinds, vocabulary.flags, vocabulary.texts)
        return item._replace(name=entries.shown(name, words, has_value=False))

    def pages(self, view: View) -> list[Page[NewValue]]:
        abilities = view.game.affectable(view.sheet, view.setting)
        pages = [Page("A new effect", [NAME, *_questions(Effect(name="New"), abilities)], self._answered)]
        for effect in view.sheet.shared_effects:
            answered = partial(self._answered, effect.name, brief=effect.brief)
            pages.append(Page(effect.name, _questions(effect, abilities), answered))
        return pages

    def _answered(self, name: str, modifier: str, on: str, rounds: str, *, brief: bool = False) -> list[NewValue]:
        effect = Effect(
            name=clean_name(name),
            modifier=int(modifier),
            on=tuple(on.splitlines()),
            rounds=int(rounds) if rounds else None,
            brief=brief,
        )
        return [NewValue(self, effect.name, effect)]


def _questions(effect: Effect, abilities: list[str]) -> list[Input]:
    options = [*effect.on, *abilities]
    on = Pick.of("Applies to (none chosen: every roll)", options, none="" if options else "Every roll")
    without_rounds = _BRIEF.capitalize() if effect.brief else "Until it is removed"
    return [
        Pick.number("Modifier", effect.modifier, -MAX_MODIFIER, MAX_MODIFIER, signed=True, usually=range(-10, 11)),
        on._replace(start="\n".join(effect.on), most=MAX_AFFECTED, required=False),
        Pick.of("Rounds", _USUAL_ROUNDS, str(effect.rounds or ""), none=without_rounds),
    ]


def _modifier(effect: Effect) -> str:
    return f"{effect.modifier:+}" if effect.modifier else ""


def _remarks(effect: Effect) -> list[str]:
    remarks = list(effect.on)
    if effect.rounds:
        remarks.append(count(effect.rounds, "round"))
    if effect.brief:
        remarks.append(_BRIEF)
    return remarks


EFFECTS = _Effects(
    "effect",
    "effects",
    section=Heading("Effects"),
    naming=Naming.WITH_KIND,
    in_play=_FreeToHinder(),
    party=Party.EFFECTS,
)

"""A whole sheet as entries and as sections, kind by kind."""

from bot.engines.core.actor import Actor
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.sheets import entries, quoting
from bot.engines.sheets.documents import R, S
from bot.engines.sheets.layout import Item, Question, Section
from bot.engines.sheets.names import fold
from bot.refusal import Refusal


def refuse_new_name_clashes(
    rules: SheetRules[S, R], actor: Actor[S], setting: R, sheet_before: S, setting_before: R
) -> None:
    """Refuse a change by which a sheet hides a name of the campaign's. A clash that was there before may stay."""
    if clashes := rules.name_clashes(actor.sheet, setting) - rules.name_clashes(sheet_before, setting_before):
        raise Refusal(
            f"{min(clashes)} would be both defined by the campaign and something else on {actor.name}'s sheet. "
            "Give one of them another name."
        )


def refuse_orphaned_effect(rules: SheetRules[S, R], sheet: S, setting: R, sheet_before: S, setting_before: R) -> None:
    """An effect on an ability that is gone could not be read back from the sheet's entries."""
    if any(effect.on for effect in sheet.shared_effects):
        had = set(map(fold, rules.affectable(sheet_before, setting_before)))
        has = set(map(fold, rules.affectable(sheet, setting)))
        for effect in sheet.shared_effects:
            if gone := [name for name in effect.on if fold(name) in had and fold(name) not in has]:
                raise Refusal(f"The effect {effect.name} is on {gone[0]}. End or change that effect first.")


def as_entries(rules: SheetRules[S, R], sheet: S, setting: R) -> list[str]:
    """Entries that `applying.set_entries` turns back into this sheet."""
    view = rules.view(Actor("", "", sheet), setting)
    return [line for kind in rules.kinds for line in kind.exported(view)]


def answers_as_entries(rules: SheetRules[S, R], answers: list[str], setting: R) -> str:
    """The boxes of the guided form as one list of entries."""
    vocabulary = rules.vocabulary(setting)

    def box(question: Question, answer: str) -> list[str]:
        kind = question.kind
        if not kind:
            return [f"# {question.heading or 'Statistics'}", answer]
        if kind in vocabulary.texts:
            return [entries.write(kind, answer)]
        pieces = quoting.pieces_as_typed(answer)
        split = [entries.split_kind(piece, vocabulary) for piece in pieces]
        bare = [rest if own == kind else piece for piece, (own, rest, _) in zip(pieces, split, strict=True)]
        if kind in vocabulary.phrases:
            return [entries.write(kind, quoting.unquote(piece)) for piece in bare]
        return [f"{kind}: {piece}" for piece in bare]

    pairs = zip(rules.form(setting), answers, strict=True)
    return "\n".join(line for question, answer in pairs if answer for line in box(question, answer))


def sections(rules: SheetRules[S, R], actor: Actor[S], setting: R) -> list[Section]:
    view = rules.view(actor, setting)
    found = []
    for heading, kinds in rules.kinds.by_section.items():
        by_title: dict[str, list[Item]] = {}
        for kind in kinds:
            for name in kind.shown(view):
                if item := kind.printed(view, name):
                    by_title.setdefault(kind.title(view, name), []).append(item)
        found += [Section(title, items, heading.across, heading.prose) for title, items in by_title.items()]
    return found

"""Notes, which are named by their place: Note 1, Note 2."""

from collections.abc import Collection
from typing import Any

from bot.engines.core.in_play import FREE
from bot.engines.core.kinds import Changed, Kind, Naming, NewValue, Page, Takes, View
from bot.engines.kinds.fixed import text_page
from bot.engines.sheets import entries
from bot.engines.sheets.documents import MAX_NOTES, MAX_TEXT, unchecked
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import Heading, Item, Question
from bot.engines.sheets.names import clean
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import shortened

_NEW = ""
"""The name of a note that has no place yet."""


def _by_name(view: View) -> dict[str, str]:
    return {f"Note {number}": note for number, note in enumerate(view.sheet.notes, 1)}


class _Notes(Kind[str]):
    def held(self, view: View) -> Collection[str]:
        return view.derived(_by_name)

    def value(self, view: View, name: str) -> str | None:
        return view.derived(_by_name).get(name)

    def name_in(self, view: View, entry: Entry) -> str:
        return _NEW

    def read(self, view: View, name: str, entry: Entry) -> str:
        return entry.phrase

    def put(self, view: View, name: str, value: str) -> Any:
        notes = tuple(dict.fromkeys((_by_name(view) | {name: value}).values()))
        if len(notes) > MAX_NOTES:
            free_one = code("/character remove entry:Note 1")
            raise Refusal(
                f"A sheet holds at most {MAX_NOTES} notes.",
                typed=f"Join some of them, or free one with {free_one}.",
                tapped="Join some of them, or empty one.",
            )
        return unchecked(view.sheet, {"notes": notes})

    def remove(self, view: View, name: str) -> Any:
        return unchecked(view.sheet, {"notes": tuple(note for own, note in _by_name(view).items() if own != name)})

    def written(self, view: View, name: str) -> list[str]:
        return [entries.write(self.word, view.derived(_by_name)[name])]

    def item(self, view: View, name: str) -> Item | None:
        return Item(view.derived(_by_name)[name])

    def title(self, view: View, name: str) -> str:
        return name

    def changes(self, before: View, after: View) -> list[Changed]:
        """Notes are renumbered when one goes, so they are matched by their text."""
        gone = {name: Item(note) for name, note in _by_name(before).items() if note not in after.sheet.notes}
        new = {name: Item(note) for name, note in _by_name(after).items() if note not in before.sheet.notes}
        return [Changed(self, name, gone.get(name), new.get(name)) for name in new | gone]

    def pages(self, view: View) -> list[Page[NewValue]]:
        def added(answer: str) -> list[NewValue]:
            return [NewValue(self, _NEW, note)] if (note := clean(answer)) else []

        pages = [Page("A new note", [Question("Note", required=True)], added)]
        for name, note in _by_name(view).items():
            pages.append(text_page(self, name, note, MAX_TEXT)._replace(label=f"{name}: {shortened(note, 60)}"))
        return pages


NOTES = _Notes(
    "note", "notes", section=Heading("Notes", prose=True), takes=Takes.TEXT, naming=Naming.WITH_KIND, in_play=FREE
)

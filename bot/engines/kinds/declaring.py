"""Declaring a game's kinds of entry, together with those that every sheet has."""

from collections.abc import Sequence
from typing import Any

from bot.engines.core.declaration import Kinds
from bot.engines.core.in_play import FREE
from bot.engines.core.kinds import Kind
from bot.engines.kinds.effects import EFFECTS
from bot.engines.kinds.fixed import Text
from bot.engines.kinds.notes import NOTES
from bot.engines.kinds.possessions import COUNTERS, GEAR
from bot.engines.sheets.documents import Sheet
from bot.engines.sheets.layout import Heading

DESCRIPTION = Text("description", "description", section=Heading("Description", prose=True), in_play=FREE)
COMMON: tuple[Kind[Any], ...] = (DESCRIPTION, COUNTERS, GEAR, EFFECTS, NOTES)


def declare(sheet_type: type[Sheet], *own: Kind[Any], shown_first: Sequence[Heading | None] = ()) -> Kinds:
    """The game's sections are shown in the order of `shown_first`, and the rest in the order of their kinds."""
    sections = [DESCRIPTION.section, EFFECTS.section, *shown_first]
    sections += [kind.section for kind in (*own, GEAR, COUNTERS, NOTES)]
    layout = [section for section in dict.fromkeys(sections) if section]
    return Kinds(sheet_type, list(dict.fromkeys([DESCRIPTION, *own, *COMMON])), layout)

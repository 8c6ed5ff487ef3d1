"""What a use case answers with, as plain data. Texts are in `bot.text.markup`; `bot.ui` fits them to Discord."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import NamedTuple

from bot.dice.report import Chart
from bot.engines.core.menus import Input, Option
from bot.engines.core.outcomes import Tone
from bot.text.markup import VEIL, drop_veiled, plain, unveil
from bot.text.wording import shortened


@dataclass(slots=True)
class Card:
    title: str = ""
    body: str = ""
    heading: str = ""
    """Who did what."""
    fields: list[tuple[str, str]] = field(default_factory=list)
    tone: Tone = Tone.PLAIN
    footer: str = ""

    @property
    def has_secrets(self) -> bool:
        return VEIL in self.body or any(VEIL in text for _, text in self.fields)

    def add(self, title: str, lines: Iterable[str]) -> None:
        if text := "\n".join(lines):
            self.fields.append((title, text))

    def summary(self, most: int) -> str:
        """The body and fields as one line with no styles."""
        lines = plain("\n".join([self.body, *(f"{title}: {text}" for title, text in self.fields)])).splitlines()
        return shortened(" · ".join(filter(None, lines)), most)

    def as_seen(self, *, by_gm: bool) -> "Card":
        show = unveil if by_gm else drop_veiled
        return replace(self, body=show(self.body), fields=[(title, show(text)) for title, text in self.fields])


class Style(StrEnum):
    PLAIN = auto()
    MAIN = auto()
    YES = auto()
    DANGER = auto()


class Button(NamedTuple):
    label: str
    action: str
    style: Style = Style.PLAIN
    new_row: bool = False


class Menu(NamedTuple):
    """Its options are spread over as many of Discord's menus as they need."""

    placeholder: str
    action: str
    options: Sequence[Option]
    takes_several: bool = False


Control = Button | Menu


class File(NamedTuple):
    name: str
    content: bytes


class Picture(NamedTuple):
    """An image inside a card."""

    file: File
    alt_text: str


class Portrait(NamedTuple):
    """A stored portrait, which is read when the reply is sent."""

    campaign_id: int
    character_id: str
    name: str


@dataclass(slots=True)
class Reply:
    card: Card
    controls: Sequence[Control] = ()
    private: bool = False
    mention: Sequence[int] = ()
    """The users who have to act, and are pinged."""
    files: Sequence[File] = ()
    chart: Chart | None = None
    thumbnail: Picture | Portrait | None = None
    image: Picture | Portrait | None = None
    pager: str = ""
    """An action that gives this reply again, for the page number that is appended. With none, all pages are sent."""
    page: int = 0
    replaces: bool = False
    """Whether it takes the place of the message whose button was pressed."""
    spent: str = ""
    """A prompt's key. Its buttons are taken off the message that was pressed."""
    board: str = ""
    """The name of the post that this is, if it keeps itself current."""
    final: bool = False
    """Whether this post will not change again, so that its place can be forgotten."""
    repost: bool = True
    """Whether this post is sent anew when its message cannot be edited."""
    succeeds: str = ""
    """The name of a board that is finished, and whose post this one takes the place of."""
    caption: str = ""
    """A line above the card."""
    then: "Sequence[Reply]" = ()


class FileBox(NamedTuple):
    """Asks for one file in a form. Its answer is empty, and the file is in `Caller.uploads`."""

    label: str
    hint: str = ""


class Form(NamedTuple):
    title: str
    action: str
    questions: Sequence[Input | FileBox]


Answer = Reply | Form


def notice(title: str, *lines: str, private: bool = False, controls: Sequence[Control] = ()) -> Reply:
    return Reply(Card(title, "\n".join(lines)), controls, private)

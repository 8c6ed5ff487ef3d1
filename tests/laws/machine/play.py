"""Plays steps at the simulated table, and shows the laws what each step did."""

import asyncio
import json
import tempfile
from collections.abc import Sequence
from contextlib import asynccontextmanager, closing
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from random import Random
from string import Template
from unittest.mock import patch

import discord
from simcord.actors import _component_interaction

from bot.app import create_bot
from bot.playground.stage import open_stage
from bot.ui.rendering.controls import action_of
from bot.workers.pool import Worker
from tests.laws.machine.games import GAMES, Secrets
from tests.laws.machine.screen import Control, Post, Screen
from tests.laws.machine.steps import PLAYERS, Step, Unplayable
from tests.laws.machine.stored import Reader, Row, Stored
from tests.support.table import as_sent
from tests.support.uploads import picture

_SECONDS_A_STEP = 3
_SECONDS_BETWEEN_TAPS = 0.3
_IDLE_SECONDS = 0.003
"""How long simcord sleeps before it looks again whether the bot has finished. Its own 50 ms would fill the time."""


class Breach(AssertionError):
    """A law does not hold."""


@dataclass
class Event:
    """A step, and all that came of it."""

    step: Step
    before: Stored
    after: Stored = field(default_factory=Stored)
    rows: list[Row] = field(default_factory=list)
    """The rows that it added to the journal."""
    posts: list[Post] = field(default_factory=list)
    """The posts that it made or changed."""
    new_posts: list[Post] = field(default_factory=list)
    pressed: Post | None = None
    """The post whose control was used, as it was then."""
    control: Control | None = None
    opened: dict | None = None
    """The form that it opened."""
    sent: dict | None = None
    """The form that it sent, as that had opened."""
    dice: list[int] = field(default_factory=list)
    """The sides of each die that it drew."""

    @property
    def who(self) -> str:
        return self.step.who

    @property
    def verb(self) -> str:
        """The first part of the id of the button, menu or form."""
        if self.sent:
            return action_of(self.sent["custom_id"]).partition(":")[0]
        return self.control.verb if self.control else ""

    @property
    def text(self) -> str:
        return "\n".join(post.text for post in self.posts if post.is_seen_by(self.who))

    @property
    def refused(self) -> bool:
        return any(post.text.startswith("⚠️") for post in self.new_posts)

    @property
    def acted(self) -> bool:
        """Whether it changed a document, or left a row in the journal."""
        return bool(self.rows) or not self.after.has_documents_of(self.before)

    @property
    def undoes(self) -> int | None:
        """The row that it took back. For a redo, that is the row of the undo."""
        return next((row.undoes for row in self.rows if row.undoes), None)


class Law:
    """Watches one play, and raises `Breach`."""

    def __init__(self, play: "Play"):
        self.play = play

    async def check(self, event: Event) -> None:
        """Called after each step."""

    async def check_before_closing(self) -> None:
        """Called once the play is over, so that a law can go back to its moments."""

    async def check_afterwards(self) -> None:
        """Called once the table is closed, so that a law can open one of its own."""


class Chance:
    """The dice and the random ids of a play. Each step seeds both anew, so that a replay meets the same ones."""

    def __init__(self):
        self.start_step(0, 0)

    def start_step(self, number: int, dice: int | list[int] | None) -> None:
        if dice is not None:
            self._faces = list(dice) if isinstance(dice, list) else []
            self._dice = Random(str(dice))
        self._ids = Random(number)
        self.drawn = []

    def roll(self, count: int, sides: int) -> list[int]:
        self.drawn += [sides] * count
        return [self._faces.pop(0) if self._faces else self._dice.randint(1, sides) for _ in range(count)]

    def token_bytes(self, count: int = 32) -> bytes:
        return self._ids.randbytes(count)

    def randbits(self, count: int) -> int:
        return self._ids.getrandbits(count)


async def _run_in_this_process(_worker, function, *args, **_limits):
    """Starting a worker takes as long as a hundred steps."""
    return function(*args)


def _url_of(path: str) -> str:
    return f"sqlite+aiosqlite:///{path}"


class Play:
    def __init__(self, game: str, secrets: Secrets, stage, path: str, chance: Chance, laws: Sequence[type[Law]]):
        self.game = game
        self.secrets = secrets
        self._stage = stage
        self._env = stage.env
        self._url = _url_of(path)
        self._chance = chance
        self._channel = stage.guild.create_text_channel("table")
        self._env.backend.create_thread(self._channel.id, "scene", stage.people["gm"].id)
        self._thread = self._channel.threads[-1]
        self._reader = Reader(path, self._channel.id)
        self.people = {actor.id: who for who, actor in stage.people.items()}
        self.screen = Screen(self._env.backend, self.people)
        self.stored = Stored()
        self.events: list[Event] = []
        self.forms = {}
        """The interaction that opened each person's form, until they send it."""
        self.exports: dict[str, bytes] = {}
        """The latest export of a character, by its file's ending."""
        self.hidden_ids: dict[str, str] = {}
        """The ids of what `$hidden` and `$secret` name."""
        self.lines: list[str] = []
        self.laws = [law(self) for law in laws]

    @classmethod
    @asynccontextmanager
    async def open(cls, game: str, laws: Sequence[type[Law]] = (), secrets: Secrets | None = None):
        """A table at which the game's opening has been played."""
        chance = Chance()
        with (
            tempfile.TemporaryDirectory() as folder,
            patch("secrets.token_bytes", chance.token_bytes),
            patch("secrets.randbits", chance.randbits),
            patch.object(Worker, "run", _run_in_this_process),
        ):
            path = f"{folder}/bot.db"
            async with open_stage(_url_of(path), chance.roll) as stage:
                stage.env._settle_internal = partial(stage.env._settle_internal, idle=_IDLE_SECONDS)
                play = cls(game, secrets or GAMES[game].secrets[0], stage, path, chance, laws)
                with closing(play._reader):
                    await play._open_campaign()
                    yield play
                    for law in play.laws:
                        await law.check_before_closing()
        for law in play.laws:
            await law.check_afterwards()

    async def _open_campaign(self) -> None:
        for line in GAMES[self.game].opening(self.game):
            event = await self.do(line)
            assert not event.refused, f"{line}: {event.text}"
        by_name = {each.name: each.id for each in (*self.stored.characters.values(), *self.stored.world.values())}
        self.hidden_ids = {"hidden": by_name[self.secrets.hidden], "secret": by_name[self.secrets.secret]}
        self.lines.clear()

    @property
    def script(self) -> str:
        return "\n".join([self.game, *self.lines])

    def backup(self) -> bytes:
        """All that the bot has stored, for `branch`."""
        return self._reader.backup()

    async def branch(self, backup: bytes, dice: int | list[int]) -> "Play":
        """Another play from an earlier moment, with empty channels and no laws. This one cannot go on afterwards.

        Steps that end in `~on` draw from `dice`.
        """
        await self._reader.restore(self._env.bot, backup)
        for messages in self._env.backend.messages.values():
            messages.clear()
        self._chance.start_step(0, dice)
        branch = copy(self)
        branch.screen = Screen(self._env.backend, self.people)
        branch.stored = await self._reader.stored(self._env.bot)
        # A step's number seeds its ids, which have to differ from those in the backup.
        branch.events = list(self.events)
        branch.forms = {}
        branch.lines = []
        branch.laws = []
        return branch

    def read(self, step: Step) -> tuple[str, dict]:
        """A command's name and options."""
        documents = self.stored.characters | self.stored.world
        names = {word: documents[key].name for word, key in self.hidden_ids.items() if key in documents}
        return self._stage.read(Template(step.rest).safe_substitute(self.secrets._asdict() | names))

    def at(self, who: str, channel_id: int) -> str:
        """How a step names someone who types in this channel or thread."""
        return who if channel_id == self._channel.id else f"{who}@thread"

    async def do(self, line: str) -> Event:
        """Play a step and check the laws, or raise `Unplayable`."""
        event = Event(Step.read(line), self.stored)
        action = self._prepare(event)
        self.lines.append(line)
        await self._env.advance_time(_SECONDS_BETWEEN_TAPS if event.step.verb == "tap" else _SECONDS_A_STEP)
        self._chance.start_step(len(self.events) + 1, event.step.dice)
        result = await action()
        await self._observe(event, result)
        self.events.append(event)
        if (result and not result.acknowledged) or self._env.errors or "Something went wrong" in event.text:
            raise Breach(f"The bot failed to answer: {event.text} {self._env.errors}")
        for law in self.laws:
            await law.check(event)
        return event

    async def ask(self, who: str, command: str) -> list[Post]:
        """The pages of the reply to a command that changes nothing. They leave no trace on the screen."""
        name, options = self._stage.read(command)
        actor = self._stage.people[who]
        reply = (await actor.slash(self._channel, name, **options)).response
        messages = self._env.backend.messages[self._channel.id]
        pages = [self.screen.read(messages[reply.id])]
        while more := pages[-1].offers("pending"):
            await actor.click(reply, custom_id=more[0].custom_id)
            page = self.screen.read(messages[reply.id])
            if page in pages:
                break
            pages.append(page)
        del messages[reply.id]
        return pages

    async def _observe(self, event: Event, result) -> None:
        known = set(self.screen.posts)
        event.posts = self.screen.refresh()
        event.new_posts = [post for post in event.posts if post.id not in known]
        event.dice = list(self._chance.drawn)
        event.after = await self._reader.stored(self._env.bot)
        self.stored = event.after
        if event.after.version > event.before.version:
            event.rows = await self._reader.rows_since(self._env.bot, event.before.version)
        if result and result.modal:
            event.opened = result.modal
            self.forms[event.who] = result
        if event.step.is_command("character export"):
            for post in event.new_posts:
                self.exports |= {name.rpartition(".")[2]: content for name, content in post.files.items()}

    def _prepare(self, event: Event):
        """A function that carries the step out."""
        step = event.step
        match step.verb:
            case "/":
                return self._command(step)
            case "press" | "pick" | "stale" | "tap":
                event.pressed, event.control = self._second_tap(step) if step.verb == "tap" else self._find(step)
                return self._press(step.who, event.pressed, event.control)
            case "fill":
                return self._fill(event)
            case "race":
                return self._race(step)
            case "wait":
                return partial(self._env.advance_time, int(step.rest))
            case "restart":
                return self._restart
        raise AssertionError(f"This is no step: {step.line}")

    def _command(self, step: Step):
        name, options = self.read(step)
        if ending := options.get("file"):
            if ending not in self.exports:
                raise Unplayable(step.line)
            options["file"] = (f"sheet.{ending}", self.exports[ending])
        channel = self._thread if step.in_thread else self._channel
        return partial(self._stage.people[step.who].slash, channel, name, **options)

    def _alike(self, who: str, verb: str, label: str) -> list[tuple[Post, Control]]:
        """The controls that a step with this verb and label could mean, the newest first."""
        shown = self.screen.once_in_sight(who) if verb == "stale" else self.screen.in_sight(who)
        return [each for each in shown if each[1].label == label and each[1].is_button == (verb != "pick")]

    def _find(self, step: Step) -> tuple[Post, Control]:
        label, _, number = step.rest.partition(" ^")
        try:
            return self._alike(step.who, step.verb, label)[int(number or 1) - 1]
        except IndexError:
            raise Unplayable(step.line) from None

    def line_for(self, who: str, post: Post, control: Control, *, stale: bool = False) -> str:
        """The step in which someone uses this control."""
        verb = "press" if control.is_button else "pick"
        if stale:
            verb = "stale"
        places = [(each.id, its) for each, its in self._alike(who, verb, control.label)]
        number = places.index((post.id, control)) + 1
        return f"{who} {verb} {control.label}" + (f" ^{number}" if number > 1 else "")

    def _second_tap(self, step: Step) -> tuple[Post, Control]:
        first = self.events[-1]
        if first.who != step.who or first.step.verb != "press" or first.opened:
            raise Unplayable(step.line)
        if step.rest == "again":
            return first.pressed, first.control
        # A post that moves to the foot of the channel lands where the old one was.
        redrawn = [post for post in first.posts if post.id == first.pressed.id]
        moved = [post for post in first.new_posts if post.offers(first.verb) and post.is_seen_by(step.who)]
        for post in moved or redrawn:
            for control in post.controls:
                if control.is_button and control.place == first.control.place:
                    return post, control
        raise Unplayable(step.line)

    def _press(self, who: str, post: Post, control: Control):
        """simcord's own `click` takes only a button that is still there."""
        data = {"custom_id": control.custom_id, "component_type": 2}
        if not control.is_button:
            data |= {"component_type": 3, "values": [control.value]}
        return partial(_component_interaction, self._stage.people[who], post.message, data)

    def _race(self, step: Step):
        presses = [self._press(who, *self._find(step._replace(who=who, verb="press"))) for who in PLAYERS]

        async def both():
            results = await asyncio.gather(*(press() for press in presses))
            return min(results, key=lambda result: result.acknowledged)

        return both

    def _fill(self, event: Event):
        opener = self.forms.get(event.who)
        source = opener and opener._interaction.source_message_id
        if opener is None or (source and source not in self.screen.posts):
            raise Unplayable(event.step.line)
        event.sent = opener.modal
        answers = dict(enumerate(json.loads(event.step.rest or "[]")))
        values = {}
        for number, row in enumerate(event.sent["components"]):
            box = row["component"]
            value = _answer(box, answers.get(number))
            if not value and box.get("required", True):
                raise Unplayable(event.step.line)
            values[box["custom_id"]] = value
        del self.forms[event.who]
        return partial(self._stage.people[event.who].submit_modal, opener, values)

    async def _restart(self) -> None:
        await self._env.bot.close()
        await self._env.restart_bot(create_bot(self._url, self._chance.roll))


def _answer(box: dict, typed: str | None) -> object:
    if box["type"] == discord.ComponentType.file_upload.value:
        return ("a.png", picture())
    if "options" not in box:
        return box.get("value") or "" if typed is None else typed[: box.get("max_length")]
    if typed is None:
        return as_sent(box, [each["value"] for each in box["options"] if each.get("default")])
    values = {each["label"]: each["value"] for each in reversed(box["options"])}
    return as_sent(box, [values[label] for label in typed.splitlines() if label in values])

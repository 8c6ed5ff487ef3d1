"""Renders a reply as Discord messages."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import discord

from bot.pictures import charts
from bot.services.models.fitting import ROWS
from bot.services.models.replies import Button, File, Picture, Portrait, Reply
from bot.services.runtime.caller import Caller
from bot.text.markup import in_words, markdown, plain
from bot.text.wording import shortened
from bot.ui.rendering import controls, embeds

PAGE = "page"
CONTENT = 2000
_MOST_MENTIONS = 50
_LONGEST_REASON = 150


class _Upload(discord.File):
    """A file that is read from its start each time, so that a request can be repeated."""

    def reset(self, *, seek: int | bool = True) -> None:
        super().reset()


@dataclass(slots=True)
class Message:
    embed: embeds.Embed | None = None
    rows: Sequence[controls.Row] = ()
    private: bool = False
    content: str = ""
    mention: Sequence[int] = ()
    files: Sequence[tuple[File, str | None]] = ()
    """Each with its alt text."""
    board: str = ""
    final: bool = False
    repost: bool = True
    succeeds: str = ""
    """These four are a `Reply`'s."""

    @property
    def upload_size(self) -> int:
        return sum(len(file.content) for file, _ in self.files)

    def _pinged(self) -> list[int]:
        return list(dict.fromkeys(self.mention))[:_MOST_MENTIONS]

    def to_json(self) -> dict[str, Any]:
        """The request body, without the files."""
        body: dict[str, Any] = {"allowed_mentions": {"parse": []}}
        if self.mention:
            body["allowed_mentions"]["users"] = users = list(map(str, self._pinged()))
            body["content"] = " ".join([*(f"<@{user_id}>" for user_id in users), self.content]).rstrip()
        elif self.content:
            body["content"] = self.content
        if self.embed:
            body["embeds"] = [self.embed]
        if self.rows:
            body["components"] = self.rows
        return body

    def to_send(self) -> dict[str, Any]:
        """Arguments for any of discord.py's `send` methods."""
        pinged = [discord.Object(user_id) for user_id in self._pinged()]
        arguments = {
            "content": self.to_json().get("content"),
            "embed": self.embed and discord.Embed.from_dict(self.embed),
            "view": controls.view(self.rows) if self.rows else None,
            "allowed_mentions": discord.AllowedMentions(everyone=False, users=pinged, roles=False),
            "files": self._uploads(),
        }
        return {name: value for name, value in arguments.items() if value}

    def to_edit(self) -> dict[str, Any]:
        embed = discord.Embed.from_dict(self.embed or {})
        changes = {"embed": embed, "view": controls.view(self.rows), "attachments": self._uploads()}
        # The reason for a ping stays while its post waits, and goes once the post is finished.
        return changes | {"content": self.content or None} if self.content or self.final else changes

    def _uploads(self) -> list[discord.File]:
        return [_Upload(io.BytesIO(file.content), file.name, description=alt) for file, alt in self.files]


async def render(reply: Reply, caller: Caller) -> list[Message]:
    messages = _paged(reply)
    first = messages[0]
    first.mention = reply.mention
    caption = reply.caption or (_reason(reply) if reply.mention else "")
    if reply.mention and caption[-1:].isalnum():
        caption += "."
    first.content = caption and markdown(in_words(caption, keeps_emoji=True))
    # A private message cannot be kept current: only its own interaction can edit it.
    if reply.board and not reply.private:
        first.board = reply.board
        first.final = reply.final
        first.repost = reply.repost
    first.succeeds = reply.succeeds
    first.files = [(file, None) for file in reply.files]
    if first.embed and (reply.chart or reply.thumbnail or reply.image):
        for place, picture in (await _pictures(reply, caller)).items():
            first.files = [*first.files, picture]
            first.embed[place] = {"url": f"attachment://{picture.file.name}"}
    for further in reply.then:
        messages += await render(further, caller)
    return messages


def _reason(reply: Reply) -> str:
    """Why a reply pings, in its own words. A phone's notification shows the content of a message, and not its card."""
    card = reply.card
    return shortened(
        ": ".join(filter(None, map(plain, (card.heading, card.title)))) or card.summary(_LONGEST_REASON),
        _LONGEST_REASON,
    )


async def _pictures(reply: Reply, caller: Caller) -> dict[str, Picture]:
    """The reply's pictures, by their place in the embed."""
    pictures = {}
    for place, shown in (("thumbnail", reply.thumbnail), ("image", reply.image)):
        if isinstance(shown, Portrait):
            if content := await caller.runtime.database.portrait(shown.campaign_id, shown.character_id):
                pictures[place] = Picture(File(f"{place}.webp", content), f"A portrait of {shown.name}")
        elif shown:
            pictures[place] = shown
    if reply.chart:
        content = await caller.runtime.worker.run(charts.draw, reply.chart, server=caller.guild_id or caller.user_id)
        pictures["image"] = Picture(File("chart.png", content), charts.alt_text(reply.chart))
    return pictures


def _paged(reply: Reply) -> list[Message]:
    pages = embeds.pages(reply.card)
    rows = controls.rows(reply.controls)
    if len(pages) == 1 and len(rows) <= ROWS:
        return [Message(pages[0], rows, reply.private)]
    per_page = ROWS - 1 if reply.pager else ROWS
    groups = [rows[start : start + per_page] for start in range(0, len(rows), per_page)] or [[]]
    if not reply.pager:
        last = Message(pages[-1], groups[0], reply.private)
        more = [Message(None, group, reply.private, content="More:") for group in groups[1:]]
        return [*(Message(page, (), reply.private) for page in pages[:-1]), last, *more]
    length = max(len(pages), len(groups))
    page = min(reply.page, length - 1)
    turns = []
    if page > 0:
        turns.append(("Previous page", page - 1))
    if page + 1 < length:
        turns.append(("Next page", page + 1))
    turning = controls.rows(Button(label, f"{PAGE}:{reply.pager}:{number}") for label, number in turns)
    return [Message(pages[min(page, len(pages) - 1)], [*groups[min(page, len(groups) - 1)], *turning], reply.private)]

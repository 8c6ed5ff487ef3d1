"""Characters' portraits. The journal holds no picture, so a change of portrait cannot be undone."""

import base64
import binascii
from dataclasses import replace

from bot.pictures import portraits as pictures
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.records import Kind
from bot.services.models.replies import Button, Card, FileBox, Portrait, Reply, Style
from bot.services.runtime.caller import Caller
from bot.services.runtime.uploads import Upload
from bot.text.markup import code

REMOVE_PORTRAIT = Action[str, int]("remove-portrait")
UPLOAD = FileBox("Picture", f"A {pictures.FORMATS}.")
routes = Routes()


def of(context: CampaignContext, character: Character) -> Portrait | None:
    """The character's portrait, for a reply's `thumbnail` or `image`."""
    return Portrait(context.state.id, character.id, character.name) if character.portrait else None


async def read(context: CampaignContext, character: Character) -> bytes | None:
    """The portrait as a WebP file."""
    database = context.database
    return await database.portrait(context.state.id, character.id) if character.portrait else None


async def as_base64(context: CampaignContext, character: Character) -> str | None:
    content = await read(context, character)
    return base64.b64encode(content).decode() if content else None


async def from_base64(caller: Caller, text: object, name: str) -> bytes:
    """An export's portrait, checked as an upload is."""
    try:
        content = base64.b64decode(text if isinstance(text, str) else "", validate=True)
    except (binascii.Error, ValueError):
        content = b""
    try:
        return await caller.runtime.worker.run(
            pictures.from_export, content, server=caller.guild_id, too_large=pictures.TOO_LARGE
        )
    except Refusal as refusal:
        raise Refusal(f"The portrait of {name} in that export cannot be read. {refusal}") from None


def store(context: CampaignTransaction, character: Character, content: bytes | None) -> Character:
    """Replace the portrait or, with None, remove it."""
    context.writes.delete_portrait(character.id, character.portrait or 0)
    if content:
        context.writes.insert_portrait(character.id, content)
    return context.save(character.but(portrait=len(content) if content else None))


def change(context: CampaignTransaction, character: Character, content: bytes | None) -> Reply:
    character = store(context, character, content)
    body = f"To take it off, run {code('/character portrait')} with no image." if content else "The portrait is gone."
    heading = f"Portrait {'set' if content else 'removed'} by {context.caller.name}"
    card = Card(character.name, body, heading, footer="This cannot be undone.")
    reply = context.record_and_reply(card, kind=Kind.NOTE, secret=character.npc)
    reply.thumbnail = of(context, character)
    return reply


async def shrunk(caller: Caller, image: Upload) -> bytes:
    """The picture as it is stored. Call it without the campaign's lock, since fetching and shrinking take time."""
    async with caller.runtime.locks.files(caller.server()):
        return await caller.runtime.worker.run(
            pictures.shrink, await image.read(pictures.MAX_UPLOAD), server=caller.guild_id, too_large=pictures.TOO_LARGE
        )


async def upload(caller: Caller, name: str | None, image: Upload) -> Reply:
    key = (await require_campaign(caller)).characters.require_controlled(name).id
    content = await shrunk(caller, image)
    async with changing(caller) as context:
        return change(context, context.characters.require_controlled(key=key), content)


async def show(caller: Caller, name: str | None) -> Reply:
    context = await require_campaign(caller)
    character = context.characters.require_controlled(name)
    if not character.portrait:
        raise Refusal(f"{character.name} has no portrait. Attach a picture as {code('image:')}.")
    card = Card(character.name, f"To replace it, attach a picture as {code('image:')}.", "Portrait")
    remove = Button("Remove", REMOVE_PORTRAIT.id(character.id, character.portrait), Style.DANGER)
    return Reply(card, [remove], private=True, image=of(context, character))


@routes.on(REMOVE_PORTRAIT)
async def remove(caller: Caller, character_id: str, size: int) -> Reply:
    async with changing(caller) as context:
        character = context.characters.require_controlled(key=character_id)
        if character.portrait != size:
            raise Refusal(f"{character.name}'s portrait has been replaced or removed since that was shown.")
        return replace(change(context, character, None), spent=character_id)

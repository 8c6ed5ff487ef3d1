"""Discord's objects, with the fields that its documentation calls required."""

import base64
import itertools
import secrets
import time
from dataclasses import dataclass, field

TOKEN = "c3RhbmQtaW4.not-a-real.bot-token-for-loopback"
EPHEMERAL = 64

_DISCORD_EPOCH = 1_420_070_400_000
_THEN = "2024-01-01T00:00:00+00:00"
_ALL_PERMISSIONS = str(2**50 - 1)
_ticks = itertools.count(int(time.time() * 1000) - _DISCORD_EPOCH)


def snowflake():
    """Each is a millisecond after the last, so that consecutive servers fall to consecutive shards."""
    return next(_ticks) << 22


def pause():
    """Make the ids that follow over a second later, so that the next press is no double tap."""
    global _ticks
    _ticks = itertools.count(next(_ticks) + 1200)


APPLICATION_ID = 1_200_000_000_000_000_000


@dataclass(frozen=True)
class Table:
    """A server with one channel and one member. Three ids apart, tables alternate between two shards."""

    guild_id: int = field(default_factory=snowflake)
    channel_id: int = field(default_factory=snowflake)
    user_id: int = field(default_factory=snowflake)

    def shard(self, count):
        return (self.guild_id >> 22) % count


def user(user_id, name):
    return {"id": str(user_id), "username": name, "discriminator": "0", "global_name": None, "avatar": None}


BOT = user(APPLICATION_ID, "Hearthroll") | {"bot": True}
APPLICATION = {
    "id": str(APPLICATION_ID),
    "name": "Hearthroll",
    "description": "",
    "icon": None,
    "bot_public": False,
    "bot_require_code_grant": False,
    "owner": user(1, "owner"),
    "verify_key": "",
    "flags": 0,
}


def ready(tables, shard, gateway):
    return {
        "v": 10,
        "user": BOT,
        "guilds": [{"id": str(table.guild_id), "unavailable": True} for table in tables],
        "session_id": str(shard[0]),
        "resume_gateway_url": gateway,
        "shard": shard,
        "application": {"id": str(APPLICATION_ID), "flags": 0},
    }


def _channel(table):
    return {"id": str(table.channel_id), "type": 0, "guild_id": str(table.guild_id), "name": "table", "position": 0}


def thread(table, parent_id, archived, locked):
    metadata = {"archived": archived, "locked": locked, "auto_archive_duration": 60, "archive_timestamp": _THEN}
    counts = {"owner_id": str(table.user_id), "message_count": 0, "member_count": 1}
    return _channel(table) | counts | {"type": 11, "parent_id": str(parent_id), "thread_metadata": metadata}


def _member(who):
    return {"user": who, "roles": [], "joined_at": _THEN, "deaf": False, "mute": False, "flags": 0}


def guild(table):
    return {
        "id": str(table.guild_id),
        "name": "A server",
        "unavailable": False,
        "owner_id": str(table.user_id),
        "member_count": 2,
        "roles": [{"id": str(table.guild_id), "name": "@everyone", "permissions": _ALL_PERMISSIONS}],
        "channels": [_channel(table)],
        "members": [_member(BOT)],
    }


def interaction(table, command, options):
    """`command` is a name, or a group and a name."""
    interaction_id, (name, *subcommands) = snowflake(), command.split()
    types = {str: 3, int: 4, bool: 5}
    given = [{"name": option, "type": types[type(value)], "value": value} for option, value in options.items()]
    for subcommand in reversed(subcommands):
        given = [{"name": subcommand, "type": 1, "options": given}]
    token = base64.urlsafe_b64encode(f"interaction:{interaction_id}:{secrets.token_hex(48)}".encode())
    return {
        "id": str(interaction_id),
        "application_id": str(APPLICATION_ID),
        "type": 2,
        "data": {"id": "1", "name": name, "type": 1, "options": given},
        "guild_id": str(table.guild_id),
        "channel_id": str(table.channel_id),
        "channel": _channel(table),
        "member": _member(user(table.user_id, "player")) | {"permissions": _ALL_PERMISSIONS},
        "token": token.decode().rstrip("="),
        "version": 1,
        "app_permissions": _ALL_PERMISSIONS,
        "locale": "en-US",
        "entitlements": [],
        "authorizing_integration_owners": {"0": str(table.guild_id)},
        "context": 0,
        "attachment_size_limit": 10 * 2**20,
    }


def components(message):
    return [each for row in message["components"] for each in row["components"]]


def press(message, wanted):
    """What makes an interaction a press of the button with this label, or a pick of the option with this value."""
    pause()
    for each in components(message):
        data = {"custom_id": each["custom_id"], "component_type": each["type"]}
        if wanted in [option["value"] for option in each.get("options", ())]:
            return {"type": 3, "message": message, "data": data | {"values": [wanted]}}
        if each.get("label") == wanted:
            return {"type": 3, "message": message, "data": data}
    raise AssertionError(f"no {wanted} in {message}")


def submission(form, message, answers):
    """What makes an interaction the sending of a form. An answer is a text, a list of values, or an attachment."""
    pause()
    rows = []
    files = {}
    for row, answer in zip(form["components"], answers, strict=True):
        box = {key: row["component"][key] for key in ("type", "custom_id")}
        if isinstance(answer, dict):
            files[answer["id"]] = answer
            box["values"] = [answer["id"]]
        else:
            box["values" if isinstance(answer, list) else "value"] = answer
        rows.append({"type": row["type"], "component": box})
    data = {"custom_id": form["custom_id"], "components": rows}
    sent = {"type": 5, "data": data | ({"resolved": {"attachments": files}} if files else {})}
    return sent | {"message": message} if message else sent


def message(channel_id, sent):
    return {
        "id": str(snowflake()),
        "channel_id": str(channel_id),
        "author": BOT,
        "content": sent.get("content") or "",
        "embeds": sent.get("embeds") or [],
        "components": sent.get("components") or [],
        "flags": sent.get("flags") or 0,
        "timestamp": _THEN,
        "edited_timestamp": None,
        "tts": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        "attachments": [],
        "pinned": False,
        "type": 0,
    }


def text_of(sent):
    """All the words of a message."""
    parts = [sent.get("content")]
    for embed in sent.get("embeds") or ():
        parts += [embed.get("author", {}).get("name"), embed.get("title"), embed.get("description")]
        parts += [f"{each['name']}: {each['value']}" for each in embed.get("fields", ())]
        parts.append(embed.get("footer", {}).get("text"))
    return "\n".join(filter(None, parts))

"""What each release stored and exported opens whole in this one."""

import base64
import json
import shutil

import pytest

from bot.engines.registry import SYSTEMS
from bot.services.core.context import require_campaign
from bot.services.journal import undo
from bot.services.models.records import Record
from bot.services.router import ROUTER
from bot.services.runtime.caller import Caller
from bot.services.transfer import campaign_import, exports
from bot.services.transfer.character_files import CharacterReader
from bot.store.journal import Search
from bot.store.writing.repository import ROW_OVERHEAD
from tests.fixtures.generate import FIXTURES
from tests.support.direct import direct
from tests.support.uploads import everyone, upload

RELEASES = sorted(folder for folder in FIXTURES.parent.iterdir() if folder.name[0].isdigit())
GAMES = [(release, game) for release in RELEASES for game in json.loads((release / "ids.json").read_text())["games"]]
each_game = pytest.mark.parametrize(("release", "game"), GAMES, ids=lambda value: getattr(value, "name", value))


def holds(now, then):
    """Whether all that was there is still there. A later release may add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def as_released(sheet):
    return sheet.model_dump(mode="json") | sheet.former_fields()


def without_channels(campaign):
    """An import moves turn orders and fights out of their channels."""
    fights = {key: fight | {"channel": None} for key, fight in campaign.get("fights", {}).items()}
    others = dict(campaign)
    turns = [others.pop("turn")] if "turn" in others else campaign.get("turns", {}).values()
    return others | {"fights": fights, "turns": dict(enumerate(turns))}


async def assert_whole(context, exported):
    assert holds(without_channels(context.campaign.json_values()), without_channels(exported["campaign"]))
    characters = {}
    for key, each in context.state.characters.items():
        characters[key] = each.json_values() | {"sheet": as_released(each.sheet)}
        if each.portrait:
            picture = await context.caller.runtime.database.portrait(context.state.id, key)
            characters[key]["portrait"] = base64.b64encode(picture).decode()
    world = {key: each.json_values() for key, each in context.state.world.items()}
    for documents, key in ((characters, "characters"), (world, "lore")):
        assert holds(documents, {each["id"]: each for each in exported[key]})


@each_game
async def test_a_released_database_opens_with_its_sheets_history_and_buttons(release, game, sqlite_path):
    shutil.copy(release / "database.sqlite", sqlite_path)
    ids, exported = (json.loads((release / f"{name}.json").read_bytes()) for name in ("ids", game))
    place, interactions = ids["games"][game], iter(range(1, 99))
    async with direct(f"sqlite+aiosqlite:///{sqlite_path}") as bot:

        def caller(who):
            return Caller(bot.runtime, next(interactions), ids[who], who, 0, place["channel"], ids["server"])

        view = await require_campaign(caller("gm"))
        await assert_whole(view, exported)
        lines = await view.journal(Search(999))
        assert [Record.model_validate_json(line.data).card.title for line in lines] == [
            row["record"]["card"]["title"] for row in exported["journal"]
        ]
        assert view.state.size > ROW_OVERHEAD * len(lines) + view.state.weight
        assert await bot.runtime.macros(ids["player"]) == {"boom": "8d6"}
        assert "Ink" in repr(await undo.undo(caller("gm"), None))
        assert "rolls 1d20" in (await ROUTER.dispatch(caller("gm"), place["reveal"], [])).card.heading
        assert "rolls 2d6" in (await ROUTER.dispatch(caller("player"), place["roll"], [])).card.heading
        if turn := exported["campaign"].get("turn"):
            announced = await ROUTER.dispatch(caller("gm"), f"next:{turn['step']}", [])
            assert announced.board == f"turn-now:{place['channel']}"
        if "next_round" in place:
            assert "Round 2" in repr(await ROUTER.dispatch(caller("gm"), place["next_round"], []))
        assert (await exports.campaign(caller("gm"))).files


@each_game
async def test_released_exports_open(release, game, database_url):
    content = (release / f"{game}.json").read_bytes()
    exported = json.loads(content)

    async with direct(database_url) as bot:
        caller, bot.runtime.is_member = bot.caller(int(exported["campaign"]["gms"][0])), everyone
        caller.guild_id = int(exported["server"])
        await campaign_import.import_file(caller, [upload("old.json", content)], None)
        view = await require_campaign(caller)
        await assert_whole(view, exported)
        lines = (await view.journal(Search(999)))[1:]
        assert [json.loads(line.data) for line in lines] == [row["record"] for row in exported["journal"]]

    files = [release / f"{game}-character.{ending}" for ending in ("json", "txt")]
    reader = CharacterReader(SYSTEMS[game], view.setting)
    (from_json, *_), (from_text, _, unread, *_) = (reader.read(f.name, f.read_text("utf-8"))[0] for f in files)
    assert not unread
    assert holds(as_released(from_json.sheet), json.loads(files[0].read_bytes())["sheet"])
    assert (from_text.name, from_text.sheet.notes) == (from_json.name, ("Owes the Guild",))

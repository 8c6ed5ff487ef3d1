"""Writes docs/commands.md from the command tree: `python -m scripts.reference`. A test fails while it is stale."""

import asyncio
from pathlib import Path

from discord import app_commands

from bot.app import create_bot

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
_OPENING = """# Commands

`python -m scripts.reference` writes this page from the bot's own commands. An option with `?` can be left out.
Names complete as you type, and are taken in any letter case, or by first letters that fit one name only.
"""
_APPS = """## Under Apps

Press and hold a member or a message, and choose Apps.

| On | Command | Does |
|---|---|---|
| A member | Sheet | Shows you the sheet of the character that they play. |
| A message | Add to chronicle | Adds its text to the chronicle. |
"""
_TAKES = {"boolean": "True or False", "user": "a member", "attachment": "a file"}


def _takes(option: app_commands.Parameter) -> str:
    if option.choices:
        return ", ".join(f"`{choice.value}`" for choice in option.choices)
    if option.type.name == "integer":
        return f"{option.min_value:,} to {option.max_value:,}".replace("-", "−")
    return _TAKES.get(option.type.name, "text")


def _entry(command: app_commands.Command) -> str:
    rows = [
        f"| `{option.display_name}{'' if option.required else '?'}` | {_takes(option)} | {option.description} |\n"
        for option in command.parameters
    ]
    table = "\n| Option | Takes | Meaning |\n|---|---|---|\n" + "".join(rows) if rows else ""
    return f"\n### `/{command.qualified_name}`\n\n{command.description}\n{table}"


def page(tree: app_commands.CommandTree) -> str:
    everything = sorted(tree.get_commands(), key=lambda command: command.name)
    alone = [each for each in everything if isinstance(each, app_commands.Command)]
    sections = {"Everyday": alone} | {
        group.name.capitalize(): group.commands for group in everything if isinstance(group, app_commands.Group)
    }
    contents = " · ".join(f"[{title}](#{title.lower()})" for title in sections)
    body = "".join(f"\n## {title}\n" + "".join(map(_entry, commands)) for title, commands in sections.items())
    return f"{_OPENING}\n{contents}\n{body}\n{_APPS}"


async def _current() -> str:
    bot = create_bot("sqlite+aiosqlite:///never-opened.db")
    await bot.add_commands()
    return page(bot.tree)


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(_current()), encoding="utf-8")

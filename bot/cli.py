"""The `hearthroll` command. A subcommand is imported only when it is run, so that a roll starts quickly."""

import io
import sys
from pkgutil import resolve_name

import click

VERSION = "3.0.0"
"""As in pyproject.toml, and stated here so that a checkout that is not installed knows it too."""

_COMMANDS = {
    "serve": ("bot.hosting.serve_command:serve", "Connect to Discord and run the bot."),
    "play": ("bot.playground.command:play", "Try the bot in a browser, with no Discord account."),
    "roll": ("bot.terminal:roll", "Roll dice."),
    "odds": ("bot.terminal:odds", "Show the exact odds of a roll."),
    "doctor": ("bot.hosting.commands:doctor", "Check the settings and the database."),
    "backup": ("bot.hosting.commands:back_up", "Copy the SQLite database, also while the bot runs."),
    "restore": ("bot.hosting.commands:restore", "Put a backup in the database's place."),
    "move": ("bot.hosting.commands:move", "Copy a SQLite database into PostgreSQL."),
    "erase-server": ("bot.hosting.commands:erase_server", "Delete the campaigns of one Discord server."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(_COMMANDS[cmd_name][0]) if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="Hearthroll %(version)s")
def main() -> None:
    """A Discord bot for Pegasus, Onyx Sky, Forge Engine, PenDragon Pass, Essence and any other game."""
    # On Windows, redirected output defaults to a code page such as cp1252, which has no minus sign.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)

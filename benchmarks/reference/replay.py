"""A bot that answers a fight's presses with the requests that Hearthroll makes, and does nothing else.

It is given one round of Hearthroll's messages, builds their embeds and views once, and sends them again and again.
"""

import json
from typing import Any

import discord
from discord import Interaction, app_commands

from benchmarks.reference import run

posts: dict[str, list[dict[str, Any]]] = {}
"""For the label of each button: the result that it posts, and the board after it."""
labels: dict[str, str] = {}
"""The labels of the buttons, by their ids."""


def _built(embed: dict[str, Any], rows: list[dict[str, Any]]) -> dict[str, Any]:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(rows):
        for each in row["components"]:
            labels[each["custom_id"]] = each["label"]
            style = discord.ButtonStyle(each["style"])
            view.add_item(discord.ui.Button(label=each["label"], style=style, custom_id=each["custom_id"], row=number))
    view.stop()
    return {"embed": discord.Embed.from_dict(embed), "view": view}


@app_commands.command()
async def replay(interaction: Interaction, recording: str) -> None:
    for label, messages in json.loads(recording).items():
        posts[label] = [_built(**each) for each in messages]
    await interaction.response.send_message(**posts["Next round"][1])


class Replaying(discord.Client):
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.message is None:
            return
        label = labels[interaction.data["custom_id"]]
        result, board = posts[label]
        await interaction.response.send_message(**result)
        if label == "Attack":
            await interaction.message.edit(**board)
        else:
            await interaction.followup.send(**board, wait=True)
            await interaction.message.delete()


if __name__ == "__main__":
    run(replay, client=Replaying)

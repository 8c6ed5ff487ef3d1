"""A bot that does nothing but answer: what discord.py costs alone."""

from discord import Interaction, app_commands

from benchmarks.reference import run

essence = app_commands.Group(name="essence", description="Essence.")


@app_commands.command()
async def roll(interaction: Interaction, what: str, difficulty: int | None = None) -> None:
    await interaction.response.send_message(what)


@app_commands.command()
async def sheet(interaction: Interaction) -> None:
    await interaction.response.send_message("Essence")


@essence.command()
async def award(interaction: Interaction, amount: int) -> None:
    await interaction.response.send_message("Essence")


if __name__ == "__main__":
    run(roll, sheet, essence)

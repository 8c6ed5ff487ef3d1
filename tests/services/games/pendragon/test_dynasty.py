"""Sixty years of one family, held against an account of its own."""

import random
import re

from tests.support import scripted


def figure(seen, name):
    return int(re.search(rf"{name} ([\d,]+)", seen.text)[1].replace(",", ""))


class Dynasty:
    """The first player's line. It keeps its own account of years, births and Status, to hold the bot's against."""

    def __init__(self, table):
        self.table, self.gm, self.player = table, table.gm, table.p1
        self.year, self.line, self.born, self.status = 1300, ["Ida"], {"Ida": 1276}, {"Ida": 0}
        self.retired_at = {}

    async def fame(self):
        """What a spring gives: each trait and passion of 16 or more."""
        fields = (await self.table.sheet(self.line[-1])).messages[0].embeds[0].fields
        text = " ".join(field.value for field in fields if field.name in ("Traits", "Passions"))
        return sum(value for value in map(int, re.findall(r"\d+", text)) if value >= 16)

    async def winter(self, birth, restart=False):
        head = self.line[-1]
        await self.gm("/pendragon winter")
        await self.gm.press("Give Status")
        await self.gm.choose("500")
        child = re.search(
            r"a son, (.+)", (await self.player.press("Family", dice=[12, 2, 1] if birth else [1, 1])).text
        )
        if restart:
            await self.table.restart()
            await self.player.press("Family", refused="once a year")
        await self.player("/pendragon train ability:Herding")
        await self.gm.press("Spring")
        if birth:
            self.child, self.born[child[1]] = child[1], self.year
        self.year, self.status[head] = self.year + 1, self.status[head] + 500 + await self.fame()

    async def skip(self, years):
        await self.gm(f"/pendragon skip years:{years}")
        self.year += years
        self.status[self.line[-1]] += years * await self.fame()

    async def hand_over(self):
        parent = self.line[-1]
        await self.player("/character retire")
        await self.player(f"/pendragon heir name:{self.child} character:{parent}")
        self.retired_at[parent], self.status[self.child] = self.year, (self.status[parent] + 5) // 10
        self.line.append(self.child)

    async def renumber(self, shift):
        self.year += shift
        await self.gm(f"/campaign option name:year value:{self.year}")
        for years in (self.born, self.retired_at):
            years.update({name: year + shift for name, year in years.items()})

    async def agrees(self):
        tree = await self.player("/pendragon family")
        assert f"The year {self.year}" in tree
        for depth, name in enumerate(self.line):
            age, sheet = self.retired_at.get(name, self.year) - self.born[name], await self.table.sheet(name)
            assert (figure(sheet, "Age"), figure(sheet, "Status")) == (age, self.status[name])
            twig = "│ " * (depth - 1) + "└ " * bool(depth)
            retired = f"retired in {self.retired_at[name]} at " if name in self.retired_at else ""
            assert (
                f"\n{twig}{name}, born in {self.born[name]}: {retired}Age {age}, Status {self.status[name]:,}" in tree
            )
            assert not depth or f"Parents\n{self.line[depth - 1]}" in sheet


async def test_sixty_years_and_three_generations(table, monkeypatch):
    seeded = random.Random(60)
    monkeypatch.setattr(scripted, "system_dice", lambda count, sides: [seeded.randint(1, sides) for _ in range(count)])
    gm, _, _ = await table.start("pendragon")
    await gm("/character retire character:Bo")
    await gm("/campaign option name:year value:1300")
    await gm("/character set entries:Just 17 character:Ida")
    dynasty = Dynasty(table)
    for generation in range(3):
        if generation:
            await dynasty.hand_over()
        await gm(
            f"/character set entries:spouse {('Eyvind', 'Solveig', 'Maud')[generation]} character:{dynasty.line[-1]}"
        )
        for winter in range(3):
            await dynasty.winter(birth=not winter, restart=(generation, winter) == (1, 1))
            await dynasty.agrees()
        for years in (9, 8):
            await dynasty.skip(years)
            await dynasty.agrees()
        if not generation:
            await dynasty.renumber(-1000)
            await dynasty.agrees()
    assert dynasty.year == 360 and len(dynasty.line) == 3

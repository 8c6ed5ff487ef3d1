"""Moves with what the table shares: loot, clocks, random tables and decks."""

from tests.laws.machine.mover import Mover, Steps
from tests.laws.machine.steps import GM, PLAYERS

_THINGS = ("coins", "Torc", "Arrows", "Debts", "HP")
"""Some are counters, on a player's sheet or on the NPC's of only one of the twins."""
_HAULS = ("61 coins, Torc", "2d6 Arrows, Torc, 3 Debts", "9 HP, 1 coins")


def share_the_loot(at: Mover) -> Steps:
    if not at.campaign.loot or at.chance(0.3):
        yield f"{GM} /loot add items:{at.one_of(*_HAULS)}"
    if at.chance(0.3):
        yield f"{at.player} /character set entries:counter Arrows 2/5"
    for _ in range(at.one_of(2, 3)):
        player = at.one_of(*PLAYERS)
        thing = f"item:{at.one_of(*_THINGS)} {at.sometimes(0.4, 'amount:2', 'amount:40')}"
        if at.chance(0.4):
            command = at.one_of(f"take {thing}", f"give {thing} to:{at.other()}", f"give {thing}", "split")
            yield f"{player} /loot {command}"
        elif at.chance(0.3):
            yield f"{player} /sheet private:True"
            yield from at.use(player, "give")
            yield from at.go_on(player, 2)
        else:
            yield from at.use(player, at.one_of("loot-take", "loot-take", "loot-put", "loot-split"))
            yield from at.use(player, "hand", "hand-some")
    if at.chance(0.4):
        yield f"{at.one_of(GM, at.last.who)} /undo"


def race_for_the_last_thing(_at: Mover) -> Steps:
    yield f"{GM} /loot add items:Crown"
    for player in PLAYERS:
        yield f"{player} press Take"
    yield "table race Crown"


def loot_the_fallen(at: Mover) -> Steps:
    if at.campaign.fights:
        yield from at.use(GM, "fight-end")
    yield f"{GM} /fight start foes:Rat"
    rats = sorted(each.name for each in at.play.stored.characters.values() if each.name.startswith("Rat"))
    if rats:
        entry = "Hit points" if at.play.game == "pendragon" else "Health"
        yield f"{GM} /character set entries:gear 7 coins, {entry} -40 character:{rats[-1]}"
    yield from at.use(GM, "fight-end")
    yield from at.use(GM, "spoils")


def run_clocks(at: Mover) -> Steps:
    name = at.one_of("Alarm", "Flood")
    if not any(each.name == name for each in at.campaign.clocks.values()):
        yield f"{GM} /clock add name:{name} size:{at.one_of(2, 4)} secret:{at.chance(0.3)}"
    for _ in range(2):
        yield from at.use(at.one_of(GM, GM, at.player), "tick")
    yield at.one_of(
        f"{GM} /clock tick name:{at.one_of(name, '$plot')} amount:{at.one_of(-1, 2, 9)}",
        f"{GM} /clock {at.one_of('remove', 'reveal')} name:{name}",
        f"{at.anyone} /clock show",
    )


def roll_tables(at: Mover) -> Steps:
    if not any(each.name == "Omens" for each in at.play.stored.world.values()):
        yield f"{at.anyone} /world add kind:deck name:Omens"
        yield f'{at.last.who} fill ["Raven\\n[[d4]] comets\\n[[Oracle]]"]'
    for _ in range(2):
        yield at.one_of(
            f"{at.anyone} /roll what:{at.one_of('Omens', 'Omens', 'Oracle')} {at.sometimes(0.2, 'visibility:private')}",
            f"{at.player} /say text:I see [[Omens]]",
            f"{at.player} /odds what:Omens",
            f"{GM} /roll what:$plot omens",
            f"{at.player} /world show name:Omens",
        )
        yield from at.go_on(at.last.who, 1)

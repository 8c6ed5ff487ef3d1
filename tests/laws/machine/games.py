"""What the machine has to know of each game: how its campaign opens, and what people type in it."""

from typing import NamedTuple, get_args

from bot.engines.games.freeform.methods import MethodName
from tests.support.table import SHEETS

TELLTALES = ("7919", "7907", "Nightshade", "Wolfsbane")
"""These stand only on NPCs' sheets and in secret entries, and nobody types them afterwards."""


class Secrets(NamedTuple):
    """All that twin campaigns differ in."""

    hidden: str
    """The name of an NPC that no player knows of."""
    secret: str
    """The name of a secret entry of the world."""
    plot: str
    """That entry's text."""
    spy: str
    """The sheet of Spy, a revealed NPC, and of the hidden one."""


def _twins(shared: str, first: str, second: str) -> tuple[Secrets, Secrets]:
    return (
        Secrets("Mordred", "Crypt", "Nightshade", f"{shared}, {first}, counter Coins 7919, note Nightshade"),
        Secrets("Wolf Queen", "Treachery", "Wolfsbane", f"{shared}, {second}, counter Debts 7907, note Wolfsbane"),
    )


class Game(NamedTuple):
    secrets: tuple[Secrets, Secrets]
    abilities: tuple[str, ...]
    """What `/roll` takes. Not every sheet has each."""
    targets: tuple[str, ...]
    """Options that make a roll succeed or fail."""
    entries: tuple[str, ...]
    """For `/character set`."""
    numbers: tuple[str, ...]
    """For `/character adjust` and `/character remove`."""
    commands: tuple[str, ...] = ()
    """What players type. `{other}` is any character's name, and `{ability}` an ability."""
    attacks: tuple[str, ...] = ()
    """The commands that are an action in a fight."""
    gm_commands: tuple[str, ...] = ()
    """`{own}` is the name of a player's character."""
    more: tuple[str, ...] = ()
    """The last steps of the opening."""
    variants: tuple[str, ...] = ()
    """Each play begins with one of these steps, in turn."""

    def opening(self, key: str) -> list[str]:
        return [
            f"gm /campaign create name:Saga system:{key}",
            f"p1 /character create name:Ida entries:{SHEETS[key]['Ida']}",
            f"p2 /character create name:Bo entries:{SHEETS[key]['Bo']}",
            "gm /character create name:Spy npc:True entries:$spy",
            "gm /character reveal character:Spy",
            "gm /character create name:$hidden npc:True entries:$spy",
            "gm /world add kind:note name:$secret text:$plot secret:True",
            "gm /world add kind:deck name:$plot omens text:[[d6]] of $plot secret:True",
            "gm /clock add name:$plot size:6 secret:True",
            *self.more,
        ]


GAMES = {
    "essence": Game(
        _twins("Brawn d10, Charisma d12", "Knowledge d6, strength Sly", "Knowledge d8, flaw Vain"),
        abilities=("Brawn", "Charisma", "Knowledge", "Knowledge + Resolve", "Br"),
        targets=("difficulty:5", "difficulty:9", "difficulty:17"),
        entries=("Brawn d12", "Essence 4", "strength Grit", "flaw Greed", "motivation Find the heir"),
        numbers=("Essence", "Wit", "Pride", "Big"),
        commands=(
            "/essence swap first:Brawn second:Knowledge",
            "/essence aspect old:Wit new:Grit",
            "/essence motivation text:Rest at last",
        ),
        gm_commands=("/essence award amount:6 character:party", "/essence award amount:-1 character:{own}"),
    ),
    "pegasus": Game(
        _twins("Agility 4, Climbing 3", "Intellect 5, Forgery 3", "Intellect 3, Acting 2"),
        abilities=("Climbing", "Forgery", "Athletics", "Climbing + Karma", "Forgery + Keen Nose", "Stamina"),
        targets=("complexity:3", "complexity:5"),
        entries=("Climbing 3", "Agility 4", "Karma 5", "Acting 1", "trait Lucky 1", "Advances 2", "race Elf"),
        numbers=("Karma", "Stamina", "Advances", "Climbing", "Forgery"),
        commands=("/pegasus rest",),
        gm_commands=(
            "/pegasus rest",
            "/campaign option name:refresh value:use",
            "/campaign define entries:race Elf (Presence +1, Intellect -1)",
            "/campaign undefine name:Acting",
            "/campaign undefine name:Riding",
            "/campaign show",
        ),
        more=("gm /campaign option name:second_chance value:on",),
    ),
    "onyx": Game(
        _twins("Stamina d8, weapon Shiv 2 (Agility)", "Health 37, Influence d12", "Health 41, Survival"),
        abilities=("Survival", "Tracking", "Strength", "Agility"),
        targets=("difficulty:5", "difficulty:8"),
        entries=(
            *("Agility d10", "Survival", "weapon Club 2 (Strength)", "armour Coat d6", "Advances 2", "Health 12"),
            *("Energy 5", "weapon Bow 4 (Acuity)"),
        ),
        numbers=("Health", "Health", "Advances", "Pike", "Plates"),
        commands=("/onyx rest",),
        attacks=("/onyx attack target:{other}", "/onyx attack target:{other}", "/onyx patch-up patient:{other}"),
        gm_commands=("/campaign define entries:skill Salvage (Intelligence)",),
        more=("p1 /character set entries:technique Flourish",),
    ),
    "forge": Game(
        _twins("Defence 1, weapon Shiv 1 (Athletics)", "Health 37, Influence 4", "Health 41, Riding 2"),
        abilities=("Athletics", "Swords", "Strength", "Agility"),
        targets=("difficulty:7", "difficulty:9"),
        entries=(
            *("Agility 3", "Athletics 3", "weapon Club 2 (Athletics)", "armour Coat 2", "Advances 2", "Defence 3"),
            *("Energy 5", "weapon Bow 3 (Athletics)"),
        ),
        numbers=("Health", "Health", "Advances", "Sabre", "Coat"),
        commands=("/forge rest",),
        attacks=("/forge attack target:{other}", "/forge attack target:{other}", "/forge patch-up patient:{other}"),
        gm_commands=("/campaign define entries:skill Tinkering (Acuity)", "/campaign undefine name:Riding"),
    ),
    "pendragon": Game(
        _twins(
            "SIZ 14, DEX 10, STR 12, CON 20, POW 10, Spear 13, armour 2",
            "Hit points 137, Poison 19, Age 50, spouse Ida, Status 900",
            "Hit points 141, Treason 4, Age 20, parent Ida, Cruel 18",
        ),
        abilities=("Sword", "Axe", "Stealth", "DEX", "Just", "Hate Broos", "Awareness", "Just (Broos)"),
        targets=("",),
        entries=(
            "Sword 16",
            "STR 14",
            "armour 1",
            "armour 5",
            "shield",
            "Status 1500",
            "child Finn aged 15",
            "Age 26",
            "Just (Broos) 4",
            "Cruel to Trolls 2",
            "Axe 13 (+1d6)",
            "Sword 14 (-1d6)",
        ),
        numbers=("Hit points", "Magic points", "Status", "Sword", "parent", "Una", "Just (Broos)"),
        commands=(
            "/pendragon rest",
            "/pendragon check ability:{ability}",
            "/pendragon status amount:600",
            "/pendragon damage amount:5",
            "/pendragon heir name:Una character:Ida",
            "/pendragon family",
            "/pendragon train spread:True",
            "/pendragon train ability:{ability}",
            "/pendragon experience",
        ),
        attacks=(
            "/pendragon melee opponent:{other} weapon:Sword",
            "/pendragon melee opponent:{other} weapon:Axe",
            "/pendragon shoot target:{other} weapon:Bow",
            "/pendragon shoot target:{other} weapon:Bow",
            "/pendragon cast spell:Bladesharp",
            "/pendragon cast spell:Befuddle target:{other}",
            "/pendragon cast spell:Disruption target:{other}",
            "/pendragon first-aid patient:{other}",
        ),
        gm_commands=(
            "/pendragon check ability:{ability} character:party",
            "/pendragon status amount:1100 character:{own}",
            "/pendragon damage amount:2d6 character:{own}",
            "/pendragon week",
            "/pendragon skip years:2",
            "/campaign option name:year value:1345",
        ),
        more=("p1 /character set entries:child Una aged 16, Just (Broos) 3",),
    ),
    "freeform": Game(
        _twins("Attack d30+2, Poison 3d4", "Str 37, Dex 7919, Notice 31", "Str 2, Dex -9, Guile 5"),
        abilities=(
            "Attack",
            "Str",
            "Spot",
            "d20+Dex",
            "d20+Str",
            "d2+1000*Dex",
            "d100<=Notice",
            "Initiative",
            "Dex",
            "Steady",
            "HP",
            "Str+Dex",
        ),
        targets=("difficulty:8", "difficulty:15", ""),
        entries=("Str 4", "Guile 2", "Parry d20+Dex", "counter HP 25/25", "Advances 2", 'Taunt = d6 # he said "no"'),
        numbers=("HP", "HP", "Str", "Advances", "Damage"),
        gm_commands=("/campaign define entries:Guile 1, Trick = Guile+Dex", "/campaign undefine name:Cool"),
        more=(
            "p1 /character set entries:Notice 60, Spot = d100<=Notice, Str mod 1",
            "gm /campaign define entries:Cool 0, Steady = Cool",
        ),
        variants=tuple(f"gm /campaign option name:roll value:{each}" for each in get_args(MethodName)),
    ),
}

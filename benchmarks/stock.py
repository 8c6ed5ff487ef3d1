"""What a GM types to fill a campaign with loot, clocks, tables, definitions and children."""

from string import ascii_lowercase


def word(number):
    """A different name for each number, with no figure that could be read as a value."""
    high, low = divmod(number, len(ascii_lowercase))
    return f"Q{ascii_lowercase[high]}{ascii_lowercase[low]}"


def loot(things):
    return "/loot add items:" + ", ".join(f"9000 {word(number)} silver trinkets" for number in range(things))


def clocks(each):
    """That many that the players see, and as many secret ones."""
    return [
        f"/clock add name:{word(number)} {'plots' if secret else 'nears'} size:12 secret:{secret}"
        for number in range(each)
        for secret in (False, True)
    ]


def table(name, kind="table", tag=0):
    """500 lines. Tables with different tags have different texts, so that no cache serves both."""
    lines = (f"{word(number)} {word(tag)}" for number in range(500))
    return f"/world add kind:{kind} name:{name} text:" + "\n".join(lines)


def definitions(numbers, rolls):
    """Freeform's numbers, and rolls that each use two of them and the sheet's own Str."""
    entries = [f"{word(number)} 1" for number in range(numbers)]
    entries += [f"Move {word(number)} = d20+Str+{word(number)}+{word(number + 1)}" for number in range(rolls)]
    return [f"/campaign define entries:{', '.join(entries[at : at + 100])}" for at in range(0, len(entries), 100)]


def children(parent, count):
    return ", ".join(f"child {parent}{word(number).lower()} aged {number % 10}" for number in range(count))

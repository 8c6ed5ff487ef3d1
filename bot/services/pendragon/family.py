"""Heirs, and the family tree."""

from collections.abc import Iterator

from bot.engines.names import fold
from bot.engines.pendragon import SYSTEM, years
from bot.markup import bold, code
from bot.refusal import Refusal
from bot.services import creation
from bot.services.caller import Caller
from bot.services.play import changing
from bot.services.replies import Card, Reply
from bot.services.state import Character
from bot.services.view import look


def _is_parent(parent: Character, child: Character) -> bool:
    link = child.actor.sheet.parent
    return bool(link) and child is not parent and (link.id == parent.id or fold(link.name) == fold(parent.name))


def _born_as(child: Character) -> str:
    return fold(child.actor.sheet.parent.child or child.name)


async def heir(caller: Caller, name: str, character: str | None) -> Reply:
    async with changing(caller, SYSTEM.key) as play:
        parent = play.readable(play.controlled(play.known(character)))
        name, sheet = years.heir(parent.actor, name, play.setting)
        if any(_is_parent(parent, each) and _born_as(each) == fold(name) for each in play.characters.values()):
            raise Refusal(f"{name} has a sheet already. See {code('/pendragon family')}.")
        names = creation.vacant_names(play, name, parent.npc)
        return creation.admit(play, names, sheet, npc=parent.npc, hints=[], owner=parent.owner)


async def tree(caller: Caller, name: str | None) -> Reply:
    view = await look(caller, SYSTEM.key)
    character = view.readable(view.known(name))
    kin = [each for each in view.characters.values() if view.reads(each) and (character.npc or not each.npc)]
    # Sheets can name each other as parents, so each is visited once.
    line = [character]
    while parent := next((each for each in kin if _is_parent(each, line[-1]) and each not in line), None):
        line.append(parent)
    seen = set[str]()

    def branch(member: Character, depth: int) -> Iterator[str]:
        seen.add(member.id)
        sheet = member.actor.sheet
        facts = (
            [f"Age {sheet.age}"] * (sheet.age is not None) + [f"Status {sheet.status:,}"] + ["retired"] * member.retired
        )
        yield f"{_twig(depth)}{bold(member.name)}: {', '.join(facts)}"
        heirs = {_born_as(each): each for each in kin if _is_parent(member, each) and each.id not in seen}
        for child, born in sorted(sheet.children.items(), key=lambda pair: pair[1]):
            if grown := heirs.pop(fold(child), None):
                yield from branch(grown, depth + 1)
            else:
                yield f"{_twig(depth + 1)}{child}, born in {born}"
        for grown in heirs.values():
            yield from branch(grown, depth + 1)

    lines = list(branch(line[-1], 0))
    advice = (
        f"Add a child like {code('/character set entries:child Orla 1325')}, "
        f"and play one with {code('/pendragon heir')}."
    )
    card = Card(f"The family of {character.name}", "\n".join([*lines, "", advice]), f"The year {view.setting.year}")
    return Reply(card, private=character.npc)


def _twig(depth: int) -> str:
    return "│ " * (min(depth, 8) - 1) + "└ " * (depth > 0)

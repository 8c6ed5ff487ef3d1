"""Law 1 in plays that consist of actions, and of what bears on them: wounds, effects, spent power and fights.

The machine takes one action of each play by every route. These plays take each of theirs. By default they are the
same few each time. `--hypothesis-profile=long` and `--laws-seconds` go on with fresh ones, as for the machine.
"""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

import pytest
from hypothesis import settings

from bot.engines.registry import SYSTEMS
from tests.laws.law1_one_result import RoutesAgree
from tests.laws.machine import fight_moves, moves
from tests.laws.machine.games import GAMES
from tests.laws.machine.machine import REPLAY, make
from tests.laws.machine.moves import Move, Mover, Steps
from tests.laws.machine.play import Play
from tests.laws.machine.routes import BUTTONS
from tests.laws.machine.steps import GM
from tests.laws.replay import replay

_LONG_PLAYS = 100
_MOST_QUICK_PLAYS = 12
"""The quick plays stop once they have compared each route and each of the game's actions."""
_FIGHTING_GAMES = ("onyx", "forge", "pendragon")

_FURTHER_ROLLS = {
    "essence": ("Brawn + Charisma",),
    "pegasus": ("Climbing + 1 Karma", "Athletics + 2 Karma", "Agility"),
    "onyx": ("Survival + Acuity", "Stamina"),
    "forge": ("Athletics + Agility",),
    "pendragon": ("STR", "POW"),
    "freeform": ("Attack", "Damage"),
}
_OWN_ACTIONS = {
    "essence": (),
    "pegasus": ("/pegasus rest",),
    "onyx": (
        "/onyx attack target:{foe} {modifier}",
        "/onyx patch-up patient:{friend}",
        "/onyx rest",
        "/onyx attack target:{foe} weapon:Unarmed {modifier}",
        "/onyx attack target:{foe} weapon:Pike technique:Flourish {modifier}",
        "/onyx attack target:{foe} technique:Feint + Flourish",
        "/onyx attack target:{foe} technique:Feint + Brace",
    ),
    "forge": (
        "/forge attack target:{foe} {modifier}",
        "/forge patch-up patient:{friend}",
        "/forge rest",
        "/forge attack target:{foe} weapon:Unarmed {modifier}",
        "/forge attack target:{foe} weapon:Sabre",
    ),
    "pendragon": (
        "/pendragon melee opponent:{foe} weapon:Sword {modifier}",
        "/pendragon melee opponent:{foe} weapon:Axe {modifier}",
        "/pendragon shoot target:{foe} weapon:Bow {modifier}",
        "/pendragon cast spell:Bladesharp points:{points} {modifier}",
        "/pendragon cast spell:Heal points:{points} target:{friend}",
        "/pendragon cast spell:Befuddle target:{foe} {modifier}",
        "/pendragon cast spell:Disruption target:{foe}",
        "/pendragon first-aid patient:{friend} {modifier}",
        "/pendragon rest",
    ),
    "freeform": ("/character adjust entry:counter HP amount:{points}", "/character adjust entry:counter HP amount:-3"),
}
_HARDSHIPS = {
    "essence": ("/essence award amount:2",),
    "pegasus": ("/roll what:Climbing + 1 Karma complexity:4", "/roll what:Strength + 1 Karma complexity:4"),
    "onyx": ("/character adjust entry:Health amount:-4",),
    "forge": ("/character adjust entry:Health amount:-2",),
    "pendragon": (
        "/pendragon damage amount:3 ignore_armour:True",
        "/pendragon damage amount:2d6",
        "/character adjust entry:Magic points amount:-5",
    ),
    "freeform": ("/character adjust entry:HP amount:-7",),
}

_EVERYWHERE = {"by_sheet_menu", "by_sheet_button", "in_prose", "by_call", "by_answering_a_call", "by_gm_for_the_late"}
_IN_FIGHTS = {"by_board", "by_more", "again", "menus"}


class EveryAction(RoutesAgree):
    most = None


def suffer(at: Mover) -> Steps:
    yield f"{GM} {at.one_of(*_HARDSHIPS[at.play.game])} character:{at.one_of('Ida', 'Ida', 'Bo')}"


def change_the_scene(at: Mover) -> Steps:
    yield at.one_of(
        f"{GM} /session start",
        f"{GM} /session start",
        f"{GM} /campaign option name:trust value:on",
        f"{GM} /character set entries:{at.one_of(*at.game.entries)} character:{at.own()}",
        f"{GM} /call what:{at.ability()} {at.one_of(*at.game.targets)}",
    )


def go_on_fighting(at: Mover) -> Steps:
    if at.play.game not in _FIGHTING_GAMES:
        return
    if not at.campaign.fights:
        yield f"{GM} /fight start foes:{at.one_of('Spy', 'Spy, 2 Thug', 'Spy, Archer, 2 Thug')}"
    else:
        yield from at.one_of(fight_moves.next_round, fight_moves.next_round, fight_moves.choose_in_a_fight)(at)
    if at.play.game != "pendragon":
        yield from fight_moves.choose_an_effort(at)


def _someone_who_acts(at: Mover) -> tuple[str, str]:
    """Who types, and for which character."""
    return at.one_of(("p1", "Ida"), ("p1", "Ida"), ("p1", "Ida"), ("p2", "Bo"), (GM, "Ida"), (GM, at.npc()))


def _modifier(at: Mover) -> str:
    return at.sometimes(0.5, "modifier:2", "modifier:-1", "modifier:4")


def roll(at: Mover) -> Steps:
    who, character = _someone_who_acts(at)
    what = at.one_of(*at.game.abilities, *_FURTHER_ROLLS[at.play.game], "2d6+1")
    options = ""
    if at.chance(0.75):
        against = f"opponent:{at.other()}" if at.chance(0.4) else at.one_of(*at.game.targets)
        options = f"{against} {_modifier(at)} {at.sometimes(0.2, 'visibility:private', 'visibility:blind')}"
    yield f"{who} /roll what:{what} {options} character:{character}"


def roll_with_no_options(at: Mover) -> Steps:
    yield f"p1 /roll what:{at.one_of(*at.game.abilities[:2])}"


def act(command: str, at: Mover) -> Steps:
    """Mostly by Ida, whose sheet has the weapons, techniques and spells that the commands name."""
    who, character = ("p1", "Ida") if at.chance(0.5) else _someone_who_acts(at)
    line = command.format(
        foe=at.one_of(at.npc(), at.other()) if character in ("Ida", "Bo") else at.own(),
        friend=at.one_of("Ida", "Ida", "Bo"),
        modifier=_modifier(at),
        points=at.one_of(1, 2, 3),
    )
    yield f"{who} {line} character:{character}"


def _moves(game: str, seed: int) -> list[Callable[[Mover], Steps]]:
    """Each play has three of the game's own actions, and the play with the next seed has the next three."""
    own = [partial(act, command) for command in _OWN_ACTIONS[game]] or [roll]
    first, second, third = (own[(3 * seed + place) % len(own)] for place in range(3))
    return [
        *(suffer, moves.give_an_effect, roll_with_no_options, change_the_scene, roll, first),
        *(suffer, go_on_fighting, second, go_on_fighting, third, roll),
    ]


async def _play(game: str, seed: int, *, with_rolls: bool = True) -> Counter[str]:
    """Plain rolls have the most routes, and so take most of the time."""
    random = Random(f"{game} {seed}")
    try:
        async with Play.open(game, [EveryAction]) as play:
            for steps in _moves(game, seed):
                if with_rolls or steps not in (roll, roll_with_no_options):
                    await make(Move(steps, 1), play, random)
    except AssertionError as error:
        error.add_note(f"\n{REPLAY}\n\n{play.script}\n")
        raise
    return play.laws[0].compared


def _commands_of(game: str) -> set[str]:
    return {command for command in BUTTONS for line in _OWN_ACTIONS[game] if line.startswith(f"/{command}")}


@pytest.mark.parametrize("game", GAMES)
def test_these_plays_know_every_action(game):
    assert {BUTTONS[command].label for command in _commands_of(game)} == {each.label for each in SYSTEMS[game].actions}


@pytest.mark.parametrize(("game", "effort"), [("onyx", "All out"), ("forge", "Careful")])
async def test_an_effort_and_a_further_attack_have_one_result(game, effort):
    steps = (
        f"{GM} /fight start foes:2 Spy who:Ida",
        "p1 press More",
        f"p1 pick {effort}",
        *(f"p1 /{game} attack target:{foe}" for foe in ("Spy 1", "Spy 1", "Spy 2")),
    )
    compared = (await replay(game, steps, [EveryAction])).laws[0].compared
    assert compared["by_board"] == 1
    assert compared["by_more"] == (2 if effort == "Careful" else 1)


async def test_naming_a_technique_whose_situation_does_not_hold_changes_no_result():
    steps = (f"{GM} /fight start foes:2 Spy who:Ida", "p1 /onyx attack target:Spy 1 technique:Feint + Flourish")
    assert (await replay("onyx", steps, [EveryAction])).laws[0].compared["by_board"] == 1


@pytest.mark.parametrize("game", GAMES)
async def test_any_action_has_one_result(game, pytestconfig):
    wanted = _EVERYWHERE | _commands_of(game)
    if game in _FIGHTING_GAMES:
        wanted |= _IN_FIGHTS
    compared = Counter[str]()
    for seed in range(_MOST_QUICK_PLAYS):
        if not wanted <= compared.keys():
            compared += await _play(game, seed, with_rolls=not _EVERYWHERE.issubset(compared))
    assert wanted <= compared.keys()

    if seconds := pytestconfig.getoption("--laws-seconds"):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            compared += await _play(game, time.time_ns())
    elif not settings().derandomize:
        for _ in range(_LONG_PLAYS):
            compared += await _play(game, time.time_ns())
    print(f"{game}: {dict(compared.most_common())}")

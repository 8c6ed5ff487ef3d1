"""What people do at the table. A feature joins the machine by a line in `MOVES`.

A move yields steps, and each is played before the move goes on, so it can look at what came of it. A step that cannot
be played is passed over. Any text that someone makes up is an `ink`, which law 7 follows.
"""

from collections.abc import Callable
from typing import NamedTuple

from tests.laws.machine import fight_moves, sharing_moves
from tests.laws.machine.games import GAMES
from tests.laws.machine.mover import ENDS_THE_PLAY, Mover, Steps
from tests.laws.machine.steps import GM, PLAYERS
from tests.laws.machine.undo_moves import undo
from tests.support.table import SHEETS

_NAMES = ("Cal", "Dee", "Mordred", "Wolf Queen")
_PLACES = ("Mill", "Ford", "Crypt", "Treachery")
_LATEST_POSTS = 12


def roll(at: Mover) -> Steps:
    who = at.anyone
    character = f"character:{at.other()}" if who == GM else ""
    more = at.sometimes(0.4, "modifier:2", "modifier:-1", "visibility:private", "visibility:blind")
    yield f"{at.somewhere(who)} /roll {at.test()} {character} {more}"
    yield from at.go_on(at.one_of(who, GM), at.one_of(0, 1, 2))


def speak(at: Mover) -> Steps:
    yield f"{at.anyone} /say text:*I try* {at.sometimes(0.6, f'[[{at.ability()}]]')}"
    if at.chance(0.7):
        yield from at.go_on(at.one_of(at.anyone, GM, at.player), 2)
    else:
        yield from undo(at)


def roll_from_the_menu(at: Mover) -> Steps:
    yield f"{at.anyone} /roll"
    yield from at.use(at.anyone, "roll-now", "roll-chosen")


def weigh_an_effect(at: Mover) -> Steps:
    odds = f"{at.player} /odds what:{at.ability()} {at.one_of(*at.game.targets)}"
    yield odds
    yield from give_an_effect(at)
    yield odds


def give_an_effect(at: Mover) -> Steps:
    who = at.one_of(GM, at.player)
    effect = f"name:{at.one_of('Cursed', 'Blessed', 'Dazed')} modifier:{at.one_of(-20, -2, -1, 1, 3)}"
    more = at.sometimes(0.6, "rounds:1", "rounds:2", f"on:{at.ability()}")
    yield f"{who} /character effect {effect} {more} character:{at.own()}"


def change_a_sheet(at: Mover) -> Steps:
    who = at.one_of(GM, at.player, at.player)
    change = at.one_of(
        f"set entries:{at.one_of(*at.game.entries)}",
        f"set entries:{at.one_of(*at.game.entries)}",
        f"set entries:{at.one_of('note', 'description', 'gear')} {at.ink()}",
        f"adjust entry:{at.one_of(*at.game.numbers)} amount:{at.one_of(-3, -1, 1, 2)}",
        f"remove entry:{at.one_of(*at.game.numbers, 'Cursed', 'Dazed')}",
    )
    yield f"{who} /character {change} character:{at.own()}"
    if at.chance(0.5):
        yield from decide(at)


def ask_for_a_change(at: Mover) -> Steps:
    if not at.campaign.era:
        yield f"{GM} /session start"
    yield f"{at.player} /character effect name:Favoured modifier:{at.one_of(1, 2, 3)} character:{at.own()}"
    yield from at.use(GM, "accept")


def decide(at: Mover) -> Steps:
    who = at.one_of(GM, GM, at.player)
    if at.chance(0.3):
        yield f"{who} /pending"
        yield from at.go_on(who, 1)
    else:
        yield from at.use(who, at.one_of("accept", "accept", "accept", "decline", "admit"))


def use_the_games_commands(at: Mover) -> Steps:
    commands = [f"{at.player} {each}" for each in (*at.game.commands, *at.game.attacks)]
    commands += [f"{GM} {each}" for each in at.game.gm_commands]
    if commands:
        yield at.spelled(at.one_of(*commands))
        yield from at.go_on(at.one_of(GM, at.last.who), at.one_of(0, 1, 2))


def edit(at: Mover) -> Steps:
    who = at.one_of(GM, at.player, at.player)
    yield f"{who} /sheet character:{at.other() if who == GM else at.own()} private:True"
    yield from at.use(who, "edit")
    for _ in range(at.one_of(1, 2)):
        yield from at.use(who, "edit-group")
        if any(post.offers("edit-page") for post in at.last.posts):
            yield from at.use(who, "edit-page")
    if at.chance(0.4):
        yield from at.one_of(change_a_sheet, use_the_games_commands)(at)
        yield from at.use(who, "edit")
    yield from at.use(who, at.one_of("edit-save", "edit-save", "edit-save", "edit-discard"))


def make_a_character(at: Mover) -> Steps:
    name = at.one_of(*_NAMES)
    if at.chance(0.5):
        yield f"{at.player} /character create name:{name} entries:{SHEETS[at.play.game]['Bo']}"
    else:
        yield f"{at.player} /character roll name:{name}"
        if at.chance(0.3):
            yield from use_the_games_commands(at)
        yield from at.go_on(at.player)
    if at.chance(0.5):
        yield from at.use(GM, "admit")


def manage_characters(at: Mover) -> Steps:
    yield at.one_of(
        f"{at.player} /character use name:{at.own()}",
        f"{at.player} /character rename name:{at.one_of(*_NAMES)} character:{at.own()}",
        f"{at.player} /character retire character:{at.own()}",
        f"{at.one_of(GM, at.player)} /character retire character:{at.own()} back:True",
        f"{at.player} /character delete character:{at.own()}",
        f"{at.player} /character give user:{at.one_of(*PLAYERS)} character:{at.own()}",
        f"{GM} /character hide character:{at.npc()}",
        f"{GM} /character reveal character:Spy",
    )
    if at.last.step.is_command("character delete"):
        yield from at.use(at.player, "delete-character")
        yield from at.one_of(use_the_games_commands, decide)(at)
        yield f"{at.player} /undo"
        yield from at.go_on(at.player, 1)


def keep_secrets(at: Mover) -> Steps:
    yield at.one_of(
        f"{GM} /character set entries:note {at.ink()} character:$hidden",
        f"{GM} /roll what:{at.ability()} {at.one_of(*at.game.targets)} character:$hidden visibility:blind",
        f"{GM} /character effect name:$plot modifier:1 {at.sometimes(0.5, 'rounds:1')} character:Spy",
        f"{GM} /world edit name:$secret text:$plot {at.ink()}",
        f"{at.player} /sheet character:{at.one_of('Mordred', 'Mor', 'Wolf', 'Spy')}",
        f"{at.player} /roll what:{at.ability()} opponent:{at.one_of('Mordred', 'Wolf')}",
        f"{at.player} /roll what:{at.ability()} opponent:Spy against:{at.one_of('Poison', 'Guile', 'Dex', 'Riding')}",
        f"{at.player} /odds what:{at.ability()} opponent:Spy",
        f"{at.player} /world show name:{at.one_of('Crypt', 'Tre')}",
        f"{at.player} /undo character:{at.one_of('Mordred', 'Spy')}",
    )


def import_an_old_sheet(at: Mover) -> Steps:
    name = at.own()
    yield f"{at.player} /character export character:{name}"
    yield from at.one_of(change_a_sheet, use_the_games_commands, winter)(at)
    yield f"{at.player} /character import file:{at.one_of('json', 'txt')}"
    yield from at.use(at.player, "import")
    yield from at.use(GM, "accept")


def copy_a_sheet_as_text(at: Mover) -> Steps:
    yield f"{GM} /character export character:{at.own()}"
    yield f"{GM} /character import file:txt name:Copy"
    if at.play.stored.named("Copy"):
        yield f"{GM} /character delete character:Copy"
        yield from at.use(GM, "delete-character")


def call(at: Mover) -> Steps:
    more = at.sometimes(0.4, f"who:{at.own()}", "visibility:blind", "visibility:private")
    test = at.test()
    yield f"{at.somewhere(GM)} /call {test} {more}"
    for player in PLAYERS:
        if at.chance(0.6):
            yield from at.use(player, "answer", "answer-with")
            yield from at.go_on(player, at.one_of(0, 1))
        elif at.chance(0.5):
            yield f"{player} /roll {test}"


def run_a_session(at: Mover) -> Steps:
    if not at.campaign.in_session:
        yield f"{GM} /session start"
        return
    if at.chance(0.4):
        yield from at.use(GM, "session-ending")
        yield from at.go_on(GM, 2)
        return
    advances = at.sometimes(0.7, "advances:3") if at.play.game not in ("essence", "pendragon") else ""
    yield f"{GM} /session end {advances}"
    yield from at.go_on(at.one_of(GM, at.player))


def advance(at: Mover) -> Steps:
    if at.play.game not in ("essence", "pendragon") and at.chance(0.6):
        yield f"{GM} /character set entries:Advances 4 character:party"
    yield f"{at.player} /advance"
    yield from at.go_on(at.player, 2)


def take_turns(at: Mover) -> Steps:
    if not at.campaign.turns:
        yield f"{GM} /turn start names:{at.own('p1')}, {at.npc()}, {at.own('p2')}"
    for _ in range(at.one_of(2, 4)):
        yield from at.use(at.one_of(GM, GM, at.player), "next")
        if at.chance(0.4):
            yield at.one_of(
                f"{at.player} /turn add name:{at.own()} order:{at.one_of('-5', '20', 'd20')}",
                f"{at.player} /turn add name:{at.own()} order:{at.one_of('-9', '30')}",
                f"{at.player} /turn remove name:{at.own()}",
                f"{at.somewhere(GM)} /turn {at.one_of('back', 'show', 'end', 'add name:Storm')}",
            )


def winter(at: Mover) -> Steps:
    if at.play.game != "pendragon":
        return
    if not at.campaign.setting.winter:
        yield f"{GM} /pendragon winter"
    for _ in range(at.one_of(1, 3)):
        who = at.one_of(GM, *PLAYERS, *PLAYERS)
        verbs = ("awards",) if who == GM else ("experience", "training", "training", "family", "status-points")
        yield from at.use(who, at.one_of(*verbs))
        yield from at.go_on(who, 2)
    if at.chance(0.35):
        yield f"{GM} /pendragon spring force:True"


def make_an_heir(at: Mover) -> Steps:
    if at.chance(0.4):
        yield "p1 /pendragon family character:Ida"
        yield from at.go_on("p1")
        return
    yield "p1 /pendragon heir name:Una character:Ida"
    if at.chance(0.5):
        yield f"p1 /character rename name:{at.one_of(*_NAMES)} character:Una"
        yield f"p1 /character remove entry:parent character:{at.own('p1')}"


def found_a_dynasty(at: Mover) -> Steps:
    """Marry, let years pass, correct an age, and hand over."""
    name = at.own()
    spouse = at.one_of("Eyvind", "Eyvnd", "Maud", "Bo", "Ida")
    yield f"{GM} /character set entries:spouse {spouse}, gear 3 cows character:{name}"
    if at.campaign.setting.winter:
        yield f"{GM} /pendragon spring force:True"
    yield f"{GM} /pendragon skip years:{at.one_of(2, 16)}"
    for part in at.random.sample(("train", "death", "age", "retire"), 3):
        if part == "train":
            yield from at.use(at.player, "saved-training")
            yield from at.go_on(at.player, 3)
        elif part == "age":
            entry = at.one_of("Age 17", "Age 45", "child Una aged 19")
            yield f"{at.anyone} /character set entries:{entry} character:{at.other()}"
        elif part == "retire":
            yield f"{GM} /character retire character:{name}"
            yield from at.use(at.player, "heir", "heir-one", "hand-down")
        else:
            yield f"{at.player} /pendragon family character:{name}"
            yield from at.use(at.player, "who-died", "marry", "hand-down")
            yield from at.use(at.player, "died")


def write_the_world(at: Mover) -> Steps:
    name = at.one_of(*_PLACES)
    who = at.player if name in ("Crypt", "Treachery") else at.anyone
    yield at.one_of(
        f"{who} /world add kind:location name:{name} text:{at.ink()}",
        f"{who} /world add kind:note name:{name} text:{at.ink()} {at.sometimes(0.5, 'parent:Mill')}",
        f"{who} /world add kind:faction name:{name}",
        f"{who} /world edit name:{at.entry()}",
        f"{GM} /world edit name:{at.entry()} text:{at.ink()} secret:{at.one_of(True, False)}",
        f"{who} /world remove name:{at.entry()}",
        f"{who} /world zero",
    )
    # A form that is left open is sent by a later move, after others' edits.
    if at.last.opened and at.chance(0.6):
        yield from at.fill(at.last.who)


def define_the_game(at: Mover) -> Steps:
    yield f"{GM} /campaign show"
    yield from at.use(GM, "define-step")
    yield from at.go_on(GM, 4)


def send_an_open_form(at: Mover) -> Steps:
    for who in list(at.play.forms):
        yield from at.fill(who)


def look_around(at: Mover) -> Steps:
    command = at.one_of(
        *("history", "party", "help", "pending", "character list", "world show", "chronicle show", "sheet", "sheet"),
        *("campaign show", "session recap", "secrets", "stats", "campaign book", "privacy export"),
    )
    yield f"{at.somewhere(at.anyone)} /{command}"
    yield from at.go_on(at.anyone)


def _one_button(at: Mover, shown: list):
    buttons = [each for each in shown if each[1].is_button and each[1].verb not in ENDS_THE_PLAY]
    if at.chance(0.7):
        buttons = buttons[:_LATEST_POSTS]
    return at.least_used(buttons) if buttons else None


def press_anything(at: Mover) -> Steps:
    if found := _one_button(at, at.play.screen.in_sight(at.anyone)):
        yield from at.press(at.anyone, *found)


def press_what_is_gone(at: Mover) -> Steps:
    if found := _one_button(at, at.play.screen.once_in_sight(at.anyone)):
        yield at.play.line_for(at.anyone, *found, stale=True)


def let_everyone_try(at: Mover) -> Steps:
    """Press a public button as each person in turn, until it takes one of them."""
    if found := _one_button(at, [each for each in at.play.screen.in_sight(GM) if not each[0].private_to]):
        for who in (*PLAYERS, GM):
            yield at.play.line_for(who, *found)
            if not at.last.refused or at.last.pressed != at.play.screen.posts.get(found[0].id):
                return


def restart(_at: Mover) -> Steps:
    yield "table restart"


def wait(at: Mover) -> Steps:
    yield f"table wait {at.one_of(60, 1000, 90_000)}"


class Move(NamedTuple):
    steps: Callable[[Mover], Steps]
    weight: int
    games: tuple[str, ...] = tuple(GAMES)


MOVES = (
    Move(roll, 8),
    Move(speak, 2),
    Move(roll_from_the_menu, 1),
    Move(weigh_an_effect, 3),
    Move(give_an_effect, 2),
    Move(change_a_sheet, 8),
    Move(ask_for_a_change, 1),
    Move(decide, 4),
    Move(use_the_games_commands, 6),
    Move(edit, 5),
    Move(make_a_character, 2),
    Move(manage_characters, 3),
    Move(keep_secrets, 4),
    Move(import_an_old_sheet, 3),
    Move(copy_a_sheet_as_text, 2),
    Move(call, 5),
    Move(run_a_session, 4),
    Move(advance, 3),
    Move(take_turns, 5),
    Move(fight_moves.fight, 16, ("onyx", "forge", "pendragon")),
    Move(fight_moves.spend_energy, 6, ("onyx", "forge")),
    Move(fight_moves.guard, 1, ("onyx", "forge")),
    Move(fight_moves.choose_an_effort, 1, ("onyx", "forge")),
    Move(winter, 9, ("pendragon",)),
    Move(make_an_heir, 2, ("pendragon",)),
    Move(found_a_dynasty, 2, ("pendragon",)),
    Move(write_the_world, 5),
    Move(sharing_moves.share_the_loot, 5),
    Move(sharing_moves.race_for_the_last_thing, 1),
    Move(sharing_moves.run_clocks, 2),
    Move(sharing_moves.roll_tables, 3),
    Move(sharing_moves.loot_the_fallen, 1, ("onyx", "forge", "pendragon")),
    Move(define_the_game, 2, ("pegasus", "onyx", "forge", "pendragon")),
    Move(send_an_open_form, 2),
    Move(undo, 12),
    Move(look_around, 4),
    Move(press_anything, 5),
    Move(press_what_is_gone, 3),
    Move(let_everyone_try, 5),
    Move(restart, 1),
    Move(wait, 1),
)

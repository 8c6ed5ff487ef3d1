"""Moves in a fight."""

from tests.laws.machine.mover import Mover, Steps
from tests.laws.machine.steps import GM, PLAYERS
from tests.laws.machine.undo_moves import undo


def fight(at: Mover) -> Steps:
    if not at.campaign.fights or at.chance(0.1):
        yield f"{at.somewhere(GM)} /fight start {at.one_of('foes:Spy', 'foes:2 Thug', 'foes:Spy, Archer', '')}"
        if not at.last.step.rest.partition("start")[2]:
            yield from at.use(GM, "fight-add")
    parts = (attack, attack, attack, attack, choose_in_a_fight, next_round, next_round, meddle_in_a_fight, leave)
    for part in at.random.sample(parts, at.one_of(3, 5, 7)):
        yield from part(at)
    if at.chance(0.2):
        yield from at.use(GM, "fight-end")
        yield from at.go_on(at.anyone, 1)


def attack(at: Mover) -> Steps:
    player = at.one_of(*PLAYERS)
    if at.chance(0.5):
        yield from at.use(player, "fight-attack", "fight-effort")
    else:
        yield f"{at.somewhere(player)} {at.spelled(at.one_of(*at.game.attacks))}"


def spend_energy(at: Mover) -> Steps:
    """In a new round, a player guards or attacks, and then tries for further attacks."""
    if not at.campaign.fights:
        yield f"{GM} /fight start foes:Spy, 2 Thug"
    else:
        yield from next_round(at)
    if at.chance(0.3):
        yield from guard(at)
    else:
        yield f"{at.player} press {at.one_of('Careful', 'Careful', 'Careful', 'All out', 'Attack')}"
    for _ in range(2):
        if at.chance(0.6):
            yield from at.use(at.player, "fight-more")
            yield from at.use(at.player, "fight-again")
        else:
            yield f"{at.player} /{at.play.game} attack target:{at.npc()}"


def guard(at: Mover) -> Steps:
    yield from _pick_under_more(at, "guard:")


def choose_an_effort(at: Mover) -> Steps:
    yield from _pick_under_more(at, "effort:")


def _pick_under_more(at: Mover, prefix: str) -> Steps:
    """Pick one of the panel's options whose values begin like this."""
    yield from at.use(at.player, "fight-more")
    shown = [(post, each) for post in at.last.posts if post.is_seen_by(at.player) for each in post.controls]
    options = [(post, each) for post, each in shown if not each.is_button and each.value.startswith(prefix)]
    if options:
        yield from at.press(at.player, *at.one_of(*options))


def choose_in_a_fight(at: Mover) -> Steps:
    yield from at.use(at.anyone, "fight-more")
    yield from at.go_on(at.anyone, at.one_of(1, 3))


def leave(at: Mover) -> Steps:
    who = at.one_of(GM, at.player, at.player)
    yield from at.use(who, "fight-more")
    if who == GM:
        yield from at.go_on(GM, 1)
    yield from at.use(who, "fight-flee", "fight-surrender", "fight-rejoin")
    if at.chance(0.5):
        yield from next_round(at)
        yield from at.use(who, "fight-more")
        yield from at.use(who, "fight-rejoin")


def next_round(at: Mover) -> Steps:
    yield from at.use(GM, "fight-next")


def meddle_in_a_fight(at: Mover) -> Steps:
    if at.chance(0.4):
        yield from undo(at)
        return
    yield at.one_of(
        f"{GM} /character set entries:{at.one_of('note', 'gear')} {at.ink()} character:{at.npc()}",
        f"{GM} /character rename name:{at.ink()} character:{at.npc()}",
        f"{GM} /character effect name:$plot modifier:-1 rounds:1 character:{at.npc()}",
        f"{GM} /fight add foes:Wolf",
        f"{at.player} /fight remove name:{at.own()}",
        f"{at.player} {at.spelled(at.one_of(*at.game.commands[:1], '/fight show'))}",
    )

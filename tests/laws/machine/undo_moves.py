"""Taking a change back, which other moves do on their way too."""

from tests.laws.machine.mover import Mover, Steps
from tests.laws.machine.steps import GM


def undo(at: Mover) -> Steps:
    who = at.one_of(GM, GM, at.player)
    yield f"{who} /undo {at.sometimes(0.2, f'character:{at.own()}')}"
    if not at.last.acted and any(post.offers("undo-choice") for post in at.last.posts):
        if at.chance(0.5):
            yield from at.use(who, "undo-choice")
        if any(post.offers("undo") for post in at.last.posts):
            yield f"{who} press Undo"
    if at.last.undoes and at.chance(0.75):
        yield f"{at.one_of(GM, who)} press Redo"

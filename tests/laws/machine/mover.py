"""Makes the random choices of one move, and presses and fills in what is in sight."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from tests.laws.machine.games import GAMES
from tests.laws.machine.play import Play
from tests.laws.machine.steps import PEOPLE, PLAYERS

Steps = Iterator[str]

ENDS_THE_PLAY = ("delete-campaign", "erase")


class Mover:
    """Makes the random choices of one move, from what is stored and what is in sight."""

    def __init__(self, play: Play, random: Random):
        self.play = play
        self.game = GAMES[play.game]
        self.random = random
        self.player = random.choice(PLAYERS)
        self.anyone = random.choice(PEOPLE)

    @property
    def campaign(self):
        return self.play.stored.campaign

    @property
    def last(self):
        return self.play.events[-1]

    def one_of(self, *choices):
        return self.random.choice(choices)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def sometimes(self, share: float, *choices: str) -> str:
        return self.one_of(*choices) if self.chance(share) else ""

    def somewhere(self, who: str) -> str:
        return who + self.sometimes(0.15, "@thread")

    def ink(self) -> str:
        return f"ink{self.random.randrange(10**6):06}"

    def _name(self, wanted: Callable, otherwise: str) -> str:
        names = sorted(each.name for each in self.play.stored.characters.values() if each.is_public and wanted(each))
        return self.one_of(*names) if names else otherwise

    def own(self, who: str | None = None) -> str:
        """The name of one of a player's characters."""
        return self._name(lambda each: self.play.people.get(each.owner) == (who or self.player), "Ida")

    def npc(self) -> str:
        return self._name(lambda each: each.npc, "Spy")

    def entry(self) -> str:
        """The name of an entry of the world, other than those that the twins differ in."""
        world = self.play.stored.world
        shared = (each for key, each in world.items() if key != self.play.hidden_ids["secret"])
        names = sorted(each.name for each in shared if self.play.secrets.plot not in each.name)
        return self.one_of(*names) if names else "Mill"

    def other(self) -> str:
        return self.npc() if self.chance(0.7) else self.own(self.one_of(*PLAYERS))

    def ability(self) -> str:
        return self.one_of(*self.game.abilities)

    def test(self) -> str:
        """The options of a roll that can succeed or fail."""
        against = f"opponent:{self.other()}" if self.chance(0.3) else self.one_of(*self.game.targets)
        return f"what:{self.ability()} {against}"

    def spelled(self, command: str) -> str:
        return command.format(other=self.other(), own=self.own(), ability=self.ability())

    def use(self, who: str, *verbs: str) -> Steps:
        """Use a control with one of these verbs, on the newest post that has one."""
        shown = [each for each in self.play.screen.in_sight(who) if each[1].verb in verbs]
        if shown:
            newest = [each for each in shown if each[0] is shown[0][0]]
            yield from self.press(who, *self.one_of(*newest))

    def press(self, who: str, post, control) -> Steps:
        if control.verb in ENDS_THE_PLAY:
            return
        yield self.play.line_for(who, post, control)
        if self.last.opened:
            yield from self.fill(who)
        elif control.is_button and self.chance(0.25):
            yield f"{who} tap {self.one_of('again', 'in place')}"

    def go_on(self, who: str, most: int = 3) -> Steps:
        """Follow the replies, from each to one of its controls or into its form."""
        for _ in range(most):
            if self.last.opened and who in self.play.forms:
                yield from self.fill(who)
            posts = [post for post in self.last.posts if post.controls and post.is_seen_by(who)]
            if not posts:
                return
            yield from self.press(who, *self.least_used([(post, each) for post in posts for each in post.controls]))

    def least_used(self, shown: list):
        """One of these controls, most likely of a kind that this play has seldom used."""
        used = Counter(event.verb for event in self.play.events)
        verbs = list(dict.fromkeys(control.verb for _, control in shown))
        (verb,) = self.random.choices(verbs, [1 / (1 + used[verb]) for verb in verbs])
        return self.one_of(*(each for each in shown if each[1].verb == verb))

    def fill(self, who: str) -> Steps:
        if opener := self.play.forms.get(who):
            answers = [self._answer(row["component"]) for row in opener.modal["components"]]
            yield f"{who} fill {json.dumps(answers, ensure_ascii=False)}"

    def _answer(self, box: dict) -> str | None:
        may_stay = not box.get("required", True) or box.get("value")
        if "options" in box:
            may_stay = may_stay or any(each.get("default") for each in box["options"])
        if may_stay and self.chance(0.5):
            return None
        if "options" in box:
            return self.one_of(*box["options"])["label"]
        if box.get("max_length", 4000) <= 12:
            return self.one_of("1", "2", "3", "-1", "0")
        return self.one_of(box.get("placeholder") or self.ink(), self.ink())

"""Law 2: what is shown is true.

Whoever a post waits for can act, was pinged, and finds it in `/pending`. A button is not refused to its owner for a
reason that was known when it was drawn. A request lists every change that "Grant" makes.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tests.laws.machine.play import Breach, Event, Law
from tests.laws.machine.screen import Post
from tests.laws.machine.steps import GM, PEOPLE
from tests.laws.machine.stored import differences, sheet_values


class Wait(NamedTuple):
    who: str
    action: str
    """The id of the button that they are to press."""
    listed_as: str
    """Words of its item in `/pending`."""


class WaitingIsTrue(Law):
    def __init__(self, play):
        super().__init__(play)
        self.waits: set[Wait] = set()
        self.told: set[tuple[str, str]] = set()
        """Who knows of which button."""

    async def check(self, event: Event) -> None:
        if event.refused and event.step.verb == "press":
            self._check_that_it_was_not_awaited(event)
        earlier = self.waits
        self.waits = {wait for post in self.play.screen.posts.values() for wait in self._waits_of(post)}
        # Whoever brought a wait about knows of it, and an undo brings back a wait that was announced before.
        aware = {event.who}.union(*(post.pinged for post in event.new_posts))
        for post in event.new_posts:
            self.told |= {(who, control.action) for who in post.pinged for control in post.controls}
        for wait in sorted(self.waits - earlier):
            if wait.who not in aware and (wait.who, wait.action) not in self.told and not event.undoes:
                raise Breach(f"A post waits for {wait.who}, who was not pinged: {wait.listed_as}")
            self.told.add((wait.who, wait.action))
        if self.waits != earlier or not event.after.has_documents_of(event.before):
            await self._check_pending()

    def _check_that_it_was_not_awaited(self, event: Event) -> None:
        if any(wait[:2] == (event.who, event.control.action) for wait in self.waits) and event.verb != "accept":
            raise Breach(f"The post waits for {event.who}, whose “{event.control.label}” is refused: {event.text}")

    async def _check_pending(self) -> None:
        for who in sorted({wait.who for wait in self.waits}):
            listed = "\n".join(page.text for page in await self.play.ask(who, "/pending"))
            for wait in self.waits:
                if wait.who == who and wait.listed_as not in listed:
                    raise Breach(f"A post waits for {who}, whose /pending lacks “{wait.listed_as}”: {listed}")

    def _owners(self, names: str) -> set[str]:
        """The people who play the characters in a list of names."""
        characters = map(self.play.stored.named, re.split(r", | and ", names))
        return {self.play.people[each.owner] for each in characters if each and each.owner}

    def _waits_of(self, post: Post) -> Iterator[Wait]:
        if post.private_to or not post.controls:
            return
        for button in post.offers("answer"):
            for who in self._owners(post.fields.get("Waiting for", "")):
                yield Wait(who, button.action, "A called roll")
        if waiting := re.search(r"^Waiting for (.*)\.$", post.text, re.MULTILINE):
            for button in post.offers("fight-attack")[:1]:
                for who in self._owners(waiting[1]):
                    yield Wait(who, button.action, "A fight")
        if post.title not in ("Turn order", "Between turns"):
            for button in post.offers("next"):
                # A label may have the name of a character who was made, or brought back, after it.
                places = [place for turn in self.play.stored.campaign.turns.values() for place in turn.places]
                is_label = any(place.character is None and place.name == post.title for place in places)
                for who in {GM} if is_label else self._owners(post.title) or {GM}:
                    yield Wait(who, button.action, "Your turn")
        for button in post.offers("accept"):
            yield from self._decision(button.action)

    def _decision(self, action: str) -> Iterator[Wait]:
        prompt = self.play.stored.prompts.get(action.partition(":")[2])
        if prompt is None:
            raise Breach("A post offers a decision that has been made or withdrawn.")
        character = self.play.stored.characters.get(prompt.character)
        if character and prompt.kind == "request":
            yield Wait(GM, action, f"Request for {character.name}")
        if character and prompt.kind == "harm":
            yield Wait(self.play.people.get(character.owner, GM), action, f"Harm to {character.name}")


_KEPT_CURRENT = ("answer", "nudge", "roll-for-late", "close-call", "next", "fight-next", "fight-view", "fight-end")
"""The buttons of posts that are drawn again with each change."""
_SHARED = (
    *("fight-attack", "fight-effort", "experience", "training", "family", "status-points", "advance", "nudge"),
    *("loot-split", "loot-put", "spoils"),
)
"""These stay until their post is finished, and refuse whoever has used them."""

_ASKS_FIRST = ("spring",)
"""Its refusal names who is not ready, and offers to force it."""


class PingsSayWhy(Law):
    """A phone's notification shows only a message's content."""

    async def check(self, event: Event) -> None:
        for post in event.new_posts:
            if post.pinged and not re.search(r"\w", re.sub(r"<@\d+>", "", post.message.content)):
                raise Breach(f"A ping does not say why: {post.text}")


class ButtonsWork(Law):
    """A private button belongs to whoever sees it. A public one has to take at least one of the three people."""

    def __init__(self, play):
        super().__init__(play)
        self.drawn_at: dict[int, Event] = {}
        self.refused: set[tuple[int, str, str]] = set()

    async def check(self, event: Event) -> None:
        if event.acted or event.after != event.before:
            self.refused.clear()
        if event.refused and event.step.verb == "press" and self._was_known(event):
            post, button = event.pressed, event.control
            self.refused.add((post.id, button.action, event.who))
            owners = [post.private_to] if post.private_to else PEOPLE
            is_excused = button.verb in _SHARED and not post.private_to
            if post.private_to and self._is_anothers(event):
                return
            if not is_excused and all((post.id, button.action, who) in self.refused for who in owners):
                raise Breach(f"“{button.label}” is on offer, and only refuses: {event.text}\nIt is on: {post.text}")
        for post in event.posts:
            earlier = self.drawn_at.get(post.id)
            # Resetting a menu or taking a spent button off does not draw the rest of a post anew.
            if earlier is None or all(post.text != each.text for each in earlier.posts if each.id == post.id):
                self.drawn_at[post.id] = event

    def _is_anothers(self, event: Event) -> bool:
        """Whether a player's button is about a character who is not theirs, as on a sheet that anyone may read."""
        about = [each for each in event.before.characters.values() if each.id in event.control.action]
        return event.who != GM and any(self.play.people.get(each.owner) != event.who for each in about)

    def _was_known(self, event: Event) -> bool:
        """Whether the bot knew all that it knows now when it drew the button."""
        if event.verb == "retry" or event.verb in _ASKS_FIRST:
            return False
        if event.verb in _KEPT_CURRENT and not event.pressed.private_to:
            return True
        drawn = self.drawn_at[event.pressed.id].after
        return drawn == event.before and drawn.version == event.before.version


_WORDS = {
    "harm": "health",
    "wounds": "hit points|wound",
    "major_wound": "major wound|hit points",
    "needs_chirurgery": "chirurgery|hit points",
    "magic_spent": "magic point",
    "status_used": "status",
    "stated_damage": "damage",
}
"""How a request names a field of a sheet, where that is not by the field's own name."""

_DEFAULTS = (
    ("pendragon", "traits", 10),
    ("pegasus", "attributes", 2),
    ("forge", "attributes", 2),
    ("onyx", "attributes", 8),
)
"""What a sheet has where it says nothing. Writing that down is no change."""


class RequestsListTheirChanges(Law):
    def __init__(self, play):
        super().__init__(play)
        self.shown: dict[str, str] = {}

    async def check(self, event: Event) -> None:
        for post in event.new_posts:
            for button in post.offers("accept"):
                self.shown.setdefault(button.action, post.text)
        if event.verb != "accept" or not event.acted:
            return
        prompt = event.before.prompts[event.control.action.partition(":")[2]]
        if prompt.kind != "request":
            return
        shown = self.shown[event.control.action]
        for key in sorted(event.before.characters.keys() & event.after.characters.keys()):
            before, after = (sheet_values(each.characters[key]) for each in (event.before, event.after))
            for path, (old, new) in differences(before, after).items():
                if old is None and (self.play.game, path[0], new) in _DEFAULTS:
                    continue
                if not all(re.search(words, shown, re.IGNORECASE) for words in _words_for(path, old, new)):
                    raise Breach(f"“Grant” changed {path} from {old} to {new}. The request said only: {shown}")


def _words_for(path, old, new) -> list[str]:
    """Patterns that all have to be in a text that lists this change."""
    field = path[0]
    if field in _WORDS:
        return [_WORDS[field]]
    if field == "spouse" and path[-1] in ("married", "died"):
        return [f"{path[-1]} {old if new is None else new}"]
    if field in ("parent", "spouse"):
        names = [re.escape(each["name"]) for each in (old, new) if isinstance(each, dict)]
        return ["|".join([field, *names])]
    if len(path) > 1:
        return [re.escape(path[1])]
    if isinstance(old, list):
        changed = [each for each in (*old, *new) if (each in old) != (each in new)]
        return [re.escape(each["name"] if isinstance(each, dict) else each[:20]) for each in changed]
    return [field.replace("_", " ").removesuffix("s")]

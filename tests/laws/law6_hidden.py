"""Law 6: hidden stays hidden.

Two campaigns that differ only in what is hidden give a player the same replies, wherever the public outcome is the
same. No public outcome is a hidden value, or a formula of a player's choosing worked out on one.
"""

import json
import re
from difflib import unified_diff

from tests.laws.machine.games import GAMES, TELLTALES
from tests.laws.machine.play import Breach, Event, Law, Play
from tests.laws.machine.steps import GM, PLAYERS, Step, Unplayable

_IDS = re.compile(r"\d{15,}|(?<=sheet-)[\w-]{8}")
_TEXT_FILES = (".txt", ".json", ".html")


def _seen_by_players(event: Event) -> str:
    lines = []
    for post in event.posts:
        if post.private_to != GM:
            pinged = sorted(post.pinged) if post in event.new_posts else []
            lines += [f"To {post.private_to or 'all'}, pinging {pinged}:", post.text]
            lines += [control.label for control in post.controls]
            lines += [content.decode() for name, content in post.files.items() if name.endswith(_TEXT_FILES)]
    if event.opened and event.who in PLAYERS:
        for row in event.opened["components"]:
            box = {key: value for key, value in row["component"].items() if key != "custom_id"}
            lines.append(json.dumps([row["label"], box]))
    return _IDS.sub("#", "\n".join(lines))


class TelltalesStayHidden(Law):
    """Some words and numbers stand only in hidden places, so no player ever reads one."""

    async def check(self, event: Event) -> None:
        secret = event.after.world.get(self.play.hidden_ids.get("secret"))
        if secret and not secret.secret:
            self.play.laws.remove(self)
            return
        seen = _seen_by_players(event)
        for telltale in TELLTALES:
            if re.search(rf"(?<![\w.]){telltale}", seen.replace(",", "")):
                raise Breach(f"A player reads {telltale}, which is hidden: {seen}")


def _public_state(event: Event):
    """What players know of the characters, with an NPC as hurt or not and standing or not."""
    known = {}
    for key, each in event.after.characters.items():
        if not each.npc:
            known[key] = (each.name, each.sheet)
        elif each.revealed:
            known[key] = (each.name, bool(each.sheet.harm_taken), each.sheet.fallen, each.sheet.helpless)
    entries = {key: (each.name, each.text) for key, each in event.after.world.items() if not each.secret}
    return known, entries


def _result(event: Event):
    """The dice that were thrown, and the words that title the results. A bare number is never excused as a result."""
    if not event.dice:
        return None
    titles = [post.title for post in event.new_posts if post.private_to != GM]
    return event.dice, [title for title in titles if re.search(r"[a-z]", title)]


def _is_blind(step: Step) -> bool:
    return step.is_command("roll") and "visibility:blind" in step.rest


def _with_other_blind_dice(step: Step) -> str:
    return f"{step.line.partition(' ~')[0]} ~{len(step.line)}" if _is_blind(step) else step.line


class TwinsLookAlike(Law):
    """Afterwards, the same steps are played with the game's other `Secrets`, and with other dice for blind rolls.

    The twins are compared until a public outcome differs.
    """

    compared = 0
    """How many steps the twins had in common."""

    async def check_afterwards(self) -> None:
        play = self.play
        async with Play.open(play.game, secrets=GAMES[play.game].secrets[1]) as twin:
            for own in play.events[len(twin.events) :]:
                try:
                    other = await twin.do(_with_other_blind_dice(own.step))
                except Unplayable:
                    # The players' controls have been compared, so this is one that only the GM sees.
                    return
                if self._have_parted(own, other):
                    return
                seen = [_seen_by_players(each).splitlines() for each in (own, other)]
                if seen[0] != seen[1]:
                    difference = "\n".join(unified_diff(*seen, lineterm="", n=2))
                    raise Breach(f"What players see of “{own.step.line}” depends on a secret:\n{difference}")
                self.compared += 1

    def _have_parted(self, own: Event, other: Event) -> bool:
        if own.verb in ("reveal", "reveal-one") and own.text != other.text:
            return True
        if _is_blind(own.step):
            return False
        if own.who == GM:
            # A GM sees the secrets, and may be offered something else, or make one public.
            did = [(each.refused, each.acted, each.undoes, _public_state(each)) for each in (own, other)]
            if did[0] != did[1]:
                return True
        uses_no_numbers = self.play.game == "freeform" and own.before.campaign.setting.roll == "none"
        if uses_no_numbers and own.who in PLAYERS and "opponent:" in own.step.rest:
            # The twins' NPCs differ only in numbers that none of their own rolls use.
            return False
        # A GM's public roll of an NPC shows its dice, also where its pool has none.
        if not (own.dice and other.dice) and not (own.who == GM and (own.dice or other.dice)):
            return False
        return (_result(own), _public_state(own)) != (_result(other), _public_state(other))

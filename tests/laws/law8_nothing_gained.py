"""Law 8: nothing is gained without a GM.

Beyond what the rules grant, a player in play gets by their own actions no better value, no further action in a round,
no second training, Family step or inheritance, and no rest in a session or a fight, and is spared no year. The machine
leaves the options `trust` and `gmless` off.
"""

import dataclasses
from collections import defaultdict

from tests.laws.machine.play import Breach, Event, Law
from tests.laws.machine.steps import GM, PLAYERS
from tests.laws.machine.stored import differences, sheet_values

_VALUES = (
    *("attributes", "statistics", "skills", "traits", "passions", "numbers", "rolls", "specializations", "techniques"),
    *("weapons", "armour", "defence", "defences", "body", "health", "stated", "karma", "spells", "divine", "race"),
    *("strengths", "flaws", "motivation", "energy"),
)
"""The fields that a player changes in play only by spending something."""
_EARNINGS = ("advances", "essence", "status", "checks", "training_points", "saved_trainings")
_WEAR = ("harm", "wounds", "magic_spent", "drawn", "effects", "patched_up")
"""The fields that rest and healing lower."""


def _size(field: str, value) -> int:
    """How much there is of something earned or suffered."""
    if field == "wounds":
        return sum(wound["size"] for wound in value)
    if field == "effects":
        return sum(effect["modifier"] < 0 for effect in value) - sum(effect["modifier"] > 0 for effect in value)
    if isinstance(value, dict):
        return sum(value.values())
    return len(value) if isinstance(value, list) else value


def _is_lowered(old, new) -> bool:
    return new is None or (isinstance(old, int) and isinstance(new, int) and new < old)


class NoBetterValues(Law):
    def __init__(self, play):
        super().__init__(play)
        self.made_by: dict[int, Event] = {}

    async def check(self, event: Event) -> None:
        self.made_by |= {row.seq: event for row in event.rows}
        if event.who not in PLAYERS:
            return
        if event.undoes and (self.made_by[event.undoes].who == GM or self.made_by[event.undoes].dice):
            raise Breach(f"A player took back dice or a GM's change: {self.made_by[event.undoes].step.line}")
        for key, before in event.before.characters.items():
            after = event.after.characters.get(key)
            if after and after.sheet != before.sheet and not before.npc and event.before.campaign.in_play(before):
                self._judge(event, key, sheet_values(before), sheet_values(after))

    def _judge(self, event: Event, key: str, before: dict, after: dict) -> None:
        change = {field: _size(field, after[field]) - _size(field, before[field]) for field in _SIZED if field in after}
        better = [
            path
            for path, (old, new) in differences(before, after).items()
            if path[0] in _VALUES and not _is_lowered(old, new) and not self._is_a_blank(path[0], old)
        ]
        if self.play.game == "freeform":
            limits = before["counter_limits"]
            better += [name for name, most in after["counter_limits"].items() if most > limits.get(name, -1)]
        earned = [field for field in _EARNINGS if change.get(field, 0) > 0]
        eased = [field for field in _WEAR if change.get(field, 0) < 0]
        spent = any(change.get(field, 0) < 0 for field in _EARNINGS)
        spent = spent or change.get("status_used", 0) > 0 or change.get("trained", 0) > 0
        is_refund = event.undoes and any(path[0] in _VALUES for path in differences(before, after))
        if better and not (spent or (is_refund and (earned or change.get("trained") or change.get("status_used")))):
            raise Breach(f"A player got a better value for nothing: {better}\n{event.text}")
        if earned and not (event.dice or is_refund):
            raise Breach(f"A player gave themselves {earned}: {event.text}")
        if eased and not (event.dice or event.undoes or self._may_rest(event, key) or event.verb == "next"):
            raise Breach(f"A player eased their own {eased}: {event.text}")

    def _is_a_blank(self, field: str, value) -> bool:
        """Whether an unfinished sheet lacks this. Its player may fill that in."""
        if field in ("strengths", "flaws"):
            return len(value) < 2
        return not value and (field in ("statistics", "motivation") or self.play.game == "essence")

    def _may_rest(self, event: Event, key: str) -> bool:
        campaign = event.before.campaign
        is_rest = event.step.is_command(*_RESTS) or event.verb in ("move", "move-with")
        return (
            is_rest and not campaign.in_session and all(key not in each.fighters for each in campaign.fights.values())
        )


_SIZED = (*_EARNINGS, *_WEAR, "status_used", "trained")
_RESTS = ("pegasus rest", "pendragon rest", "onyx rest", "forge rest")
_EXCHANGES = ("pendragon melee",)
_ACTIONS = ("pendragon shoot", "pendragon cast", "pendragon first-aid", "onyx patch-up", "forge patch-up")
_ATTACKS = ("onyx attack", "forge attack")
_ATTACK_BUTTONS = ("fight-attack", "fight-effort", "fight-again")
_FURTHER_ATTACK_COST = 2


@dataclasses.dataclass
class _Round:
    """What a player's fighter has done in one round."""

    taken: list[tuple[str, Event]] = dataclasses.field(default_factory=list)
    targets: set[str] = dataclasses.field(default_factory=set)
    spare: int = 0
    """The held Energy that may go on further attacks."""


def _held_after_an_attack(energy: int, effort: str) -> int:
    rest = energy - 1
    return {"attack": rest // 2, "all_out": 0, "careful": rest}[effort]


class OneActionARound(Law):
    """A fighter has one action. In PenDragon Pass that may be one exchange with each foe.

    Where there is Energy, each 2 points that an attack has left held buy a further attack, on another foe.
    """

    def __init__(self, play):
        super().__init__(play)
        self.rounds: dict[tuple[str, str, int], _Round] = defaultdict(_Round)

    async def check(self, event: Event) -> None:
        if event.undoes or event.step.is_command("fight add") or event.verb == "fight-add":
            self.rounds.clear()
        if event.who == GM:
            self._note_energy_from_a_gm(event)
        if event.who not in PLAYERS or not (kind := self._kind(event)):
            return
        character = self._actor(event)
        for key, fight in event.after.campaign.fights.items():
            if character not in fight.fighters or self._is_decided(event, key):
                continue
            so_far = self.rounds[character, key, fight.round]
            targets = {each for row in event.rows for each in row.record.subjects} - {character}
            if kind == "attack" and not so_far.taken:
                energy = event.before.characters[character].sheet.energy
                so_far.spare = _held_after_an_attack(energy, fight.fighters[character].choices.effort)
            elif kind == "attack" and so_far.spare >= _FURTHER_ATTACK_COST and targets.isdisjoint(so_far.targets):
                so_far.spare -= _FURTHER_ATTACK_COST
            else:
                for earlier_kind, earlier in so_far.taken:
                    if (earlier_kind, kind) != ("exchange", "exchange"):
                        raise Breach(f"A second action in one round: “{earlier.step.line}”, then “{event.step.line}”")
            so_far.taken.append((kind, event))
            so_far.targets |= targets

    def _note_energy_from_a_gm(self, event: Event) -> None:
        """A GM may take a second action for a fighter, which changes what they hold."""
        for (character, key, _), so_far in self.rounds.items():
            fights = [each.campaign.fights.get(key) for each in (event.before, event.after)]
            before, after = (fight and fight.fighters.get(character) for fight in fights)
            if before and after and before.held != after.held and fights[0].round == fights[1].round:
                so_far.spare = after.held or 0

    def _kind(self, event: Event) -> str:
        # Guarding and fleeing may take no dice.
        if event.acted and event.verb in ("fight-flee", "fight-target", "fight-other"):
            return "action"
        if not event.dice:
            return ""
        if event.step.is_command("fight remove", *_ACTIONS):
            return "action"
        if event.step.is_command(*_EXCHANGES, *_ATTACKS) or event.verb in _ATTACK_BUTTONS:
            return "exchange" if self.play.game == "pendragon" else "attack"
        return ""

    def _actor(self, event: Event) -> str | None:
        """The player's character. With several, which one acted is not judged."""
        own = [each.id for each in event.before.characters.values() if self.play.people.get(each.owner) == event.who]
        return own[0] if len(own) == 1 else None

    def _is_decided(self, event: Event, key: str) -> bool:
        """Once a side has nobody standing, rounds no longer count."""
        if (fight := event.before.campaign.fights.get(key)) is None:
            return False
        standing = set()
        for character_id, fighter in fight.fighters.items():
            each = event.before.characters.get(character_id)
            if each and each.is_public and not (each.retired or each.sheet.fallen or fighter.left):
                standing.add(fighter.side)
        return len(standing) < 2


class OneTurnARound(Law):
    def __init__(self, play):
        super().__init__(play)
        self.had: set[tuple[int | None, int, str]] = set()
        """The channel, round and character of each turn since a GM last changed an order."""

    async def check(self, event: Event) -> None:
        moves_on = event.verb == "next" or event.step.is_command("turn next")
        if event.who == GM and event.step.is_command("turn") and not moves_on:
            self.had.clear()
        if not (moves_on and event.acted):
            return
        for channel_id, order in event.after.campaign.turns.items():
            if order != event.before.campaign.turns.get(channel_id) and order.current and order.current.character:
                turn = (channel_id, order.round, order.current.character)
                if turn in self.had:
                    raise Breach(f"{order.current.name} has a second turn in round {order.round}.")
                self.had.add(turn)


_ONCE_A_YEAR = ("trained", "family_rolled", "birth_rolled")


class OnceAYear(Law):
    """Within a year, only an undo gives a step of winter back. A child is an heir once."""

    def __init__(self, play):
        super().__init__(play)
        self.heirs: dict[tuple[str, str], int] = {}
        """The row that made each heir, by the parent's id and the child's name."""

    async def check(self, event: Event) -> None:
        if self.play.game != "pendragon" or event.before.campaign is None:
            return
        if event.undoes:
            self.heirs = {child: seq for child, seq in self.heirs.items() if seq != event.undoes}
            return
        for key, after in event.after.characters.items():
            if before := event.before.characters.get(key):
                self._check_the_years_steps(event, before, after)
            elif event.step.is_command("pendragon heir") or event.verb in ("heir", "heir-one"):
                child = (after.sheet.parent.id, after.sheet.parent.child or after.name)
                if child in self.heirs and event.who in PLAYERS:
                    raise Breach(f"{child[1]} has inherited a second time.")
                self.heirs[child] = event.rows[-1].seq

    def _check_the_years_steps(self, event: Event, before, after) -> None:
        seasons = [
            (each.campaign.setting.elapsed, each.campaign.setting.winter) for each in (event.before, event.after)
        ]
        if seasons[0] != seasons[1] or before.retired != after.retired:
            return
        for step in _ONCE_A_YEAR:
            if getattr(before.sheet, step) and not getattr(after.sheet, step):
                raise Breach(f"{after.name} may take a step of this winter again: {step} was cleared.")


class NoYearIsSpared(Law):
    """A character in play keeps their year of birth as years pass, and when they come back from any absence."""

    def __init__(self, play):
        super().__init__(play)
        self.births: dict[str, int] = {}

    async def check(self, event: Event) -> None:
        if self.play.game != "pendragon" or event.before.campaign is None:
            return
        elapsed = event.after.campaign.setting.elapsed
        years_passed = elapsed > event.before.campaign.setting.elapsed
        for key, each in event.after.characters.items():
            if each.npc or each.retired or each.sheet.age is None:
                continue
            birth = elapsed - each.sheet.age
            before = event.before.characters.get(key)
            is_back = before is None or before.retired
            is_players_doing = event.who in PLAYERS and event.before.campaign.in_play(each)
            if (years_passed or is_back or is_players_doing) and birth > self.births.get(key, birth):
                raise Breach(f"{each.name} was spared {birth - self.births[key]} years.")
            self.births[key] = birth

"""Spirit magic and divine magic."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from bot.dice.report import Bar, Chart, Report
from bot.engines.core.actor import Change
from bot.engines.core.outcomes import Consequence, Outcome, Rollable, RollCommand, SheetEdit, Timing, Tone
from bot.engines.core.scene import Scene, Tray, within_dice_limit
from bot.engines.games.pendragon.combat.attacks import refuse_if_befuddled, refuse_if_fallen
from bot.engines.games.pendragon.combat.blows import Hit, Strike, Victim, hit_lines
from bot.engines.games.pendragon.combat.healing import Treat, treatable
from bot.engines.games.pendragon.rolls import AbilityRoll, OpposedRoll, Result, Roll, Side, resisted_odds
from bot.engines.games.pendragon.setting import PendragonSetting, Spell
from bot.engines.games.pendragon.sheets.lookups import require_values
from bot.engines.games.pendragon.sheets.parts import DamageRoll
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.games.pendragon.sheets.spellcasting import COUNTERMAGIC
from bot.engines.rolling.arithmetic import rounded
from bot.engines.sheets import effects
from bot.engines.sheets.documents import Effect
from bot.engines.sheets.names import find
from bot.refusal import Refusal
from bot.text.markup import bold, code
from bot.text.wording import count


class SpendMagic(SheetEdit):
    verb: ClassVar[str] = "pendragon.spend-magic"
    points: int

    def apply(self, actor: PendragonActor, scene: Scene[Any]) -> Change:
        sheet = actor.sheet.with_magic(actor.sheet.magic_left - self.points)
        left = actor.veil(f": Magic points {bold(f'{sheet.magic_left}/{sheet.magic_points}')}")
        return Change(sheet, [f"Spends {self.points}{left}"])


class AddLastingSpell(SheetEdit):
    verb: ClassVar[str] = "pendragon.enchant"
    spell: str
    points: int

    def apply(self, actor: PendragonActor, scene: Scene[PendragonSetting]) -> Change:
        if self.spell not in scene.setting.spells:
            raise Refusal(f"The campaign no longer has the spell {self.spell}.")
        sheet = effects.with_effect(actor.sheet, Effect(name=self.spell, points=self.points))
        return Change(sheet, [f"Under {self.spell} {bold(self.points)}, until the next rest"])


class UseDivineSpell(SheetEdit):
    verb: ClassVar[str] = "pendragon.use-divine"
    spell: str

    def apply(self, actor: PendragonActor, scene: Scene[Any]) -> Change:
        uses = actor.sheet.divine[self.spell]
        uses = uses.but(spent=uses.spent + 1)
        sheet = actor.sheet.but(divine=actor.sheet.divine | {self.spell: uses})
        return Change(sheet, [actor.veil(f"{self.spell} {bold(uses)}, until spring")])


def castable(sheet: PendragonSheet) -> dict[str, str]:
    """The name to type for each spell. Divine magic that shares a spirit spell's name is typed `divine Heal`."""
    divine = {f"divine {name}" if find(name, sheet.spells) else name: name for name in sheet.divine}
    return {name: name for name in sheet.spells} | divine


def most_points(sheet: PendragonSheet) -> int:
    """A variable spell goes up to POW / 3."""
    return rounded(sheet.statistics.get("POW", 0), 3)


@dataclass(frozen=True, slots=True)
class DivineCasting:
    what: str
    name: str
    caster: PendragonActor

    def roll(self, tray: Tray) -> Outcome:
        lines = ["Divine magic needs no roll. The GM says what it does."]
        return Outcome("Success", Tone.GOOD, lines, [Consequence(self.caster, UseDivineSpell(spell=self.name))])

    def odds(self) -> Report:
        return Report("100.0%", ("Divine magic needs no roll.",), Chart("How it falls", (Bar("Success", 1, True),)))


class CastingResult(NamedTuple):
    roll: Roll
    resistance: Roll | None
    works: bool
    cost: int
    hit: Hit | None


@dataclass(frozen=True, slots=True)
class SpiritCasting:
    what: str
    name: str
    spell: Spell
    points: int
    caster: PendragonActor
    target: PendragonActor
    side: Side
    resistance: Side | None
    wound: int | None
    victim: Victim | None
    countered: bool = False
    """Whether the target's Countermagic stops it."""

    def resolve(self, tray: Tray) -> CastingResult:
        """A POW roll, which has to beat the target's if the spell is resisted. A critical costs 1, and a failure 0."""
        roll = self.side.roll(tray)
        hit = None
        resistance = self.resistance.roll(tray) if self.resistance and roll.succeeded else None
        works = not self.countered and roll.score > (resistance.score if resistance else 0)
        cost = {Result.CRITICAL: 1, Result.FAILURE: 0}.get(roll.result, self.points)
        if works and self.victim and self.spell.wound:
            dice = self.spell.wound.count * (1 if self.spell.points else self.points)
            damage = DamageRoll.of(self.spell.wound)._replace(count_of_dice=dice)
            hit = Strike(self.caster, damage).hit(self.victim, tray)
        return CastingResult(roll, resistance, works, cost, hit)

    def roll(self, tray: Tray) -> Outcome:
        roll, resistance, works, cost, hit = self.resolve(tray)
        if self.resistance and resistance:
            outcome = OpposedRoll(self.side, self.resistance).outcome(roll, resistance)
        else:
            outcome = AbilityRoll(self.side).outcome(roll)
        lines = []
        results = [Consequence(self.caster, SpendMagic(points=cost))] if cost else []
        if self.countered and roll.succeeded:
            outcome = replace(outcome, title="No effect", tone=Tone.BAD)
            lines = ["The spell is cast, and does nothing.", self._countermagic_line()]
        elif not works:
            lines = ["The spell is resisted." if roll.succeeded else "Nothing is cast."]
        elif self.wound is not None:
            results.append(
                Consequence(self.target, Treat(number=self.wound, treatment="enchanted", points=self.points))
            )
        elif hit:
            lines = hit_lines(hit)
            results = results + hit.blow.consequences
        elif self.spell.lasts:
            timing = Timing.HARM if self.spell.resisted else Timing.NOW
            results.append(Consequence(self.target, AddLastingSpell(spell=self.name, points=self.points), timing))
        else:
            lines = ["The spell works. The GM says what it does."]
        return replace(outcome, lines=[*outcome.lines, *lines], consequences=results)

    def _countermagic_line(self) -> str:
        points = self.target.sheet.points_of(COUNTERMAGIC)
        return self.target.veil(f"{self.target.name}'s {COUNTERMAGIC} {points} stops it.")

    def odds(self) -> Report:
        if self.countered:
            return Report("0.0%", (self._countermagic_line(),), Chart("How it falls", (Bar("No effect", 1, False),)))
        return resisted_odds(self.side, self.resistance) if self.resistance else self.side.odds()


class Cast(RollCommand):
    verb: ClassVar[str] = "pendragon.cast"
    spell: str
    points: int | None = None
    wound: int | None = None
    modifier: int | None = None

    def plan(self, actor: PendragonActor, other: PendragonActor, scene: Scene[PendragonSetting]) -> Rollable:
        sheet = actor.sheet
        setting = scene.setting
        if not sheet.spells and not sheet.divine:
            example = code("/character set entries:spell Heal")
            raise Refusal(
                f"{actor.name} knows no spell, so cannot cast {self.spell}.",
                typed=f"Add one like {example}.",
                tapped="Add one with “Edit” on the sheet.",
            )
        refuse_if_befuddled(actor, scene)
        spells = castable(sheet)
        name = actor.pick(self.spell, spells, "spell")
        on_target = "" if other.id == actor.id else f" on {other.name}"
        if name not in sheet.spells:
            self._require_divine_use(spells[name], actor)
            return DivineCasting(f"casts {spells[name]}{on_target}", spells[name], actor)
        spell = setting.spells[name]
        require_values(actor, "POW")
        points = self._points(name, spell, actor)
        if spell.resisted or spell.wound:
            if other.id == actor.id:
                raise Refusal(
                    f"{name} is cast at someone else.",
                    typed=f"Name them in {code('target:')}.",
                    tapped="Choose them as the target.",
                )
            refuse_if_fallen(actor, scene)
        if resists := spell.resisted and not other.sheet.helpless:
            require_values(other, "POW")
        countered = spell.resisted and points <= other.sheet.points_of(COUNTERMAGIC)
        heals = "healing" in spell.gives
        if self.wound is not None and not heals:
            raise Refusal(f"{name} heals no wound. Leave {code('wound:')} out.")
        return SpiritCasting(
            f"casts {name}{on_target}" if spell.points else f"casts {name} {points}{on_target}",
            name,
            spell,
            points,
            actor,
            other,
            Side.of(actor, "POW", setting, self.modifier or 0),
            resistance=Side.of(other, "POW", setting) if resists and not countered else None,
            wound=treatable(other, self.wound, "enchanted").number if heals else None,
            victim=Victim.of(other, setting, armoured=False, topples=False) if spell.wound else None,
            countered=countered,
        )

    def _points(self, name: str, spell: Spell, actor: PendragonActor) -> int:
        points = self.points or spell.points or 1
        most = most_points(actor.sheet)
        if spell.points and points != spell.points:
            raise Refusal(
                f"{name} always takes {count(spell.points, 'point')}.",
                typed=f"Leave {code('points:')} out.",
                tapped="Leave the points as the form has them.",
            )
        if not spell.points and points > most:
            limit = actor.veil(f", which for {actor.name} is {count(most, 'point')}")
            raise Refusal(
                f"A variable spell goes up to POW / 3{limit}.",
                typed=f"Give fewer {code('points:')}.",
                tapped="Choose fewer points.",
            )
        if points > actor.sheet.magic_left:
            left = actor.veil(f", and {actor.name} has {actor.sheet.magic_left}")
            raise Refusal(f"That takes {count(points, 'Magic point')}{left}. {code('/pendragon rest')} restores them.")
        if spell.wound and not spell.points:
            within_dice_limit(spell.wound.count * points)
        return points

    def _require_divine_use(self, name: str, actor: PendragonActor) -> None:
        if (self.points, self.wound, self.modifier) != (None, None, None):
            raise Refusal(f"{name} is divine magic, which takes no points, wound or modifier. Leave those out.")
        if actor.sheet.divine[name].spent >= actor.sheet.divine[name].most:
            raise Refusal(f"{actor.name} has no use of {name} left. They return in spring.")

"""An Onyx Sky sheet to and from entries, and how it reads."""

from collections.abc import Sequence
from typing import Any

from bot.engines import advances, entries, forged
from bot.engines.entries import Entry, Vocabulary
from bot.engines.forged import ATTRIBUTES, ForgedSetting, attribute_in
from bot.engines.layout import ALL, Item, Section
from bot.engines.names import find, fold, with_name
from bot.engines.onyx.sheet import MAX_DAMAGE, RULES, STEPS, Hero, OnyxSheet, Skill, Weapon, step_die
from bot.engines.removals import Removals

BODY = "Body"
_KINDS = {"skill", "specialization", "weapon", "armour", "defence", "technique", "ready"}


def vocabulary(setting: ForgedSetting) -> Vocabulary:
    names = {fold(name) for name in (*ATTRIBUTES, *setting.skills, BODY, forged.HEALTH, advances.ADVANCES)}
    return Vocabulary(_KINDS, {"trained", "untrained", "ready"}, names=names)


class Writer:
    """Gathers entries as field values, so that the sheet is validated once."""

    def __init__(self, sheet: OnyxSheet, setting: ForgedSetting) -> None:
        self.values: dict[str, Any] = dict(sheet.__dict__)
        self.setting = setting

    def sheet(self, given: Sequence[Entry]) -> OnyxSheet:
        own = [entry for entry in given if not forged.is_common(entry)]
        # What names another entry comes after it.
        for entry in sorted(own, key=lambda entry: entry.kind in ("specialization", "ready")):
            getattr(self, f"_{entry.kind or 'plain'}")(entry)
        return forged.common_entries(OnyxSheet.checked(self.values), filter(forged.is_common, given))

    def _put(self, field: str, name: str, value: object) -> None:
        self.values[field] = with_name(self.values[field], name, value)

    def _earlier(self, field: str, entry: Entry) -> Any:
        return self.values[field].get(find(entry.name, self.values[field]))

    def _plain(self, entry: Entry) -> None:
        if entry.key == "armour" or self._earlier("armour", entry):
            self._armour(entry)
        elif "ready" in entry.flags:
            self._ready(entry)
        elif self._earlier("weapons", entry) and not find(entry.name, [*self.values["skills"], *self.setting.skills]):
            self._weapon(entry)
        else:
            self._skill(entry)

    def _skill(self, entry: Entry) -> None:
        name = forged.skill_name(
            entry, self.values["skills"], self.setting, [BODY], f"skill {entry.name} (Intelligence)"
        )
        if name == BODY:
            self.values["body"] = step_die(_die(entry))
        elif name in ATTRIBUTES:
            self._put("attributes", name, step_die(_die(entry)))
        else:
            entry.allow("trained", "untrained", value=False, links=True)
            attribute = attribute_in(entry) or self.values["skills"].get(name, Skill()).attribute
            self._put(
                "skills", name, Skill.checked({"attribute": attribute, "trained": "untrained" not in entry.flags})
            )

    def _specialization(self, entry: Entry) -> None:
        entry.allow("trained", value=False, links=True)
        if len(entry.links) != 1:
            raise entry.refusal("name its skill in brackets", f"specialization {entry.name} (Survival)")
        skills = forged.skill_names(self.values["skills"], self.setting)
        self._put("specializations", entry.name, entry.pick(entry.links[0], skills, "skill"))

    def _weapon(self, entry: Entry) -> None:
        """What the entry leaves out stays as it was."""
        entry.allow("trained", "untrained", links=True)
        earlier: Weapon | None = self._earlier("weapons", entry)
        example = f"weapon {entry.name} 3 (Strength) trained"
        weapon = {
            "damage": earlier.damage if earlier and not entry.value else entry.number(1, MAX_DAMAGE, example),
            "attribute": attribute_in(entry) or (earlier.attribute if earlier else RULES["unarmed"]["attribute"]),
            "trained": "trained" in entry.flags or bool(earlier and earlier.trained and not entry.flags),
        }
        self._put("weapons", entry.name, Weapon.checked(weapon))

    def _armour(self, entry: Entry) -> None:
        if (sides := _die(entry)) > STEPS[-1]:
            raise entry.refusal(f"armour's die is at most a d{STEPS[-1]}", "armour Leathers d8")
        self._put("armour", entry.name.capitalize() if entry.key == "armour" else entry.name, sides)

    def _defence(self, entry: Entry) -> None:
        entry.allow("trained", value=False, links=True)
        if (attribute := attribute_in(entry) or self.setting.attribute_of(entry.name)) is None:
            raise entry.refusal("name its attribute in brackets", f"defence {entry.name} (Agility)")
        self._put("defences", entry.name, attribute)

    def _technique(self, entry: Entry) -> None:
        entry.allow("trained", "ready", value=False)
        name = find(entry.name, self.values["techniques"]) or entry.name
        self.values["techniques"] = tuple(dict.fromkeys((*self.values["techniques"], name)))
        self.values["ready"] = (
            *(each for each in self.values["ready"] if each != name),
            *[name] * ("ready" in entry.flags),
        )

    def _ready(self, entry: Entry) -> None:
        entry.allow("ready", value=False)
        name = entry.pick(entry.name, self.values["techniques"], "technique on the sheet")
        self.values["ready"] = tuple(dict.fromkeys((*self.values["ready"], name)))


def _die(entry: Entry) -> int:
    entry.allow()
    example = f"{entry.kind} {entry.name} d8".strip()
    number, sides, bonus = entry.dice(example)
    if number != 1 or bonus or not sides:
        raise entry.refusal("this takes a single die", example)
    return sides


def as_entries(sheet: OnyxSheet) -> list[str]:
    write = entries.write
    skills = sorted(sheet.skills.items())
    return [
        *(write("", name, f"d{sides}") for name, sides in sheet.attributes.items()),
        *[write("", BODY, f"d{sheet.body}")] * bool(sheet.body),
        *(write("skill", name, "", filter(None, [s.attribute]), "untrained" * (not s.trained)) for name, s in skills),
        *(write("specialization", name, "", [skill]) for name, skill in sheet.specializations.items()),
        *(write("weapon", name, w.damage, [w.attribute], "trained" * w.trained) for name, w in sheet.weapons.items()),
        *(write("armour", name, f"d{sides}") for name, sides in sheet.armour.items()),
        *(write("defence", name, "", [attribute]) for name, attribute in sheet.defences.items()),
        *(write("technique", name, "", (), "ready" * (name in sheet.ready)) for name in sheet.techniques),
        *forged.common_lines(sheet),
    ]


def removals(sheet: OnyxSheet) -> Removals[OnyxSheet]:
    ways = Removals(sheet)
    ways.reset([(BODY, "body"), (forged.HEALTH, "health")])
    ways.each_of("", "attributes")
    ways.each_of("skill", "skills")
    ways.each_of("specialization", "specializations")
    ways.each_of("weapon", "weapons")
    ways.each_of("armour", "armour")
    ways.each_of("defence", "defences")
    ways.each_of("technique", "techniques", "ready")
    ways.each_of("ready", "ready", always_with_kind=True)
    for name in sheet.ready:
        ways[f"{name} ready"] = ways[f"ready {name}"]
    return ways


def sections(actor: Hero, setting: ForgedSetting) -> list[Section]:
    sheet = actor.sheet

    def rolled(name: str, skill: str, dice: int, note: str) -> Item:
        attribute = sheet.attribute_of(skill, setting)
        reasons = [attribute, *[f"one for {skill}"] * (dice > 1), *["one for the specialization"] * (dice > 2)]
        return Item(name, f"{dice}d{sheet.die(attribute)}".removeprefix("1"), note, f"A die for {', '.join(reasons)}.")

    skills = [
        rolled(
            name,
            name,
            1 + sheet.trained(name),
            f"({sheet.attribute_of(name, setting)}{', untrained' * (not sheet.trained(name))})",
        )
        for name in sorted(sheet.skills, key=fold)
    ]
    skills += [rolled(name, skill, 3, f"({skill})") for name, skill in sheet.specializations.items()]
    weapons = [
        Item(name, str(each.damage), f"damage ({each.attribute}, {'trained' if each.trained else 'untrained'})")
        for name, each in sheet.weapons.items()
    ]
    defence = [
        Item(BODY, f"d{sheet.body_die}", detail="Stamina's die, unless the sheet names another."),
        *(Item(name, f"d{sides}") for name, sides in sheet.armour.items()),
        *(Item(name, f"d{sheet.die(attribute)}", f"({attribute})") for name, attribute in sheet.defences.items()),
    ]
    return [
        Section("Attributes", [Item(name, f"d{sheet.die(name)}") for name in ATTRIBUTES], 2),
        Section("Condition", forged.health_items(sheet), ALL),
        Section("Skills", skills),
        Section("Weapons", weapons),
        Section("Defence", defence, ALL),
        Section("Techniques", [Item(name, note="(ready)" * (name in sheet.ready)) for name in sheet.techniques], ALL),
        advances.section(actor),
    ]

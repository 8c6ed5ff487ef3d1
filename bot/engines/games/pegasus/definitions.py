"""Reading and writing the definitions of a Pegasus campaign."""

from collections.abc import Sequence
from functools import partial

from bot.engines.core.definition_kinds import DefinitionKind
from bot.engines.core.system import DefinitionRules
from bot.engines.games.pegasus import definition_forms, notation
from bot.engines.games.pegasus.notation import COMPLEXITY_FLAGS, category_of, complexity_words, linked
from bot.engines.games.pegasus.setting import CATEGORIES, KARMA, MAX_RACES, PegasusSetting, Skill
from bot.engines.sheets import entries, reading
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.layout import ALL, Item, Section
from bot.engines.sheets.names import fold, without_name
from bot.refusal import Refusal

_VOCABULARY = Vocabulary(
    {"attribute", "characteristic", "skill", "race"},
    {*CATEGORIES, *COMPLEXITY_FLAGS},
    headings={"races": "race"},
    rewrite=partial(notation.with_complexity_flags, names=()),
)
_EXAMPLE = "attribute Wits; characteristic Nerve (Wits, Willpower); skill Sailing (Agility, Wits) uncommon"


def _required_links(entry: Entry, attributes: list[str]) -> tuple[str, ...]:
    if not entry.links:
        example = entries.write(entry.kind, entry.name, "", attributes[:2])
        raise entry.refusal("name its attributes in brackets", example)
    return linked(entry, attributes)


def _skill(entry: Entry, earlier: Skill | None, attributes: list[str]) -> Skill:
    """What the entry leaves out stays as it was."""
    if earlier is None:
        earlier = Skill(attributes=_required_links(entry, attributes))
    links = linked(entry, attributes) or earlier.attributes
    complexity = notation.complexity_of(entry, earlier.complexity)
    return Skill(attributes=links, category=category_of(entry) or earlier.category, complexity=complexity)


class PegasusDefinitions(DefinitionRules[PegasusSetting]):
    by_group = True

    def kinds(self, setting: PegasusSetting) -> Sequence[DefinitionKind]:
        return definition_forms.kinds(setting)

    def define(self, setting: PegasusSetting, text: str, replace: bool) -> PegasusSetting:
        attributes = [] if replace else list(setting.attributes)
        characteristics = {} if replace else dict(setting.characteristics)
        skills = {} if replace else dict(setting.skills)
        races = {} if replace else dict(setting.races)
        named_races: set[str] = set()
        # A name keeps its spelling, since sheets hold it.
        spellings = {fold(name): name for name in (*setting.attributes, *setting.links(), *setting.races)}
        # Attributes come first, since the rest name them.
        for entry in sorted(
            reading.definitions(text, _VOCABULARY, _EXAMPLE), key=lambda entry: entry.kind != "attribute"
        ):
            name = spellings.setdefault(entry.key, entry.name)
            if entry.kind == "attribute":
                entry.allow(value=False)
                if name not in attributes:
                    attributes.append(name)
            elif entry.kind == "characteristic":
                entry.allow(value=False, links=True)
                characteristics[name] = _required_links(entry, attributes)
            elif entry.kind == "race":
                entry.allow(value=False, links=True)
                if name in named_races:
                    raise entry.refusal(f"{name} is there twice. Give all of a race's bonuses in one entry")
                named_races.add(name)
                races[name] = notation.bonuses_of(entry, attributes) if entry.links else races.get(name, {})
            else:
                entry.allow(*CATEGORIES, *COMPLEXITY_FLAGS, value=False, links=True)
                skills[name] = _skill(entry, skills.get(name), attributes)
        if len(races) > MAX_RACES:
            raise Refusal(f"A campaign has at most {MAX_RACES} races. Remove one first.")
        return setting.but(attributes=attributes, characteristics=characteristics, skills=skills, races=races)

    def undefine(self, setting: PegasusSetting, name: str) -> PegasusSetting:
        return setting.but(
            attributes=[each for each in setting.attributes if each != name],
            characteristics=without_name(setting.characteristics, name),
            skills=without_name(setting.skills, name),
            races=without_name(setting.races, name),
        )

    def defined(self, setting: PegasusSetting) -> dict[str, str]:
        write = entries.write
        return (
            {name: write("attribute", name) for name in setting.attributes}
            | {name: write("characteristic", name, "", links) for name, links in setting.characteristics.items()}
            | {
                name: write("skill", name, "", each.attributes, each.category, complexity_words(each.complexity))
                for name, each in setting.skills.items()
            }
            | {name: notation.race_entry(name, bonuses) for name, bonuses in setting.races.items()}
        )

    def setting_sections(self, setting: PegasusSetting) -> list[Section]:
        characteristics = [Item(name, note=f"({', '.join(links)})") for name, links in setting.characteristics.items()]
        skills = {category: list[Item]() for category in CATEGORIES}
        for name, skill in setting.skills.items():
            note = f"({', '.join(skill.attributes)}) {complexity_words(skill.complexity)}"
            skills[skill.category].append(Item(name, note=note.strip()))
        races = [Item(name, note=f"({notation.bonus_words(bonuses)})") for name, bonuses in setting.races.items()]
        return [
            Section("Attributes", [Item(name) for name in setting.attributes], ALL),
            Section("Characteristics", [*characteristics, Item(KARMA)]),
            *(Section(f"{category.capitalize()} skills", items) for category, items in skills.items() if items),
            Section("Races", races),
        ]

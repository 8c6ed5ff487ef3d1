"""The numbers and rolls that a Freeform campaign defines once, for every sheet."""

from bot.engines.core.system import DefinitionRules
from bot.engines.editing.advances import ADVANCES
from bot.engines.games.freeform import notation, posted_numbers
from bot.engines.games.freeform.formulas import Expander, terms
from bot.engines.games.freeform.kinds import KINDS, is_number
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.sheets import reading
from bot.engines.sheets.documents import MAX_AMOUNT
from bot.engines.sheets.headings import under_heading
from bot.engines.sheets.layout import ALL, Item, Section
from bot.engines.sheets.names import clean_name, fold, refuse_duplicate_names, without_name
from bot.refusal import Refusal
from bot.text.markup import code

_EXAMPLE = "Cool 0, Hold steady = Cool"


class FreeformDefinitions(DefinitionRules[FreeformSetting]):
    def define(self, setting: FreeformSetting, text: str, replace: bool) -> FreeformSetting:
        kept = setting.but(numbers={}, rolls={}) if replace else setting
        values = _values(kept)
        spellings = {fold(name): name for name in _values(setting)}
        vocabulary = KINDS.vocabulary(setting).with_words(notation.VOCABULARY)
        given = [under_heading(entry, vocabulary) for entry in reading.parse(text, vocabulary)]
        if not (given or replace):
            raise Refusal(f"There are no definitions in that. Write them like {code(_EXAMPLE)}.")
        for entry in posted_numbers.interpret(given, values):
            if entry.kind or not entry.value:
                raise entry.refusal("a definition is a name with a number or a roll", _EXAMPLE)
            name = spellings.setdefault(entry.key, clean_name(entry.name))
            if is_number(entry.value):
                values[name] = entry.number(-MAX_AMOUNT, MAX_AMOUNT)
            else:
                values[name] = notation.formula_in(entry.value)
        return _with_values(setting, values)

    def undefine(self, setting: FreeformSetting, name: str) -> FreeformSetting:
        return _with_values(setting, without_name(_values(setting), name))

    def defined(self, setting: FreeformSetting) -> dict[str, str]:
        return {name: notation.written(name, value) for name, value in _values(setting).items()}

    def setting_sections(self, setting: FreeformSetting) -> list[Section]:
        return [
            Section("Numbers on every sheet", [Item(name, str(value)) for name, value in setting.numbers.items()], ALL),
            Section("Rolls on every sheet", [Item(name, f"= {formula}") for name, formula in setting.rolls.items()]),
        ]


def _values(setting: FreeformSetting) -> dict[str, int | str]:
    return {**setting.numbers, **setting.rolls}


def _with_values(setting: FreeformSetting, values: dict[str, int | str]) -> FreeformSetting:
    """A roll may use a name that only sheets have. It is tried here with 1 for each such name."""
    refuse_duplicate_names([ADVANCES], values)
    numbers = {name: value for name, value in values.items() if isinstance(value, int)}
    rolls = {name: value for name, value in values.items() if isinstance(value, str)}
    changed = setting.but(numbers=numbers, rolls=rolls)
    known = set(map(fold, values))
    used = {term.name for formula in rolls.values() for term in terms(formula, known)}
    expander = Expander(numbers | {name: 1 for name in used if fold(name) not in known}, rolls)
    for name, value in values.items():
        notation.refuse_unusable_name(name)
        notation.refuse_several(name, str(value))
    for name in rolls:
        expander.roll(name)
    return changed

"""A rolled Essence character."""

from bot.engines.core.scene import Tray
from bot.engines.core.starts import STARTS, Allowance, Ask, Choose, Offer, StartRules, Step, one_of, some_of
from bot.engines.games.essence.sheet import ATTRIBUTES, DICE, LEAST_ASPECTS, Die, EssenceSetting, EssenceSheet

START = STARTS["essence"]


class EssenceStart(StartRules[EssenceSheet, EssenceSetting]):
    def roll(self, setting: EssenceSetting, tray: Tray) -> EssenceSheet:
        best_first = some_of(tray, ATTRIBUTES, len(ATTRIBUTES))
        return EssenceSheet(
            attributes={name: Die(sides=sides) for name, sides in zip(best_first, DICE, strict=True)},
            strengths=tuple(one_of(tray, START["strengths"][name]) for name in best_first[:LEAST_ASPECTS]),
            flaws=tuple(one_of(tray, START["flaws"][name]) for name in best_first[-LEAST_ASPECTS:]),
            motivation=one_of(tray, START["motivations"]),
        )

    def allowances(self, sheet: EssenceSheet, setting: EssenceSetting) -> list[Allowance]:
        # A third strength or flaw is as usual as two.
        return [
            Allowance("dice", len(sheet.attributes), len(DICE)),
            Allowance("strengths", min(len(sheet.strengths), LEAST_ASPECTS), LEAST_ASPECTS),
            Allowance("flaws", min(len(sheet.flaws), LEAST_ASPECTS), LEAST_ASPECTS),
            Allowance("motivation", bool(sheet.motivation), 1),
        ]

    def stages(self, sheet: EssenceSheet, setting: EssenceSetting) -> list[list[Step]]:
        motivations = {text: ("Motivation", text) for text in START["motivations"]}
        return [
            [
                Ask("Attributes", "attribute"),
                Choose("Strengths", "strength", LEAST_ASPECTS),
                Offer("Motivation", "motivation", motivations),
                Choose("Flaws", "flaw", LEAST_ASPECTS),
            ]
        ]

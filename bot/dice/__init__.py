"""Dice notation, rolls and exact odds. Nothing here depends on a game."""

from bot.dice.exact.totals import odds
from bot.dice.expression import Expression, Result
from bot.dice.limits import (
    MAX_CHARACTERS,
    MAX_DEPTH,
    MAX_DICE,
    MAX_DIGITS,
    MAX_DRAWN,
    MAX_NUMBER,
    MAX_REPEATS,
    MAX_SIDES,
)
from bot.dice.parser import parse, roll
from bot.dice.source import Dice, system_dice
from bot.dice.spelling import cannot_be_name, holds_dice, looks_like_dice, split_inline, split_rolls
from bot.dice.summary import odds_report

__all__ = [
    "MAX_CHARACTERS",
    "MAX_DEPTH",
    "MAX_DICE",
    "MAX_DIGITS",
    "MAX_DRAWN",
    "MAX_NUMBER",
    "MAX_REPEATS",
    "MAX_SIDES",
    "Dice",
    "Expression",
    "Result",
    "cannot_be_name",
    "holds_dice",
    "looks_like_dice",
    "odds",
    "odds_report",
    "parse",
    "roll",
    "split_inline",
    "split_rolls",
    "system_dice",
]

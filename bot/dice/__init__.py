"""Dice notation, rolls and exact odds. It knows no game."""

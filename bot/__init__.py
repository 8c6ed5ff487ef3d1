"""Hearthroll: a Discord bot for tabletop games."""

"""The games: every package beside this file, by its `SYSTEM`."""

import pkgutil
from importlib import import_module
from typing import Any

import bot.engines
from bot.engines.system import GameSystem

_PACKAGES = [module.name for module in pkgutil.iter_modules(bot.engines.__path__) if module.ispkg]

SYSTEMS: dict[str, GameSystem[Any, Any]] = {
    system.key: system for system in (import_module(f"bot.engines.{name}").SYSTEM for name in _PACKAGES)
}

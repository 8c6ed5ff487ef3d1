"""Keeps the facts that several sheets share, such as a child's year of birth, the same on all of them.

Every commit passes through here, so no command, import or undo can leave two sheets at odds.
"""

from bot.engines.editing.edits import changed_lines
from bot.engines.sheets.documents import Sheet
from bot.services.core.context import CampaignContext
from bot.services.models.documents import Character
from bot.services.runtime.cache import CampaignState


def following(context: CampaignContext, before: CampaignState, keys: list[str]) -> list[tuple[Character, list[str]]]:
    """The characters who follow a change to these, each with the lines that say how. NPCs follow only NPCs."""
    rules = context.system.sheets
    characters = context.state.characters

    def earlier(key: str) -> Sheet | None:
        return before.characters[key].sheet if key in before.characters else None

    changed = [characters[key] for key in keys if key in characters]
    groups = {each.npc for each in changed if rules.concerns_relatives(earlier(each.id), each.sheet)}
    found = []
    for npc in sorted(groups):
        then, now = (
            [each.actor for each in state.characters.values() if each.npc == npc] for state in (before, context.state)
        )
        for key, sheet in rules.follow_relatives(then, now, before.campaign.setting, context.setting).items():
            character = characters[key]
            lines = changed_lines(character.actor, sheet, context.scene()) if context.rights.reads(character) else []
            found.append((character.but(sheet=sheet), lines))
    return found

"""Changing one sheet: at once where the caller may, and otherwise as a request to the GM."""

from bot.engines.outcomes import Approval, Intent
from bot.services import prompts
from bot.services.caller import Caller
from bot.services.play import Play, changing
from bot.services.records import Kind, PromptKind
from bot.services.replies import Card, Reply
from bot.services.state import Character


async def perform(caller: Caller, name: str | None, intent: Intent) -> Reply:
    async with changing(caller, intent.game) as play:
        if intent.gm_only:
            play.require_gm("do that")
        return carry_out(play, play.acting(name), intent)


def carry_out(play: Play, character: Character, intent: Intent) -> Reply:
    """For a character whom the caller is known to act for."""
    change = intent.apply(play.readable(character).actor, play.scene())
    text = "\n".join(change.lines)
    if must_ask(play, character, change.approval):
        waiting = prompts.hold(play, PromptKind.REQUEST, character, intent, text)
        why = "the sheet is in play" if change.approval is Approval.IN_PLAY else "it has to be earned"
        card = Card(f"Request for {character.name}", text, f"{play.caller.name} asks")
        card.footer = f"Nothing has changed yet. A GM decides, since {why}."
        reply = play.tell(card, *waiting.buttons, kind=Kind.NOTE, about=[character])
        reply.mention = waiting.mention
        return reply
    play.apply(character, change)
    card = Card(character.name, text, f"Changed by {play.caller.name}")
    return play.tell(
        card,
        secret=character.npc,
    )


def must_ask(play: Play, character: Character, approval: Approval) -> bool:
    if play.gm or play.setting.trust:
        return False
    return approval is Approval.ALWAYS or (approval is Approval.IN_PLAY and play.in_play(character))

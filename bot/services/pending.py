"""`/pending`: what waits for the caller."""

from bot.markup import bold, code, moment
from bot.services import calls, prompts
from bot.services.actions import action, token
from bot.services.caller import Caller
from bot.services.records import Prompt, PromptKind
from bot.services.replies import Button, Card, Reply, Style
from bot.services.view import View, look

_PAGE = 4
"""Each has a row of buttons, and the fifth row turns the page."""
_LATEST_CALLS = 10


@action("pending")
async def show(caller: Caller, start: str = "") -> Reply:
    view = await look(caller)
    asked = await prompts.undecided(view)
    called = await prompts.latest(view, PromptKind.CALL, limit=_LATEST_CALLS) if view.own_characters() else []
    waiting = [prompt for prompt in reversed(asked + called) if _waits_for_caller(view, prompt)]
    first = int(start or 0) if int(start or 0) < len(waiting) else 0
    card, buttons = Card("Waiting for you", heading=view.campaign.name), list[Button]()
    for number, prompt in enumerate(waiting[first : first + _PAGE], first + 1):
        suffix = str(number) if len(waiting) > 1 else ""
        title, text, own_buttons = _item(view, prompt, suffix)
        card.add(f"{number}. {title}", [text])
        buttons += own_buttons
    if not waiting:
        card.body = "Nothing." + f" Hidden rolls are under {code('/secrets')}." * view.gm
    if len(waiting) > _PAGE:
        card.footer = f"{len(waiting)} in all"
        buttons.append(Button("More", token("pending", first + _PAGE), new_row=True))
    return Reply(card, buttons, private=True, replaces=bool(start))


def _waits_for_caller(view: View, prompt: Prompt) -> bool:
    if prompt.kind is PromptKind.CALL:
        return bool(calls.awaiting_caller(view, calls.Call.model_validate(prompt.data)))
    character = view.characters[prompt.character or ""]
    return view.knows(character) and prompts.may_decline(view, prompt, character)


def _item(view: View, prompt: Prompt, suffix: str) -> tuple[str, str, list[Button]]:
    asked = f"From {view.who(prompt.by)}, {moment(prompt.at)}"
    if prompt.kind is PromptKind.CALL:
        roll = Button(f"Roll {suffix}".strip(), token("answer", prompt.key), Style.MAIN, new_row=True)
        return "A called roll", f"{bold(calls.title(calls.Call.model_validate(prompt.data)))}\n{asked}", [roll]
    character = view.characters[prompt.character or ""]
    accept, decline = prompts.buttons(prompt, suffix)
    own = [accept, decline] if prompts.may_accept(view, prompt, character) else [decline._replace(new_row=True)]
    title = f"{'Harm to' if prompt.kind is PromptKind.HARM else 'Request for'} {character.name}"
    return title, f"{prompt.text}\n{asked}", own

"""A menu keeps its selection until its message is edited, so every pick has to end in an edit."""

import pytest

from bot.engines.sheets.layout import Question
from bot.refusal import Refusal
from bot.services.models.replies import Card, Form, Reply
from bot.services.router import ROUTER
from tests.standin.payloads import components
from tests.standin.server import FORM, Interaction

OUTCOMES = {
    "reply": Reply(Card("Picked")),
    "refusal": Refusal("Picked wrongly."),
    "fault": RuntimeError(),
    "form": Form("Picked", "form", [Question("Why?")]),
}


@pytest.fixture
async def pick(gm, channel, monkeypatch):
    """Makes a pick from a sheet's menu end in the given way."""
    await gm("sheet")
    [sheet] = channel.messages.values()

    def prepare(outcome):
        async def dispatch(*_):
            if isinstance(outcome, Exception):
                raise outcome
            return outcome

        monkeypatch.setattr(ROUTER, "dispatch", dispatch)
        return Interaction.press(gm.table, sheet, "Brawn")

    return prepare


@pytest.mark.parametrize("slowly", [False, True])
@pytest.mark.parametrize("outcome", OUTCOMES)
async def test_a_menu_is_reset_however_the_pick_ends(gm, channel, pick, slow, outcome, slowly):
    picked = pick(OUTCOMES[outcome])
    sheet = picked.payload["message"]
    before = [each["custom_id"] for each in components(sheet)]
    if slowly:
        slow(ROUTER, "dispatch")
    await gm.send(picked)
    assert channel.edits == [sheet["id"]] and [each["custom_id"] for each in components(sheet)] == before
    if outcome == "form" and not slowly:
        assert picked.response["type"] == FORM
    else:
        assert picked.answers[-1].text and picked.answers[-1].private == (outcome != "reply")


async def test_after_a_form_the_bots_token_resets_the_menu_if_the_picks_cannot(gm, channel, pick):
    picked = pick(OUTCOMES["form"])
    picked.later_failures = [404]
    await gm.send(picked)
    assert channel.edits == [picked.payload["message"]["id"]]


async def test_sending_a_form_resets_the_menu_that_opened_it(gm, channel, pick):
    sent = pick(OUTCOMES["reply"])
    sent.payload |= {"type": 5, "data": {"custom_id": "form", "components": []}}
    await gm.send(sent)
    assert channel.edits == [sent.payload["message"]["id"]] and channel.titled("Picked")

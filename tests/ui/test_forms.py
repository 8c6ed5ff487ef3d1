"""What the bot sends to Discord for a form: its inputs, an upload, cancelling it, and reopening it."""

import pytest
from discord import ComponentType

from bot.engines.core.menus import Pick
from bot.pictures.portraits import MAX_UPLOAD
from bot.services.models.replies import Form
from bot.ui.rendering import forms
from tests.standin.payloads import EPHEMERAL, components
from tests.standin.server import FORM, Interaction
from tests.support.uploads import picture


@pytest.fixture
async def editor(gm, channel):
    """The private message of Wren's editor."""
    await gm("sheet")
    [sheet] = channel.messages.values()
    await gm.press(sheet, "Edit")
    message = newest(channel)
    assert message["flags"] & EPHEMERAL
    return message


def newest(channel):
    return list(channel.messages.values())[-1]


def boxes(opener):
    assert opener.response["type"] == FORM
    return [row["component"] for row in opener.response["data"]["components"]]


async def pick(gm, message, label):
    options = (option for each in components(message) for option in each.get("options", ()))
    return await gm.press(message, next(option["value"] for option in options if option["label"] == label))


@pytest.mark.parametrize(
    ("choices", "most", "control"),
    [
        (1, 1, ComponentType.checkbox_group),
        (2, 1, ComponentType.radio_group),
        (10, 1, ComponentType.radio_group),
        (10, 3, ComponentType.checkbox_group),
        (11, 1, ComponentType.select),
        (11, 3, ComponentType.select),
    ],
)
async def test_a_short_list_is_radio_buttons_or_checkboxes(choices, most, control):
    question = Pick.of("Which", map(str, range(choices)))._replace(most=most)
    [row] = forms.modal(Form("Choose", "form", [question])).to_components()
    assert row["component"]["type"] == control.value
    assert [each["value"] for each in row["component"]["options"] if each.get("default")] == ["0"]


async def test_an_uploaded_file_is_fetched_and_comes_back_as_a_thumbnail(gm, channel, editor):
    opener = await gm.press(editor, "Portrait")
    [box] = boxes(opener)
    assert (box["type"], box["required"], box["max_values"]) == (ComponentType.file_upload.value, True, 1)
    file = gm.discord.attach("wren.png", picture())
    sent = await gm.send(Interaction.submit(opener, file))
    assert gm.discord.downloads == [file["id"]]
    assert "Portrait set by" in sent.answers[-1].text and not sent.answers[-1].private
    for message in (editor, newest(channel)):
        assert message["embeds"][0]["thumbnail"]["url"] == "attachment://thumbnail.webp"


async def test_too_long_a_file_is_refused_without_being_fetched(gm, editor):
    file = gm.discord.attach("wren.png", b"", size=MAX_UPLOAD + 1024)
    sent = await gm.send(Interaction.submit(await gm.press(editor, "Portrait"), file))
    assert "the limit here is 20,480 KiB" in sent.answers[-1].text and sent.answers[-1].private
    assert gm.discord.downloads == []


async def test_a_private_menu_is_reset_as_its_form_opens_since_nothing_tells_of_a_cancel(gm, channel, editor):
    before = [each["custom_id"] for each in components(editor)]
    paths = []
    gm.discord.on_step = paths.append
    opener = await pick(gm, editor, "Description")
    assert boxes(opener)
    # Only the interaction's own token can edit a private message.
    assert paths[-1].endswith(f"{opener.token}/messages/@original")
    assert channel.edits == [editor["id"]]
    assert [each["custom_id"] for each in components(editor)] == before
    assert not any(option.get("default") for each in components(editor) for option in each.get("options", ()))


async def test_a_reopened_form_has_new_ids_and_the_present_values(gm, editor):
    first = await pick(gm, editor, "Description")
    await gm.send(Interaction.submit(first, "Tall"))
    second = await pick(gm, editor, "Description")
    assert boxes(second)[0]["value"] == "Tall"
    assert boxes(second)[0]["custom_id"] != boxes(first)[0]["custom_id"]
    assert second.response["data"]["custom_id"] != first.response["data"]["custom_id"]


async def test_try_again_reopens_a_form_with_its_refused_choices(gm, channel, editor):
    dice = ["d6", "d6", "d8", "d20", "d6"]
    opener = await pick(gm, editor, "Attributes: each die once")
    refused = await gm.send(Interaction.submit(opener, *dice))
    assert "cannot share the d6" in refused.answers[-1].text
    again = await gm.press(newest(channel), "Try again")
    assert [each["value"] for box in boxes(again) for each in box["options"] if each.get("default")] == dice

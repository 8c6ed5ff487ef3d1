"""What the bot sends for a phone's notification and for a link, against the stand-in."""

import re

from tests.standin.payloads import text_of


async def test_a_ping_says_why_in_its_content_and_allows_only_those_it_names(gm, channel):
    await gm("turn start", names="Wren")
    await gm("turn next")
    (ping,) = [each for each in channel.messages.values() if "<@" in (each.get("content") or "")]
    assert re.fullmatch(r"<@\d+> Round 1: Wren\.", ping["content"])


async def test_a_mention_in_prose_is_sent_with_no_mention_allowed(gm):
    said = await gm("say", text="<@123456789012345678> and <@&123456789012345678>")
    sent = said.response["data"]
    assert sent["embeds"][0]["description"] == "<@123456789012345678> and <@&123456789012345678>"
    assert not sent.get("content") and not any(sent["allowed_mentions"].values())


async def test_a_link_leads_to_the_post_that_stands_in_the_channel(gm, channel):
    await gm("call", what="Brawn")
    (call_id,) = [key for key, each in channel.messages.items() if "calls for a roll" in text_of(each)]
    listed = text_of((await gm("pending")).response["data"])
    assert re.search(rf"\[Go to the post\]\(https://discord\.com/channels/\d+/\d+/{call_id}\)", listed)

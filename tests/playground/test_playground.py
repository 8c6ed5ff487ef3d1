import re
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bot.engines.registry import SYSTEMS
from bot.playground.preview import PATCHES
from bot.playground.stage import sample
from tests.support.browser import open_playground
from tests.support.table import Person


async def test_every_line_that_the_lobby_suggests_works(sqlite_table):
    await sqlite_table.stage.add_samples()
    for game in SYSTEMS:
        player = Person(sqlite_table, sqlite_table.p1.actor, sqlite_table.stage.channels[game])
        for line in sample(game)["try"]:
            assert (await player(line)).title


def test_no_sample_takes_a_campaign_name_that_an_example_uses():
    def names(text):
        return {name.lower() for name in re.findall(r"/campaign create name:([\w' ]+?) system:", text)}

    root = Path(__file__).parents[2]
    manual = "".join(page.read_text(encoding="utf-8") for page in [root / "README.md", *root.glob("docs/*.md")])
    samples = names("\n".join(line for game in SYSTEMS for _, line in sample(game)["script"]))
    assert len(samples) == len(SYSTEMS)
    assert not samples & names(manual)


def test_each_patch_fits_one_place_in_simcords_page():
    for patch in PATCHES:
        source = files("simcord.preview").joinpath("static", patch["file"]).read_text(encoding="utf-8")
        assert source.count(patch["old"]) == 1, patch["old"]


@pytest.fixture(scope="class")
def phone():
    expect.set_options(timeout=20_000)
    with open_playground() as phone:
        yield phone


needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")


# Each class has a playground of its own, and closes Playwright's event loop before any asynchronous test runs.
@needs_chromium
class TestTheLobby:
    def test_every_example_runs(self, phone):
        """Each channel's first example is tapped. The rest are sent from its page, which saves loading it again."""
        phone.page.goto(phone.address)
        sections = [each.locator("li a").all_inner_texts() for each in phone.page.locator("section").all()]
        assert len(sections) == len(SYSTEMS) + 1
        for first, *rest in sections:
            phone.open(first)
            shown = set()
            for line in [first, *rest]:
                if line != first:
                    phone.send(line)
                reply = phone.messages.filter(has=phone.page.locator(".message-interaction-header")).last
                expect(reply).to_contain_text(f"used {line.split()[0]}")
                assert reply.get_attribute("data-message-id") not in shown, line
                shown.add(reply.get_attribute("data-message-id"))
                assert reply.locator(".embed-card").count(), reply.inner_text()
                assert not re.search(r"⚠️|<[#@]\d", reply.inner_text()), line
                expect(phone.page.locator("#action-status")).to_be_hidden()


@needs_chromium
class TestWhatSimcordLacks:
    def test_a_command_in_help_goes_to_the_message_box(self, phone):
        phone.open("Essence")
        phone.send("/help")
        phone.tap(phone.messages.last.locator(".command-mention", has_text="/sheet"))
        phone.tap(phone.send_button)
        assert "Knowledge d20" in phone.wait()

    def test_a_channel_has_its_name_and_a_link_leads_to_its_post(self, phone):
        phone.open("Pegasus", viewer="GM")
        assert "Played in #pegasus" in phone.send("/campaign show")
        phone.send("/call what:Climbing complexity:2 note:Up the cliff")
        call = phone.messages.filter(has_text="Up the cliff").first
        phone.send("/campaign show")
        phone.send("/pending")
        assert not phone.in_reach(call.locator(".embed-title"))
        link = phone.page.get_by_role("link", name="Go to the post").last
        assert link.get_attribute("href").startswith("http://127.0.0.1:")
        phone.tap(link)
        assert phone.in_reach(call.locator(".embed-title"))

    @pytest.mark.parametrize("arrives", [False, True], ids=["the request", "the answer"])
    def test_a_roll_is_made_once_if_something_is_lost(self, phone, arrives):
        def lose(route):
            if arrives:
                route.fetch()
            route.abort()

        phone.open("Onyx Sky")
        before = phone.messages.count()
        phone.send("/sheet")
        phone.page.route("**/api/action", lose, times=1)
        assert "rolls Survival" in phone.choose("Survival")
        assert "= 2" in phone.send("/roll what:2d1")
        assert phone.messages.count() == before + 3

    def test_the_viewer_and_the_typed_text_outlast_a_sleep_and_a_reload(self, phone):
        phone.open("Essence", viewer="Player 2")
        phone.pick("/roll")
        phone.page.locator(".command-option-input").fill("Brawn")
        phone.page.context.set_offline(True)
        expect(phone.page.locator("#action-status")).to_contain_text("Trying again")
        phone.page.context.set_offline(False)
        expect(phone.page.locator("#action-status")).to_be_hidden()
        with phone.page.expect_navigation():
            phone.page.route("**/api/state", lambda route: route.fulfill(status=410), times=1)
        phone.wait()
        expect(phone.page.locator("#channel-composer-input")).to_have_value("/roll what:Brawn")
        phone.tap(phone.send_button)
        assert "Bram rolls Brawn" in phone.wait()

    def test_a_long_menu_says_that_it_goes_on_and_forgets_the_pick(self, phone):
        phone.open("PenDragon Pass")
        phone.send("/sheet")
        sheet = phone.messages.nth(phone.messages.count() - 1)
        assert "Suboti rolls Sword" in phone.choose("Sword")
        expect(sheet.locator(".select-trigger")).to_have_text("Roll…")
        phone.press("Edit")
        phone.tap(phone.messages.last.locator(".select-trigger"))
        menu = phone.page.locator(".is-open .select-list")
        expect(menu).to_contain_class("has-more")
        assert menu.bounding_box()["height"] > 300
        menu.evaluate("menu => menu.scrollTo(0, menu.scrollHeight)")
        expect(menu).not_to_contain_class("has-more")

    def test_a_roll_made_among_earlier_messages_is_shown(self, phone):
        phone.open("Forge Engine")
        phone.chatter(50)
        phone.send("/help")
        phone.tap(phone.page.get_by_role("button", name="Load earlier messages"))
        assert "Onward" in phone.wait(), "an old private reply does not count as new"
        assert "= 9" in phone.send("/roll what:9d1")
        assert phone.in_reach(phone.messages.last.locator(".embed-title"))

    def test_the_book_opens_as_a_page(self, phone):
        phone.open("PenDragon Pass")
        assert "<html" not in phone.send("/campaign book")
        with phone.page.expect_popup() as opened:
            phone.tap(phone.messages.last.get_by_role("button", name="Open"))
        expect(opened.value).to_have_title("Greyford")
        assert opened.value.evaluate("document.styleSheets.length")
        opened.value.close()


@needs_chromium
class TestOnAPhone:
    def test_send_and_cancel_are_in_reach_for_every_command(self, phone):
        with phone.page.expect_response("**/api/commands") as catalog:
            phone.open("Essence")
        commands = [f"/{entry['invocation']}" for entry in catalog.value.json()["entries"]]
        assert {"/session start", "/help", "/odds"} < {*commands}
        for command in commands:
            phone.pick(command)
            assert phone.in_reach(phone.send_button), command
            assert phone.in_reach(phone.page.locator(".command-context-close")), command

    def test_completions_come_at_once_and_a_box_shows_its_value(self, phone):
        phone.open("PenDragon Pass")
        phone.pick("/roll")
        phone.tap(phone.page.locator(".command-suggestion[data-value='Sword']"))
        box = phone.page.locator(".command-option-input")
        assert box.input_value() == "Sword"
        box.fill("Sword opponent:Guard")
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
        box.fill("Sword modifier:-2")
        expect(phone.page.locator(".command-suggestion")).to_have_count(1)
        phone.page.keyboard.press("Enter")
        assert re.search(r"Suboti rolls Sword.*13", phone.wait(), re.DOTALL)

    @pytest.mark.parametrize("pause", [0, 260, 1500], ids=["before completions", "during", "after"])
    def test_enter_sends_a_roll(self, phone, pause):
        phone.open("Essence")
        phone.type("/roll")
        phone.page.keyboard.press("Enter")
        phone.page.keyboard.type(f"2d6+{pause}")
        phone.page.wait_for_timeout(pause)
        phone.page.keyboard.press("Enter")
        assert re.search(rf"2d6 \[\d, \d\] \+ {pause} =", phone.wait())

    def test_a_typed_command_runs_and_its_reply_is_shown(self, phone):
        phone.open("Essence", viewer="Player 2")
        for line, reply in [
            ("/sheet", "Brawn d20"),
            ("/roll", "Bram"),
            ("/odds what:2d6 difficulty:7", "58.3%"),
            ("/roll 7d1", "= 7"),
            ("Player> /roll what:3d1 difficulty:3    (dice: 1 1 1)", "Success"),
        ]:
            assert reply in phone.send(line)
            assert phone.in_reach(phone.messages.last.locator(".embed-title"))

    def test_a_command_that_cannot_run_says_why_and_is_not_posted(self, phone):
        phone.open("Essence")
        before = phone.messages.count()
        phone.send("/rol what:d6")
        assert "no such command" in phone.page.locator("#channel-composer-input").evaluate("b => b.validationMessage")
        phone.send("/character create npc:True")
        expect(phone.page.locator(".command-error")).to_have_text("This field is required.")
        assert phone.messages.count() == before
        assert "either/or" in phone.send("either/or")

    def test_an_example_in_the_lobby_runs_once(self, phone):
        phone.open("/odds what:Blades difficulty:9")
        expect(phone.messages.last).to_contain_text(re.compile(r"Blades.*\d%"))
        count = phone.messages.count()
        phone.page.reload()
        phone.wait()
        assert phone.messages.count() == count
        phone.tap(phone.page.get_by_role("link", name="Channels"))
        expect(phone.page).to_have_title("Hearthroll playground")

    def test_a_menu_acts_on_the_same_entry_twice(self, phone):
        phone.open("PenDragon Pass")
        phone.send("/sheet")
        assert phone.in_reach(phone.messages.last.locator(".embed-title")), "a long reply is shown from its top"
        before = phone.messages.count()
        for _ in range(2):
            assert "Suboti rolls Sword" in phone.choose("Sword")
        assert phone.messages.count() == before + 2

    def test_two_channels_work_in_two_tabs(self, phone):
        phone.open("Pegasus")
        other = phone.new_tab()
        other.open("Onyx Sky")
        assert "= 4" in other.send("/roll what:4d1")
        other.page.close()
        assert "= 5" in phone.send("/roll what:5d1")

    def test_the_gm_starts_a_campaign_in_the_empty_channel(self, phone):
        phone.open("An empty channel")
        expect(phone.page.locator("#viewer-picker option:checked")).to_have_text("GM")
        assert "Tales" in phone.send("/campaign create name:Tales system:essence")
        phone.view_as("Player 1")
        phone.send("/character create name:Ada")
        assert "Resolve d8" in phone.fill({"": "Resolve d8"})
        phone.view_as("GM")
        phone.send("/call what:Resolve difficulty:1")
        phone.view_as("Player 1")
        assert "Success" in phone.press("Roll")

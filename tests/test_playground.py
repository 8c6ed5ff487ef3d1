import re
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.engines.registry import SYSTEMS
from bot.playground.stage import sample
from tests.browser import QUIET
from tests.table import Person


async def test_every_line_that_the_lobby_suggests_works(sqlite_table):
    await sqlite_table.stage.add_samples()
    for game in SYSTEMS:
        player = Person(sqlite_table, sqlite_table.p1.actor, sqlite_table.stage.channels[game])
        for line in sample(game)["try"]:
            assert (await player(line)).title


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_a_player_rolls_and_opens_a_sheet_in_a_browser():
    command = [sys.executable, "-m", "bot", "play", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as playground, sync_playwright() as playwright:
        try:
            address = re.search(r"http://127\.0\.0\.1:\S+", playground.stdout.readline())[0]
            page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
            page.set_viewport_size({"width": 390, "height": 844})
            newest = page.locator("article.channel-message").last
            expect.set_options(timeout=20_000)

            def send(command, option=""):
                expect(newest).to_contain_text("Roll…")
                page.locator("#channel-composer-input").click()
                page.keyboard.type(command)
                page.locator(".command-popup [role=option]", has_text=command).first.click()
                if option:
                    page.locator(".command-option-input").fill(option)
                    page.locator(f".command-suggestion[data-value='{option}']").click()
                page.locator("#send-message").click()

            page.goto(address)
            page.get_by_role("link", name="PenDragon Pass").click()
            send("/roll", "Sword")
            expect(newest).to_contain_text(re.compile(r"Suboti rolls Sword.*Sword 15: rolls \d+"))
            page.goto(address)
            page.get_by_role("link", name="Essence").click()
            expect(newest).to_contain_text("Roll…")
            with page.expect_response(lambda response: "viewer" in (response.request.post_data or "")):
                page.locator("#viewer-picker").select_option(label="Player 2")
            send("/sheet")
            expect(newest).to_contain_text(re.compile("Bram.*Brawn d20"))
        finally:
            playground.send_signal(signal.SIGTERM)
    assert playground.returncode == 0

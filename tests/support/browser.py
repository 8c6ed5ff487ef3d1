"""Plays the playground in Chromium, by touch, at a phone's size.

with open_playground() as phone:
    phone.open("Essence", viewer="GM")
    print(phone.send("/call what:Resolve difficulty:6"))
    phone.view_as("Player 2")
    print(phone.press("Roll"))
    phone.screenshot("roll.png")
"""

import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
"""Turns off Chromium's own network requests."""
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

_CENTRE_IF_TAPPABLE = """element => {
    const box = element.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
    const inside = box.left >= 0 && box.right <= document.documentElement.clientWidth;
    return inside && element.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
}"""
# Playwright's own tap also scrolls sideways and inside clipped boxes, which a finger cannot.
_SWIPE_TO = """element => {
    for (let box = element.parentElement; box; box = box.parentElement) {
        const page = box === document.scrollingElement;
        if (!page && !/auto|scroll/.test(getComputedStyle(box).overflowY)) continue;
        const top = page ? 0 : box.getBoundingClientRect().top;
        box.scrollTop += element.getBoundingClientRect().top - top - box.clientHeight / 2;
    }
}"""
_IDLE = """() => {
    const now = window.simcordPreview;
    return now?.ready && !now.awaitingRevision && now.commandPicker.catalog.state !== "loading"
        && now.commandPicker.state !== "pending";
}"""
_CHATTER = """async count => {
    const { createTransport } = await import("/transport.js");
    const other = createTransport(location.hash.slice(1));
    const page = await other.request("/api/pages", "POST", {});
    other.setContext(page.context.id);
    let revision = page.publishedRevision;
    for (let sequence = 1; sequence <= count; sequence++) {
        ({ revision } = await other.requestAction({
            kind: "send_message", content: "Onward", protocol_version: 3, sequence, request_id: `chatter-${sequence}`,
            generation: page.context.generation, bot_generation: page.botGeneration, published_revision: revision,
        }));
    }
}"""


class Phone:
    """One tab. `send`, `press`, `choose` and `fill` return the text of the newest message, or of an open form."""

    def __init__(self, context, address):
        self.address, self.page = address, context.new_page()
        self.page.set_default_timeout(30_000)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.messages = self.page.locator("article.channel-message")
        self.form = self.page.locator(".modal-dialog")
        self.send_button = self.page.locator("#send-message")

    def new_tab(self):
        return Phone(self.page.context, self.address)

    def open(self, link, viewer=None):
        """Tap a link in the lobby: a game's title, "An empty channel", or an example."""
        self.page.goto(self.address)
        self.tap(self.page.get_by_role("link", name=link, exact=True).first)
        self.page.locator("#lobby").wait_for()
        self.wait()
        if viewer:
            self.view_as(viewer)

    def view_as(self, viewer):
        """Become "GM", "Player 1" or "Player 2"."""
        self.page.locator("#viewer-picker").select_option(label=viewer)
        self.wait()

    def send(self, line):
        """Paste a whole command and tap Send."""
        self.type(line)
        self.tap(self.send_button)
        return self.wait()

    def type(self, text):
        """Replace what is in the message box."""
        if (cancel := self.page.locator(".command-context-close")).count():
            self.tap(cancel)
        box = self.page.locator("#channel-composer-input")
        self.tap(box)
        box.fill(text)

    def pick(self, command):
        """Choose a command from the list, without sending it."""
        self.type(command)
        self.tap(self.page.locator(".command-entry").get_by_text(command, exact=True))

    def press(self, label):
        """Tap the newest button with this label."""
        self.tap(self.messages.get_by_role("button", name=label, exact=True).last)
        return self.wait()

    def choose(self, entry, menu=""):
        """Pick an entry from the newest menu, or from the newest that shows the text `menu`.

        In a form, a radio button or a checkbox of that name comes first.
        """
        scope = self.form if self.form.count() else self.messages
        for role in ("radio", "checkbox"):
            if not menu and (box := self.form.get_by_role(role, name=entry, exact=True)).count():
                self.tap(box.first)
                return self.wait()
        self.tap(scope.locator(".select-trigger", has_text=menu).last)
        self.wait()
        self.tap(self.page.locator(".select-option:visible", has_text=entry).first)
        if (apply := self.page.locator(".select-apply:visible")).count():
            self.tap(apply)
        return self.wait()

    def fill(self, boxes):
        """Fill the open form's text boxes, each named by a part of its label, and submit it."""
        for label, text in boxes.items():
            box = self.form.get_by_role("textbox", name=label).first
            self.tap(box)
            box.fill(text)
        self.tap(self.form.locator("button[type=submit]"))
        return self.wait()

    def chatter(self, count):
        """Fill the channel with short messages, much faster than typing them would."""
        self.page.evaluate(_CHATTER, count)
        self.tap(self.page.locator("#refresh"))
        self.wait()

    def screenshot(self, path):
        self.page.screenshot(path=path)

    def in_reach(self, locator):
        """Whether a finger can tap it without scrolling."""
        return bool(locator.evaluate(_CENTRE_IF_TAPPABLE))

    def tap(self, locator):
        if not self.in_reach(locator):
            locator.evaluate(_SWIPE_TO)
        centre = locator.evaluate(_CENTRE_IF_TAPPABLE)
        assert centre, f"A finger cannot reach {locator}"
        self.page.touchscreen.tap(*centre)

    def wait(self):
        """Wait until the page has shown the answer to the last action."""
        self.page.wait_for_timeout(150)
        deadline = time.monotonic() + 30
        while not self.page.evaluate(_IDLE):
            assert time.monotonic() < deadline, f"The page is still busy. Errors: {self.errors}"
            self.page.wait_for_timeout(50)
        assert not self.errors
        shown = self.form if self.form.count() else self.messages
        return shown.last.inner_text() if shown.count() else ""


@contextmanager
def open_playground(**context):
    """Start `hearthroll play` and yield a `Phone`. Keywords replace those of `PHONE`."""
    command = [sys.executable, "-m", "bot", "play", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            address = re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            yield Phone(browser.new_context(**PHONE | context), address)
        finally:
            server.terminate()
    assert server.returncode == 0

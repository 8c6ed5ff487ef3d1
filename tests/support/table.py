"""The real bot on simcord, with people who type, press and fill in forms."""

import re
from contextlib import asynccontextmanager

import discord

from bot.app import create_bot
from bot.playground.stage import open_stage
from tests.support.scripted import Scripted
from tests.support.uploads import picture

SECONDS_TO_TAP = 2
SHEETS = {
    "essence": {
        "Ida": "Brawn d6, Charisma d4, Knowledge d20, Resolve d12, Understanding d8, strength Wit, strength Calm, "
        "flaw Pride, flaw Debts, motivation Finish the atlas",
        "Bo": "Br d20, Ch d8, Kn d4, Re d6, Un d12, strength Big, strength Kind, flaw Slow, flaw Shy, "
        "motivation Go home",
        "Spy": "Brawn d10, Charisma d30+7, Knowledge d6",
    },
    "pendragon": {
        "Ida": "SIZ 13, DEX 12, STR 11, CON 13, POW 12, APP 9, Age 24, Sword 14, Bow 11 (3d6), Stealth 9, "
        "First Aid 11, Riding 7, Just 14, Hate Broos 12, armour 3, spell Heal, "
        "spell Bladesharp, spell Disruption, spell Befuddle",
        "Bo": "SIZ 16, DEX 8, STR 14, CON 15, POW 9, APP 11, Age 30, Axe 12, Chirurgery 13",
        "Spy": "SIZ 14, DEX 10, STR 17, CON 11, POW 10, Spear 13, Awareness 17, Poison 19, armour 6",
    },
    "pegasus": {
        "Ida": "Agility 3, Intellect 3, Presence 3, Willpower 4, Climbing 2, Forgery 2, trait Keen Nose 2",
        "Bo": "Strength 5, Health 4, Athletics 4",
        "Spy": "Agility 7, Strength 7, Climbing 7",
    },
    "onyx": {
        "Ida": "Strength d10, Acuity d12, Survival, specialization Tracking (Survival), "
        "weapon Pike 3 (Strength) trained, technique Feint, technique Brace",
        "Bo": "Stamina d12, armour Plates d10, defence Duck (Agility), technique Hunker",
        "Spy": "Stamina d16, armour Mail d24, technique Slip, weapon Shiv 2 (Agility), Health 37",
    },
    "forge": {
        "Ida": "Strength 3, Athletics 2, skill Swords 2 (Agility), weapon Sabre 1 (Swords)",
        "Bo": "Defence 2, armour Coat 1",
        "Spy": "Defence 3, armour Plate 1, Health 37",
    },
    "freeform": {
        "Ida": "Str 3, Dex 1, Attack d20+Str+2, Damage 2d6+Str, Initiative d20+Dex, counter HP 12/20",
        "Bo": "Str -1, Dex 4, Attack d20+Dex",
        "Spy": "Str 37, Attack d30+Str, Poison 3d4",
    },
}


def _unstyled(text):
    return re.sub(r"\\(.)|\*\*|~~|[*`\u200b]", lambda found: found[1] or "", text or "")


def _components(message):
    return [each for row in message.components for each in row.children]


def readable(message):
    parts = [message.content]
    for embed in message.embeds:
        fields = [f"{field.name}\n{field.value}" for field in embed.fields]
        parts += [embed.author.name, embed.title, embed.description, *fields, embed.footer.text]
    for each in _components(message):
        parts += [option.label for option in each.options] if isinstance(each, discord.SelectMenu) else [each.label]
    return _unstyled("\n".join(filter(None, parts)))


def as_sent(box, chosen):
    """The chosen values as a form's input takes them. Radio buttons take one or none, and the others a list."""
    if box["type"] == discord.ComponentType.radio_group.value:
        return chosen[0] if chosen else None
    return chosen


class Seen:
    """What an interaction brought. An edit of the pressed message counts only if nothing followed it."""

    def __init__(self, result):
        self.result, self.form = result, result.modal
        first = (
            []
            if result.response is None
            or (
                result.response.message.edited_at
                and result.followups
                and not result.response.content.startswith("Done")
            )
            else [result.response]
        )
        self.messages = [each.message for each in (*first, *result.followups)]
        self.text = "\n".join(map(readable, self.messages))
        self.refused = self.text.startswith("⚠️")
        self.private = bool(self.messages) and self.messages[0].flags.ephemeral

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return repr(self.text or self.form)

    @property
    def title(self):
        return re.sub(r"^[🌟✅⚖️❌💥]+ ", "", _unstyled(self.messages[0].embeds[0].title))

    @property
    def buttons(self):
        return [each.label for message in self.messages for each in _components(message) if hasattr(each, "label")]

    @property
    def options(self):
        menus = [each for message in self.messages for each in _components(message) if hasattr(each, "options")]
        return [option.value for menu in menus for option in menu.options]

    @property
    def pinged(self):
        return [int(user_id) for message in self.messages for user_id in re.findall(r"<@(\d+)>", message.content)]

    async def files(self):
        return {each.filename: await each.read() for message in self.messages for each in message.attachments}


class Person:
    """Calling one types a command. Unless `refused` says what the refusal holds, there must be none."""

    def __init__(self, table, actor, channel):
        self.table, self.actor, self.channel, self.id = table, actor, channel, actor.id

    def at(self, channel):
        """In another channel or, with None, in a direct message."""
        return Person(self.table, self.actor, channel)

    async def __call__(self, line, *, dice=None, refused=None, **more):
        name, options = self.table.stage.read(line.removesuffix(" image:"))
        options |= {"image": ("a.png", picture())} if line.endswith(" image:") else {}
        if self.channel is None:
            return await self._act(self.actor.user.slash(name, **options), dice, refused)
        return await self._act(self.actor.slash(self.channel, name, **(options | more)), dice, refused)

    async def _act(self, doing, dice, refused):
        assert refused != "", "say which refusal is expected"
        self.table.dice.load(() if isinstance(refused, str) else dice)
        result = await doing
        seen = Seen(result)
        assert result.acknowledged
        assert "Something went wrong" not in seen or self.table.expects_faults, seen
        if refused is not ...:
            assert seen.refused == (refused is not None), seen
            assert refused is None or (seen.private and refused in seen), seen
        self.table.dice.finish()
        return seen

    def find(self, wanted):
        for message in reversed(self.channel.history(viewer=self.actor)):
            for each in _components(message):
                if (
                    wanted in [option.value for option in getattr(each, "options", ())]
                    or getattr(each, "label", 0) == wanted
                ):
                    return message, each.custom_id
        raise AssertionError(f"no {wanted} in sight")

    async def press(self, label, *, dice=None, refused=None, after=SECONDS_TO_TAP):
        """`after` is the seconds that pass first. Under one, the press may count as a double tap."""
        self.table.env.backend.advance_clock(after)
        message, custom_id = self.find(label)
        return await self._act(self.actor.click(message, custom_id=custom_id), dice, refused)

    async def choose(self, value, *, dice=None, refused=None):
        self.table.env.backend.advance_clock(SECONDS_TO_TAP)
        message, custom_id = self.find(value)
        return await self._act(self.actor.select(message, [value], custom_id=custom_id), dice, refused)

    async def pick(self, label, *, dice=None, refused=None):
        """Choose from the newest menu that has an option with this label."""
        shown = (each for message in reversed(self.channel.history(viewer=self.actor)) for each in _components(message))
        options = (option for each in shown for option in getattr(each, "options", ()))
        return await self.choose(
            next(each.value for each in options if each.label == label), dice=dice, refused=refused
        )

    async def replay(self, custom_id, *, dice=None, refused=None):
        """Press a button that may be gone by now, as a second tap or a stale screen does."""
        view = discord.ui.View(timeout=None).add_item(discord.ui.Button(label="Stale", custom_id=custom_id))
        view.stop()
        await self.table.bot.get_channel(self.channel.id).send("A stale screen", view=view)
        await self.table.env.settle()
        return await self.press("Stale", dice=dice, refused=refused)

    async def fill(self, opened, *answers, dice=None, refused=None):
        """Send a form. A box with no answer here keeps what it opened with.

        A choice takes a label or a value, and an upload takes a file's name and its bytes.
        """
        boxes = [row["component"] for row in opened.form["components"]]
        given = dict(enumerate(answers))

        def answer(box, typed):
            if "options" not in box:
                return box.get("value") or "" if typed is None else typed
            if typed is None:
                return as_sent(box, [each["value"] for each in box["options"] if each.get("default")])
            values = {each[key]: each["value"] for key in ("value", "label") for each in box["options"]}
            return as_sent(box, [values[each] for each in typed.splitlines()])

        values = {box["custom_id"]: answer(box, given.get(n)) for n, box in enumerate(boxes)}
        return await self._act(self.actor.submit_modal(opened.result, values), dice, refused)

    async def completions(self, line):
        name, options = self.table.stage.read(line)
        option, typed = options.popitem()
        return [
            choice["value"] for choice in await self.actor.autocomplete(self.channel, name, option, typed, **options)
        ]

    @property
    def options_in_sight(self):
        shown = [each for message in self.channel.history(viewer=self.actor) for each in _components(message)]
        return [option.value for each in shown for option in getattr(each, "options", ())]

    @property
    def sees(self):
        return "\n".join(map(readable, self.channel.history(viewer=self.actor)))


class Table:
    def __init__(self, stage, url, dice):
        self.stage, self.env, self.url, self.dice = stage, stage.env, url, dice
        self.expects_faults = False
        self.channel = self.new_channel()
        self.gm, self.p1, self.p2 = (Person(self, actor, self.channel) for actor in stage.people.values())

    @classmethod
    @asynccontextmanager
    async def open(cls, url):
        dice = Scripted()
        dice.load(None)
        async with open_stage(url, dice) as stage:
            yield cls(stage, url, dice)
            assert not stage.env.errors

    @property
    def bot(self):
        return self.env.bot

    def new_channel(self):
        return self.stage.guild.create_text_channel("table")

    def new_thread(self):
        self.env.backend.create_thread(self.channel.id, "scene", self.gm.id)
        return self.channel.threads[-1]

    def stranger(self, *, manager=False):
        guild = self.stage.guild
        roles = [guild.create_role("admin", permissions=discord.Permissions(manage_guild=True))] if manager else []
        return Person(self, guild.add_member(self.env.create_user("Stranger"), roles=roles), self.channel)

    def foreigner(self):
        """A member of another server, in a channel there."""
        guild = self.env.create_guild()
        return Person(self, guild.add_member(self.env.create_user("Foreigner")), guild.create_text_channel("abroad"))

    async def start(self, game):
        """A campaign with Ida (the first player's), Bo (the second's) and Spy, a revealed NPC."""
        sheets = SHEETS[game]
        await self.gm(f"/campaign create name:Saga system:{game}")
        await self.p1(f"/character create name:Ida entries:{sheets['Ida']}")
        await self.p2(f"/character create name:Bo entries:{sheets['Bo']}")
        await self.gm(f"/character create name:Spy npc:True entries:{sheets['Spy']}")
        await self.gm("/character reveal character:Spy")
        return self.gm, self.p1, self.p2

    async def sheet(self, name):
        return await self.gm(f"/sheet character:{name} private:True")

    async def restart(self):
        await self.bot.close()
        await self.env.restart_bot(create_bot(self.url, self.dice))

import re
from dataclasses import replace

from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.engines.editing.edits import SetEntries
from bot.engines.games.pendragon.combat.attacks import Melee
from bot.refusal import Refusal
from bot.services import completion
from bot.services.characters import characters, creation, sheet_changes, sheet_views
from bot.services.chronicle import book, pages
from bot.services.fights import ending, starting
from bot.services.games.pendragon import family, heirs, skipping, tree, winter
from bot.services.journal import history, undo
from bot.services.rolling import game_rolls, planning, rolls
from bot.services.rolling.calls import calls
from bot.services.table import help as manual
from bot.services.table import party, pending, speech
from bot.services.turns import turns
from bot.services.world import world_edits, world_views
from bot.text.markup import plain
from tests.support.direct import GM, P1, on_a_new_database

WORDS = ["Mordred", "Mor", "Wolf", "Wolf Queen", "Poison", "Treachery", "Spy", "Stealth", "Crypt", "Ida", "Anwen"]


def as_gm(caller):
    """For a GM's command whose reply is public."""
    return replace(caller, user_id=GM, name=f"User {GM}", interaction_id=-caller.interaction_id)


async def answer_call(caller, visibility):
    request = planning.RollRequest(what="Sword", opponent="Ogre", against="Axe", visibility=visibility)
    return await calls.answer(caller, (await calls.start(as_gm(caller), request, "Ida")).board.partition(":")[2])


ACTIONS = [
    lambda caller, word: creation.create(caller, word, "SIZ 9", npc=None, template=None, count=None),
    lambda caller, word: characters.rename(caller, "Ida", word),
    lambda caller, word: characters.roster(caller, 0),
    lambda caller, word: sheet_views.show(caller, word, None, private=False),
    lambda caller, word: world_edits.add(caller, "note", word, "Text", None, False),
    lambda caller, word: world_edits.edit(caller, word, "Text", None),
    lambda caller, word: world_views.show(caller, word),
    lambda caller, word: world_views.show(caller, None),
    lambda caller, word: turns.add(caller, word, None),
    lambda caller, word: history.show(caller, None),
    lambda caller, word: pending.show(caller),
    lambda caller, word: undo.undo(caller, word),
    lambda caller, word: undo.undo(caller, None),
    lambda caller, word: rolls.roll(caller, planning.RollRequest(what="Sword", opponent=word)),
    lambda caller, word: rolls.roll(caller, planning.RollRequest(what="Sword", against=word, opponent="Ogre")),
    lambda caller, word: game_rolls.make(caller, Melee(weapon="Sword"), None, "Ogre"),
    lambda caller, word: sheet_changes.perform(caller, "Ida", SetEntries(text=f"spouse {word}, parent {word}")),
    lambda caller, word: sheet_changes.perform(caller, "Ida", SetEntries(text=f"child {word} aged 15")),
    lambda caller, word: heirs.make(caller, word, "Ida"),
    lambda caller, word: heirs.make(caller, "Orla", word),
    lambda caller, word: tree.show(caller, word),
    lambda caller, word: skipping.skip(as_gm(caller), 1),
    lambda caller, word: winter.begin(as_gm(caller)),
    lambda caller, word: family.roll_own(caller, 1),
    lambda caller, word: winter.spring(as_gm(caller), force=True),
    lambda caller, word: pages.show(caller, None),
    lambda caller, word: book.make(caller),
    lambda caller, word: manual.show(caller, None),
    lambda caller, word: ending.end(as_gm(caller)),
    lambda caller, word: starting.show(caller),
    lambda caller, word: starting.start(as_gm(caller), "Ogre", None, None),
    lambda caller, word: party.show(caller, word),
    lambda caller, word: speech.say(caller, f"I try [[{word}]]", "Ida"),
    lambda caller, word: speech.say(caller, "Grr", word),
    lambda caller, word: speech.say(as_gm(caller), "Grr [[Axe]] [[Stealth]]", "Ogre"),
    lambda caller, word: answer_call(caller, "public"),
    lambda caller, word: answer_call(caller, "blind"),
    lambda caller, word: completion.in_the_story(caller, word[:2], {}),
    lambda caller, word: completion.against(caller, word[:2], {"opponent": "Ogre"}),
    lambda caller, word: completion.world(caller, word[:2], {}),
]
HIDDEN = [
    (
        "Mordred",
        "Crypt",
        "SIZ 30, DEX 9, STR 9, CON 30, Axe 2, Poison 3, Stealth 2, armour 1, "
        "Age 50, spouse Ida, child Anwen aged 20, Status 900",
    ),
    (
        "Wolf Queen",
        "Treachery",
        "SIZ 40, DEX 20, STR 12, CON 39, Axe 4, Treachery 4, Stealth 3, armour 2, "
        "Age 20, parent Ida, Cruel 18, check Axe",
    ),
]


def seen(reply):
    """Characters' ids are random, so they are left out."""
    files = [re.sub(rb'sheet-[\w-]+"', b"", file.content) for file in reply.files]
    return reply.card.as_seen(by_gm=False), [each[0] for each in reply.controls], reply.mention, files


def replies(hidden, steps):
    """What a player is told. The dice make each of their rolls succeed and each of the Ogre's fail."""
    npc, entry, ogre = hidden
    told = []

    async def play(direct):
        await direct.start("pendragon")
        for name in (npc, "Ogre"):
            await creation.create(direct.caller(GM), name, ogre, npc=True, template=None, count=None)
        await characters.reveal(direct.caller(GM), "Ogre")
        await world_edits.add(direct.caller(GM), "note", entry, "Hidden", None, True)
        await turns.start(direct.caller(GM), None)
        for action, word in steps:
            try:
                reply = await ACTIONS[action](direct.caller(P1), word)
            except Refusal as refusal:
                told.append(plain(str(refusal)))
            else:
                told.append(reply if isinstance(reply, list) else [seen(each) for each in (reply, *reply.then)])

    on_a_new_database(play, lambda count, sides: [12 if sides == 20 else 1] * count)
    return told


@settings(max_examples=30)
@example([(action, word) for word in ("Anwen", "Mordred", "Ida") for action in reversed(range(len(ACTIONS)))])
@given(st.lists(st.tuples(st.integers(0, len(ACTIONS) - 1), st.sampled_from(WORDS)), min_size=8, max_size=20))
def test_campaigns_that_differ_only_in_what_is_hidden_give_a_player_the_same_replies(steps):
    assert replies(HIDDEN[0], steps) == replies(HIDDEN[1], steps)


async def test_a_hidden_name_goes_to_the_player_who_takes_it_and_the_gm_is_told(table):
    gm, p1, _ = await table.start("essence")
    await gm("/character create name:Mordred template:Spy")
    await gm("/world add kind:note name:Plot secret:True text:Treason")
    await p1("/character create name:Mordred entries:Brawn d4")
    await p1("/world add kind:note name:Plot text:Turnips")
    await table.restart()
    waiting = await gm("/pending")
    assert "now called Mordred 2" in waiting and "now called Plot 2" in waiting
    assert "Treason" in await gm("/world show name:Plot 2") and " 2" not in (await p1("/pending")).text
    await gm.press("Dismiss 1")
    assert "Mordred" not in await gm("/pending")


async def test_only_its_exact_name_reveals_an_npc_and_it_can_be_hidden_again(table):
    gm, p1, _ = await table.start("essence")
    await gm("/character create name:Wolf Queen template:Spy")
    await gm("/character create name:Rough template:Spy count:2")
    await gm("/character reveal character:Rough 2")
    assert "Only a label, with no sheet: Wolf" in await gm("/turn start names:Wolf")
    await gm("/turn add name:Rouhg 2", refused="Did you mean Rough 2")
    for line in ("/roll what:Brawn character:Wolf", "/character reveal character:Wolf"):
        await gm(line, refused="only the exact name")
    assert "Queen" not in p1.sees + (await p1("/character list")).text
    await gm("/turn add name:wolf queen")
    assert "Wolf Queen" in await p1("/character list")
    assert (await gm("/character hide character:Wolf Queen")).private
    assert "Queen" not in await p1("/character list") and "Wolf Queen" not in await p1.completions(
        "/turn remove name:W"
    )


async def test_an_entry_that_is_made_secret_leaves_the_history(table):
    gm, p1, _ = await table.start("essence")
    stranger = table.stranger()
    await p1("/world add kind:location name:Crypt text:Haunted")
    await p1("/world add kind:point name:Altar parent:Crypt text:Bloody")
    assert "Haunted" in await stranger("/history")
    await gm("/world edit name:Crypt secret:True")
    exported = b"".join((await (await p1("/privacy export")).files()).values()).decode()
    assert not re.search("Crypt|Haunted|Bloody", (await stranger("/history")).text + exported)


async def test_a_name_cannot_look_like_another_or_like_nothing(table):
    _, p1, _ = await table.start("essence")
    for invisible in "\u2060\u200d\xad":
        await p1(f"/character create name:I{invisible}da entries:Brawn d4", refused="called Ida already")
    for blank in "\u2800\u3164\u2060":
        await p1(f"/character create name:{blank} entries:Brawn d4", refused="shows nothing")


async def test_an_essence_npcs_modifier_does_not_follow_from_its_roll(table):
    gm, p1, _ = await table.start("essence")
    rolled = await gm("/roll what:Charisma character:Spy", dice=[11])
    assert rolled.title == "18" and "11" not in rolled and "View" in rolled.buttons
    assert "11" in await gm.press("View")
    await p1.press("View", refused="is for a GM")

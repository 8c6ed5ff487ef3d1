"""Every button, menu, form and board, gathered from the modules that answer them."""

from bot.services.campaigns import campaigns, definition_steps, definitions, deletion, options
from bot.services.characters import advancing, characters, creation, playing, portraits, sheet_views
from bot.services.chronicle import pages as chronicle
from bot.services.core import gathering, pings, prompt_posts
from bot.services.core.actions import Router
from bot.services.editor import editor
from bot.services.fights import (
    board,
    choosing,
    ending,
    joining,
    leaving,
    other_actions,
    press_rolls,
    readiness,
    settling,
    starting,
    whole_odds,
)
from bot.services.games import pegasus
from bot.services.games.pendragon import awards, family, heir_offers, heirs, inspiration, training, winter
from bot.services.games.pendragon import pending as pendragon_pending
from bot.services.journal import history, recaps, undo
from bot.services.rolling import game_rolls, hidden, macros, performing, roll_menu, rolls
from bot.services.rolling.calls import call_progress, calls
from bot.services.sharing import clocks, loot, loot_post, loot_taps, spoils
from bot.services.table import decisions, help, party, pending, sessions, speech, speech_edits
from bot.services.transfer import character_import, privacy
from bot.services.turns import turn_posts, turns
from bot.services.world import world_edits, world_post, world_views

ROUTER = Router(
    gathering.routes,
    sessions.routes,
    campaigns.routes,
    options.routes,
    deletion.routes,
    definitions.routes,
    definition_steps.routes,
    advancing.routes,
    characters.routes,
    creation.routes,
    portraits.routes,
    editor.routes,
    playing.routes,
    sheet_views.routes,
    prompt_posts.routes,
    pings.routes,
    board.routes,
    readiness.routes,
    choosing.routes,
    ending.routes,
    joining.routes,
    leaving.routes,
    other_actions.routes,
    press_rolls.routes,
    settling.routes,
    starting.routes,
    whole_odds.routes,
    pegasus.routes,
    inspiration.routes,
    training.routes,
    winter.routes,
    chronicle.routes,
    awards.routes,
    family.routes,
    heirs.routes,
    heir_offers.routes,
    history.routes,
    recaps.routes,
    undo.routes,
    hidden.routes,
    macros.routes,
    performing.routes,
    rolls.routes,
    game_rolls.routes,
    calls.routes,
    call_progress.routes,
    decisions.routes,
    help.routes,
    pending.routes,
    speech.routes,
    speech_edits.routes,
    roll_menu.routes,
    pendragon_pending.routes,
    turns.routes,
    turn_posts.routes,
    party.routes,
    character_import.routes,
    privacy.routes,
    world_edits.routes,
    world_post.routes,
    world_views.routes,
    clocks.routes,
    loot.routes,
    loot_post.routes,
    loot_taps.routes,
    spoils.routes,
)

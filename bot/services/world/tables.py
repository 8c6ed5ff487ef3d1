"""The world's random tables and decks: which of them a name means, and what a roll takes out of a deck."""

from functools import partial

import data
from bot import dice
from bot.engines.sharing import table_rolls, table_text
from bot.engines.sharing.table_rolls import Source, TableOutcome, TableRoll
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.world import DrawnCard, WorldEntry, is_secret, lineage

_DATA = data.load("tables")
_CARDS = _DATA["cards"]
PLAYING_CARDS = "\n".join(
    [*(f"{rank} of {suit}" for suit in _CARDS["suits"] for rank in _CARDS["ranks"]), *_CARDS["jokers"]]
)
BUILT_IN = {
    fold(name): WorldEntry(id=fold(name), name=name, kind="table", text=text) for name, text in _DATA["tables"].items()
}
"""The tables that every campaign has, by their ids, which are their folded names."""


def known(context: CampaignContext, *, secrets: bool = True) -> dict[str, WorldEntry]:
    """The tables and decks that the caller may roll, by folded name."""
    world = context.state.world
    own = (each for each in world.values() if each.is_rolled and context.rights.knows_entry(each))
    return BUILT_IN | {fold(each.name): each for each in own if secrets or not is_secret(world, each)}


def find(context: CampaignContext, name: str) -> WorldEntry | None:
    """Every roll asks this, so rights are checked only for an entry of that name."""
    key = fold(name)
    for each in context.state.world.values():
        if fold(each.name) == key and each.is_rolled and context.rights.knows_entry(each):
            return each
    return BUILT_IN.get(key)


def _source(entry: WorldEntry, *, with_hidden_draws: bool = True) -> Source:
    drawn = tuple(card.text for card in entry.drawn if with_hidden_draws or not card.hidden_in)
    return Source(entry.id, entry.name, table_text.read(entry.text), entry.kind == "deck", drawn)


def _inner(usable: dict[str, WorldEntry], name: str) -> Source | None:
    entry = usable.get(fold(name))
    return _source(entry) if entry else None


def _usable_by(context: CampaignContext, entry: WorldEntry) -> dict[str, WorldEntry]:
    """Anyone may write a public table, so it rolls no secret one, whoever rolls it."""
    return known(context, secrets=is_secret(context.state.world, entry)) | {fold(entry.name): entry}


def plan(context: CampaignContext, entry: WorldEntry) -> TableRoll:
    return table_rolls.plan(_source(entry), partial(_inner, _usable_by(context, entry)))


def for_odds(context: CampaignContext, roll: TableRoll) -> TableRoll:
    """To a player, a card that was drawn in secret may still be in the deck, and that is how the odds count it."""
    entry = context.state.world.get(roll.source.key)
    return TableRoll(_source(entry, with_hidden_draws=context.rights.is_named_gm), {}) if entry else roll


def cards_left(entry: WorldEntry) -> int:
    return len(_source(entry).left())


def checked(context: CampaignContext, entry: WorldEntry) -> WorldEntry:
    """A table or a deck as it is to be stored, or a refusal that says why it could not be rolled."""
    text = entry.text or (PLAYING_CARDS if entry.kind == "deck" else "")
    entry = entry.but(text=table_text.with_title_marked(text, entry.name))
    source = _source(entry)
    table_rolls.verify(source, partial(_inner, _usable_by(context, entry)))
    cards = {line.text for line in source.table.lines}
    return entry.but(drawn=[card for card in entry.drawn if card.text in cards])


def refuse_dice_name(name: str) -> None:
    if dice.looks_like_dice(name):
        raise Refusal(f"{name} would be read as dice, so it cannot be a table's name. Choose another.")
    if "[[" in name or "]]" in name:
        raise Refusal("A table's name cannot hold double brackets, since those are how another table rolls it.")


def note_roll(context: CampaignTransaction, roll: TableRoll, outcome: TableOutcome, *, hidden: bool) -> None:
    """Take the cards that a roll drew out of their decks."""
    world = context.state.world
    used = [world[each.key] for each in (roll.source, *roll.inner.values()) if each.key in world]
    if any(each.secret and not each.shared for entry in used for each in lineage(world, entry)):
        context.repeats_old_secret = True
    for key, cards in outcome.drawn.items():
        drawn = [DrawnCard(text=text, hidden_in=context.seq if hidden else 0) for text in cards.elements()]
        context.save_entry(world[key].but(drawn=(*world[key].drawn, *drawn)))


def reveal_cards(context: CampaignTransaction, seq: int) -> None:
    """Note that the cards which a hidden roll drew are known now."""
    for entry in list(context.state.world.values()):
        if any(card.hidden_in == seq for card in entry.drawn):
            drawn = [card.but(hidden_in=0) if card.hidden_in == seq else card for card in entry.drawn]
            context.save_entry(entry.but(drawn=drawn))

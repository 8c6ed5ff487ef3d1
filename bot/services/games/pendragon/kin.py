"""A campaign's families as one caller may see them, and which children can still become heirs."""

from collections.abc import Iterable, Iterator

from bot.engines.games.pendragon.dynasty.heirs import HEIR_AGE, listed_as
from bot.engines.games.pendragon.dynasty.kin import Child, Kin
from bot.engines.games.pendragon.sheets.parts import Heir
from bot.engines.games.pendragon.sheets.sheet import PendragonActor
from bot.services.core.context import CampaignContext
from bot.services.games.pendragon import actor_of, setting_of, sheet_of
from bot.services.models.documents import Character
from bot.services.models.records import Record
from bot.store.journal import ALL_ROWS, Search


def kin_of(context: CampaignContext, *, npcs: bool = False) -> Kin:
    """The families of the player characters and, with `npcs`, of the NPCs that the caller may read."""
    everyone = context.state.characters.values()
    members = (each for each in everyone if not each.npc or (npcs and context.rights.reads(each)))
    return Kin(map(actor_of, members), setting_of(context))


def spouses_of(context: CampaignContext, characters: Iterable[Character]) -> list[Character]:
    """The player characters whom these sheets name as their spouses, whether or not those name them in turn."""
    found = (context.characters.find(sheet_of(each).spouse_name) for each in characters)
    return [each for each in found if each and not each.npc]


def why_alone(context: CampaignContext, kin: Kin, character: Character) -> str:
    """As `Kin.why_alone`. Of an NPC, only what the players know counts."""
    spouse = context.characters.find(sheet_of(character).spouse_name)
    if spouse and spouse.npc and spouse.revealed and spouse.retired:
        return f"{spouse.name} has retired"
    return kin.why_alone(actor_of(character))


def names_in_use(context: CampaignContext, kin: Kin) -> list[str]:
    """Hidden NPCs do not count, since passing over their names would give them away."""
    return [*kin.names_in_use(), *(each.name for each in context.state.characters.values() if each.revealed)]


def never_heirs(kin: Kin, parent: PendragonActor, recalled: Iterable[Heir] = ()) -> list[Child]:
    """The living children who have no sheet, and never had an heir's."""
    children = kin.years_of_birth(parent)
    former = set[str]()
    for made in (*parent.sheet.heirs.values(), *recalled):
        former.update(listed_as(made, children, kin.setting))
    for child in kin.children(parent):
        other = kin.other_parent(parent, child)
        if other and any(child.name in listed_as(made, children, kin.setting) for made in other.sheet.heirs.values()):
            former.add(child.name)
    return [each for each in kin.children(parent) if each.is_living_without_sheet and each.name not in former]


def of_age(kin: Kin, children: Iterable[Child]) -> list[Child]:
    return [each for each in children if each.born is not None and each.born <= kin.setting.year - HEIR_AGE]


async def never_heirs_in_any_release(context: CampaignContext, kin: Kin, parent: PendragonActor) -> list[Child]:
    """As `never_heirs`. No parent's sheet lists the heirs that earlier releases made, but the journal does."""
    children = never_heirs(kin, parent)
    if not of_age(kin, children):
        return children
    parent_ids = {parent.id, *(each.id for each in kin.partners(parent))}
    recalled = []
    async for row in context.whole_journal(Search(0, undoable=True), ALL_ROWS):
        if any(key in row.data for key in parent_ids):
            recalled += [made for key, made in _heirs_made_in(context, Record.of(row)) if key in parent_ids]
    return never_heirs(kin, parent, recalled)


def _heirs_made_in(context: CampaignContext, record: Record) -> Iterator[tuple[str, Heir]]:
    """Each parent's id with the heir, unless the row wrote that on the parent's sheet."""
    changed = {delta.id for delta in record.deltas}
    # Release 1.0.0 kept no chronicle, and its rows are dated as if no year had passed.
    elapsed = record.chronicle[0].elapsed if record.chronicle else 0
    for delta in record.deltas:
        if delta.collection == "characters" and not delta.path and isinstance(delta.after, dict):
            sheet = sheet_of(Character.of(context.system, delta.after))
            for link in sheet.parents:
                if link.id and link.child and link.id not in changed:
                    yield link.id, Heir(child=link.child, born=elapsed - (sheet.age or 0))

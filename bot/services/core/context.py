"""A campaign as one caller may see it."""

from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, TypeVar

from bot.engines.core.actor import Actor
from bot.engines.core.kinds import View
from bot.engines.core.scene import Scene, Tray
from bot.engines.editing import whole_sheet
from bot.engines.registry import SYSTEMS
from bot.engines.sheets.documents import Setting, Sheet
from bot.engines.sheets.layout import Section
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.core.lookup import CharacterLookup
from bot.services.core.rights import Rights
from bot.services.models.documents import Character
from bot.services.runtime.cache import CampaignState
from bot.services.runtime.caller import Caller
from bot.store.journal import JournalRow, Reader, Search
from bot.text.markup import code

T = TypeVar("T")
R = TypeVar("R", bound=Setting)


class CampaignContext:
    def __init__(self, caller: Caller, state: CampaignState) -> None:
        self.caller = caller
        self.state = state
        self.campaign = state.campaign
        self.setting = state.campaign.setting
        self.system = SYSTEMS[state.campaign.system]
        self.rights = Rights(caller.user_id, state)
        self.characters = CharacterLookup(state, self.rights)
        self.tray = Tray(caller.runtime.dice)
        self.database = caller.runtime.database

    def setting_of(self, setting_type: type[R]) -> R:
        """The campaign's setting, for code that belongs to one game and knows the setting's type."""
        assert isinstance(self.setting, setting_type)
        return self.setting

    @property
    def example_roll(self) -> str:
        return f"/roll {self.system.rolls.example_roll(self.setting)}".strip()

    def scene(self, *, by_gm: bool = False) -> Scene[Any]:
        return self.system.scene(self.setting, self.tray, by_gm or self.rights.is_gm, self.campaign.in_session)

    def expect(self, game: str) -> None:
        if game and game != self.system.key:
            theirs = SYSTEMS[game].title
            ours = self.system.title
            raise Refusal(f"That is a command of {theirs}, and {self.campaign.name} plays {ours}. See {code('/help')}.")

    def derive(self, character: Character, what: str, work: Callable[[], T]) -> T:
        """What `work` makes of a sheet, kept until the sheet or the setting changes."""
        derived = self.state.derived.setdefault(character.id, {})
        kept = derived.get(what)
        if kept is None or kept[0] is not character.sheet or kept[1] is not self.setting:
            kept = derived[what] = (character.sheet, self.setting, work())
        result: T = kept[2]
        return result

    def abilities(self, character: Character) -> dict[str, str]:
        """What the character can roll, by folded name."""

        def work() -> dict[str, str]:
            names = self.system.sheets.abilities(character.sheet, self.setting)
            aliases = {alias: name for alias, name in self.system.sheets.aliases.items() if name in names}
            return {fold(name): name for name in names} | aliases

        return self.derive(character, "abilities", work)

    def view(self, character: Character) -> View:
        return self.system.sheets.view(character.actor, self.setting)

    def sections(self, actor: Actor[Sheet]) -> list[Section]:
        return whole_sheet.sections(self.system.sheets, actor, self.setting)

    async def journal(self, search: Search, reader: Reader | None = None) -> list[JournalRow]:
        """A few rows. By default, of those that the caller may see."""
        return await self.database.journal(self.state.id, reader or self.rights.reader, search)

    def whole_journal(self, search: Search, reader: Reader | None = None) -> AsyncIterator[JournalRow]:
        """As `journal`, for any number of rows."""
        return self.database.whole_journal(self.state.id, reader or self.rights.reader, search)

    def paced(self, items: Iterable[T]) -> AsyncIterator[T]:
        """Yield the items, and let other servers' commands run between them. Use it to loop over every sheet."""
        return self.database.pace().each(items)


async def find_campaign(caller: Caller) -> CampaignContext | None:
    """This channel's campaign, if it has one."""
    campaign_id = await caller.campaign_id()
    state = await caller.runtime.read(campaign_id) if campaign_id else None
    return CampaignContext(caller, state) if state else None


async def require_campaign(caller: Caller, game: str = "") -> CampaignContext:
    if (context := await find_campaign(caller)) is None:
        raise caller.no_campaign()
    context.expect(game)
    return context

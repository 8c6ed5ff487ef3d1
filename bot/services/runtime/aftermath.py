"""What a command gathers as it runs, for the steps that follow it: pings, boards and the wording of a fault."""

from dataclasses import dataclass, field

from bot.services.models.documents import Character
from bot.services.models.records import Gathered
from bot.services.runtime.cache import CampaignState


@dataclass(slots=True)
class Aftermath:
    saved: bool = False
    """Whether a change has been committed, so that an error message can say so."""
    stale_boards: list[str] = field(default_factory=list)
    """The names of the boards to draw again."""
    changes: list[tuple[CampaignState, CampaignState]] = field(default_factory=list)
    """The campaign before and after each commit that changed a document or a call, by which boards become stale too."""
    harmed: list[Character] = field(default_factory=list)
    """Other players' characters that a committed change has harmed."""
    gathered: Gathered | None = None
    """The change's part in a post that gathers several, if it has one."""

    def whole_change(self) -> tuple[CampaignState, CampaignState]:
        """The campaign that was changed last, as it was before its first commit and after its last."""
        _, after = self.changes[-1]
        before = next(before for before, _ in self.changes if before.id == after.id)
        return before, after

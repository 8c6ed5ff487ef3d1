"""The family trees for a campaign's book, from the games that have families."""

from bot.services.core.context import CampaignContext
from bot.services.games.pendragon import tree


async def of(context: CampaignContext) -> list[tree.FamilyTree]:
    return await tree.campaign_trees(context)

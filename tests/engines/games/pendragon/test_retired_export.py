from bot.engines.core.actor import Actor
from bot.engines.editing import whole_sheet
from tests.engines.bench import Bench


def test_the_text_of_a_long_retired_parent_keeps_every_child():
    game = Bench("pendragon", year=100)
    sheet = game.make("Age 20").sheet.but(children={"Una": 60, "Bran": 66}, years_retired=40)
    text = "\n".join(whole_sheet.as_entries(game.system.sheets, sheet, game.setting))
    copy = game.set(Actor("", "Copy", game.system.sheets.sheet_type()), text)
    assert copy.sheet.children == {"Una": 60, "Bran": 66}

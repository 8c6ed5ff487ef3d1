"""Each law's check can fail: a short play keeps the law, and breaches it once a rule of the bot is broken."""

import pkgutil
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import pytest

from bot.refusal import Refusal
from bot.services.core.prompts import Waiting
from bot.services.models.records import ChronicleEntry
from bot.services.router import ROUTER
from tests.laws import LAWS
from tests.laws import law1_one_result as law1
from tests.laws import law2_shown_is_true as law2
from tests.laws import law3_undo as law3
from tests.laws import law4_one_press as law4
from tests.laws import law5_bonuses as law5
from tests.laws import law6_hidden as law6
from tests.laws import law7_nothing_lost as law7
from tests.laws import law8_nothing_gained as law8
from tests.laws import law9_totals as law9
from tests.laws.family_agreement import FamiliesAgree
from tests.laws.machine.play import Breach, Law
from tests.laws.replay import replay, shorten

Break = Callable[[pytest.MonkeyPatch], None]


def replacing(name: str, value: object) -> Break:
    return lambda patch: patch.setattr(f"bot.{name}", value)


def returning(name: str, result: object) -> Break:
    return replacing(name, lambda *_, **__: result)


def skipping(name: str, result: object = None) -> Break:
    async def skipped(*_, **__):
        return result

    return replacing(name, skipped)


def wrapping(name: str, wrapper: Callable) -> Break:
    """`wrapper` gets the real function, and then its arguments."""

    def apply(patch):
        real = pkgutil.resolve_name(f"bot.{name}")
        patch.setattr(f"bot.{name}", lambda *given, **named: wrapper(real, *given, **named))

    return apply


def refusing(verb: str) -> Break:
    async def refuse(*_):
        raise Refusal("No.")

    return lambda patch: patch.setitem(ROUTER.handlers, verb, ROUTER.handlers[verb]._replace(function=refuse))


def saving_sheets_with(**fields) -> Break:
    """Every change to a sheet also sets these fields."""

    def save(real, context, character, *more, **named):
        if character.id in context.state.characters:
            character = character.but(sheet=character.sheet.but(**fields))
        return real(context, character, *more, **named)

    return wrapping("services.core.transaction.CampaignTransaction.save", save)


def both(first: Break, second: Break) -> Break:
    def apply(patch):
        first(patch)
        second(patch)

    return apply


def without_pings(real, *given, **named):
    return replace(real(*given, **named), mention=())


def made_private(real, *given, **named):
    return replace(real(*given, **named), private=True)


def without_its_text(real, context, character, data, _text, *more, **named):
    return real(context, character, data, "Something", *more, **named)


async def not_on_redo(real, context, row, record):
    if not record.undoes:
        await real(context, row, record)


async def giving_actions_back(real, context, row, record):
    await real(context, row, record)
    fights = {
        key: fight.but(fighters={each: fighter.but(acted=False) for each, fighter in fight.fighters.items()})
        for key, fight in context.campaign.fights.items()
    }
    context.save_campaign(context.campaign.but(fights=fights))


def forgetting_training_with_a_note(real, context, character, *more, **named):
    if character.sheet.notes:
        character = character.but(sheet=character.sheet.but(trained=False))
    return real(context, character, *more, **named)


def negated(real, *given):
    return -real(*given)


def without_the_last(real, *given):
    return real(*given)[:-1]


def without_its_modifier(real, *given):
    return real(*given).but(modifier=0)


def as_if_not_called(real, context, roll):
    return real(context, replace(roll, call=""))


def with_a_line_of_chronicle(real, context, *more):
    context.row.chronicle.append(ChronicleEntry("Ida spoke."))
    return real(context, *more)


class Fault(NamedTuple):
    law: type[Law]
    breach: str
    """Words of the breach that it causes."""
    apply: Break
    game: str
    steps: tuple[str, ...]


NO_REQUESTS = returning("services.core.rights.Rights.must_ask", False)
NO_PAUSE = replacing("services.core.double_taps._MILLISECONDS", 0)
REQUEST = ("gm /session start", "p1 /character set entries:motivation Get rich")
NOTE = "p1 /character set entries:note ink000001"
FIGHT = "gm /fight start foes:Spy who:Ida"
TURNS = ("gm /turn start names:Ida, Bo", "gm press Next")
SHOT = "p1 /pendragon shoot target:Spy weapon:Bow ~[19]"
ODDS = "p1 /odds what:Knowledge difficulty:9"

A_DUEL = "gm /fight start foes:Spy who:Ida"
TWO_FOES = "gm /fight start foes:2 Spy who:Ida"
A_BOLD_ATTACK = "p1 /forge attack target:Spy modifier:2"
A_REWARDED_ROLL = "p1 /roll what:Knowledge difficulty:17 ~[20]"

FAULTS = (
    Fault(law1.RoutesAgree, "differ in the refusal", refusing("roll"), "essence", ("p1 /roll what:Brawn",)),
    Fault(
        law1.RoutesAgree,
        "differ in the options",
        wrapping("services.fights.choosing._weapons", without_the_last),
        "forge",
        (A_DUEL, A_BOLD_ATTACK),
    ),
    Fault(
        law1.RoutesAgree,
        "(?s)differ in the dice.*press More",
        wrapping("engines.fights.attacks.command_of", without_its_modifier),
        "forge",
        (A_DUEL, A_BOLD_ATTACK),
    ),
    Fault(
        law1.RoutesAgree,
        "(?s)differ in the dice.*press Again",
        wrapping("engines.registry.restored", without_its_modifier),
        "forge",
        (A_BOLD_ATTACK,),
    ),
    Fault(
        law1.RoutesAgree,
        "(?s)differ in the sheets.*/call",
        wrapping("services.rolling.calls.calls.perform", as_if_not_called),
        "essence",
        (A_REWARDED_ROLL,),
    ),
    Fault(
        law1.RoutesAgree,
        "differ in the fight",
        returning("services.rolling.game_rolls.counted_in", None),
        "pendragon",
        (A_DUEL, SHOT),
    ),
    Fault(
        law1.RoutesAgree,
        "(?s)differ in the offers.*/say",
        returning("services.rolling.roll_posts.open_prompts", Waiting([], [])),
        "essence",
        (A_REWARDED_ROLL,),
    ),
    Fault(
        law1.RoutesAgree,
        "(?s)differ in the recap.*press Attack",
        wrapping("services.rolling.roll_posts.summaries", without_the_last),
        "pendragon",
        ("gm /fight start foes:2 Spy who:Ida", "p1 /pendragon melee opponent:Spy 1 weapon:Sword ~[19, 19, 19, 19]"),
    ),
    Fault(
        law1.RoutesAgree,
        "differ in the chronicle",
        wrapping("services.table.speech.reveal_npcs", with_a_line_of_chronicle),
        "essence",
        ("p1 /roll what:Brawn",),
    ),
    Fault(
        law2.WaitingIsTrue, "not pinged", wrapping("services.core.prompts.request", without_pings), "essence", REQUEST
    ),
    Fault(law2.WaitingIsTrue, "/pending lacks", skipping("services.table.pending.waiting", []), "essence", REQUEST),
    Fault(
        law2.WaitingIsTrue,
        "whose “Roll” is refused",
        refusing("answer"),
        "essence",
        ("gm /call what:Brawn", "p1 press Roll"),
    ),
    Fault(law2.ButtonsWork, "only refuses", refusing("edit"), "essence", ("p1 /sheet private:True", "p1 press Edit")),
    Fault(
        law2.RequestsListTheirChanges,
        "The request said only",
        wrapping("services.core.prompts.request", without_its_text),
        "essence",
        (*REQUEST, "gm press Grant"),
    ),
    Fault(
        law3.RedoRestores,
        "Undo and then Redo changed",
        wrapping("services.journal.restoring.revert", not_on_redo),
        "essence",
        (NOTE, "p1 /undo", "p1 press Redo"),
    ),
    Fault(
        law3.UndoTakesWhatWasSeen,
        "gm saw nothing",
        wrapping("services.characters.sheet_changes.apply_or_request", made_private),
        "essence",
        (NOTE, "gm /undo"),
    ),
    Fault(
        law3.EarlierRoundsStayApart,
        "changed who has acted",
        wrapping("services.journal.restoring.revert", giving_actions_back),
        "forge",
        (FIGHT, "p2 /character set entries:note x", "gm press Next round ~[1,1,1,1]", "p1 press Attack", "p2 /undo"),
    ),
    Fault(law4.DoubleTapsAreHarmless, "not dropped", NO_PAUSE, "essence", (*TURNS, "gm press Next", "gm tap in place")),
    Fault(
        law4.DoubleTapsAreHarmless,
        "acted twice",
        NO_PAUSE,
        "forge",
        (
            "gm /character set entries:Energy 5 character:Ida",
            "gm /fight start foes:3 Spy who:Ida",
            *("p1 press Careful", "p1 press More", "p1 press Attack again", "p1 tap again"),
        ),
    ),
    Fault(
        law4.PressesActOnWhatTheyShowed,
        "after that round was over",
        both(NO_PAUSE, returning("services.fights.settling._require_round", None)),
        "forge",
        (FIGHT, "gm press Next round", "gm tap again"),
    ),
    Fault(
        law5.BonusesHelp,
        "A penalty helps",
        wrapping("engines.sheets.effects.total", negated),
        "essence",
        (ODDS, "p1 /character effect name:Cursed modifier:-2", ODDS),
    ),
    Fault(
        law6.TelltalesStayHidden,
        "A player reads",
        returning("services.core.rights.Rights.reads", True),
        "essence",
        ("p1 /sheet character:Spy",),
    ),
    Fault(
        law6.TwinsLookAlike,
        "depends on a secret",
        returning("services.core.rights.Rights.knows", True),
        "essence",
        ("p1 /sheet character:Mor",),
    ),
    Fault(
        law7.TypedTextStays,
        "nobody asked for that",
        saving_sheets_with(notes=()),
        "essence",
        ("p2 /character create name:Cal entries:note ink000001", "p2 /character set entries:Brawn d4"),
    ),
    Fault(
        law7.TextExportsAreWhole,
        "imports as another sheet",
        wrapping("engines.editing.whole_sheet.as_entries", without_the_last),
        "essence",
        ("gm /character export character:Ida", "gm /character import file:txt name:Copy"),
    ),
    Fault(
        law7.UnsavedSheetsOpen,
        "cannot be discarded",
        refusing("edit-discard"),
        "essence",
        ("p1 /sheet", "p1 press Edit", "p1 pick Description", 'p1 fill ["Tall"]', "p1 press Discard"),
    ),
    Fault(
        law7.FormsAreFresh,
        "uses ids again",
        replacing("ui.rendering.controls.numbered", lambda _serial, action: action),
        "essence",
        ("p1 /world zero", "p1 /world zero"),
    ),
    Fault(law8.NoBetterValues, "a better value for nothing", NO_REQUESTS, "essence", REQUEST),
    Fault(
        law8.NoBetterValues,
        "eased their own",
        NO_REQUESTS,
        "pendragon",
        ("gm /session start", "p1 /pendragon cast spell:Bladesharp ~[2]", "p1 /pendragon rest"),
    ),
    Fault(
        law8.OneActionARound,
        "A second action",
        returning("services.rolling.game_rolls.refuse_second_action", None),
        "pendragon",
        (FIGHT, SHOT, SHOT),
    ),
    Fault(
        law8.OneActionARound,
        "A second action.*Careful.*Spy 1",
        returning("engines.fights.attacks.is_further_attack", True),
        "forge",
        (TWO_FOES, "p1 press Careful", "p1 /forge attack target:Spy 1"),
    ),
    Fault(
        law8.OneActionARound,
        "A second action.*Careful.*Spy 3",
        replacing("engines.fights.energy.FURTHER_ATTACK_COST", 1),
        "forge",
        (
            "gm /fight start foes:3 Spy who:Ida",
            "p1 press Careful",
            "p1 /forge attack target:Spy 2",
            "p1 /forge attack target:Spy 3",
        ),
    ),
    Fault(
        law8.OneActionARound,
        "A second action.*Guard",
        returning("engines.fights.attacks.is_further_attack", True),
        "forge",
        (TWO_FOES, "p1 press More", "p1 pick Guard", "p1 /forge attack target:Spy 1"),
    ),
    Fault(
        law8.OneTurnARound,
        "a second turn",
        wrapping("services.turns.turns._save", lambda real, context, turn: real(context, turn.but(round=1))),
        "essence",
        (*TURNS, "gm press Next", "gm press Next", "gm press Next"),
    ),
    Fault(
        law8.OnceAYear,
        "trained was cleared",
        wrapping("services.core.transaction.CampaignTransaction.save", forgetting_training_with_a_note),
        "pendragon",
        ("gm /pendragon winter", "p1 /pendragon train ability:Sword", NOTE),
    ),
    Fault(
        law8.NoYearIsSpared,
        "spared 4 years",
        NO_REQUESTS,
        "pendragon",
        ("gm /session start", "p2 /character set entries:Age 26"),
    ),
    Fault(
        law2.PingsSayWhy,
        "does not say why",
        returning("ui.rendering.messages._reason", ""),
        "pendragon",
        ("gm /pendragon winter",),
    ),
    Fault(
        law9.TotalsAreKept,
        "changed these totals",
        replacing("engines.sharing.handing.without", lambda sheet, _thing: sheet),
        "essence",
        ("gm /loot add items:Crown", "p1 press Take", "p2 press Take", "table race Crown"),
    ),
    Fault(
        FamiliesAgree,
        "their own says Age 21",
        returning("services.core.relatives.following", []),
        "pendragon",
        ("p1 /pendragon heir name:Una", "p1 /character set entries:Age 21 character:Una"),
    ),
)


def test_every_law_has_a_fault():
    assert {fault.law for fault in FAULTS} == set(LAWS)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{fault.law.__name__}: {fault.breach}")
async def test_a_broken_rule_is_noticed(fault, monkeypatch):
    await replay(fault.game, fault.steps, [fault.law])
    fault.apply(monkeypatch)
    with pytest.raises(Breach, match=fault.breach):
        await replay(fault.game, fault.steps, [fault.law])


async def test_a_failing_play_is_shortened_to_the_steps_that_it_needs(monkeypatch):
    NO_REQUESTS(monkeypatch)
    steps = ["p2 /roll what:Brawn", REQUEST[0], NOTE, REQUEST[1], "gm /party"]
    assert await shorten("essence", steps, [law8.NoBetterValues]) == list(REQUEST)

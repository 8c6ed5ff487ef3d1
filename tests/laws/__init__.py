"""What must hold after any sequence of commands, presses, forms, undos and restarts, in every game.

Each law is a module here, and joins by a line in `LAWS`. `machine/` plays the table at random while they watch.
"""

from tests.laws.family_agreement import FamiliesAgree
from tests.laws.law1_one_result import RoutesAgree
from tests.laws.law2_shown_is_true import ButtonsWork, PingsSayWhy, RequestsListTheirChanges, WaitingIsTrue
from tests.laws.law3_undo import EarlierRoundsStayApart, RedoRestores, UndoTakesWhatWasSeen
from tests.laws.law4_one_press import DoubleTapsAreHarmless, PressesActOnWhatTheyShowed
from tests.laws.law5_bonuses import BonusesHelp
from tests.laws.law6_hidden import TelltalesStayHidden, TwinsLookAlike
from tests.laws.law7_nothing_lost import FormsAreFresh, TextExportsAreWhole, TypedTextStays, UnsavedSheetsOpen
from tests.laws.law8_nothing_gained import NoBetterValues, NoYearIsSpared, OnceAYear, OneActionARound, OneTurnARound
from tests.laws.law9_totals import TotalsAreKept

LAWS = (
    RoutesAgree,
    *(WaitingIsTrue, PingsSayWhy, ButtonsWork, RequestsListTheirChanges),
    *(RedoRestores, UndoTakesWhatWasSeen, EarlierRoundsStayApart),
    *(DoubleTapsAreHarmless, PressesActOnWhatTheyShowed),
    BonusesHelp,
    *(TelltalesStayHidden, TwinsLookAlike),
    *(TypedTextStays, TextExportsAreWhole, UnsavedSheetsOpen, FormsAreFresh),
    *(NoBetterValues, OneActionARound, OneTurnARound, OnceAYear, NoYearIsSpared),
    TotalsAreKept,
    FamiliesAgree,
)

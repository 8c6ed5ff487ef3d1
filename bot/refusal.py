"""The one way to say no."""


class Refusal(Exception):
    """Input that cannot be acted on. The message, in `bot.text.markup`, names the cause and shows a form that works."""

    def __init__(self, message: str = "", *, typed: str = "", tapped: str = "") -> None:
        """`typed` ends the message where entries, dice or options can be typed, and `tapped` ends it elsewhere."""
        super().__init__(" ".join(filter(None, (message, typed))))
        self.without_syntax = " ".join(filter(None, (message, tapped)))
        """The message for a button, a menu, or a form that has no box for such text."""

    def after(self, opening: str) -> "Refusal":
        """This refusal, with words before it that say what it is about."""
        return Refusal(opening, typed=str(self), tapped=self.without_syntax)


class AlreadySo(Refusal):
    """A change that a sheet has had already. Among several characters, it does not hold the others back."""

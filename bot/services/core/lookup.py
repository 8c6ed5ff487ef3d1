"""Finds a campaign's characters for one caller. An NPC that is hidden from them is treated as not there."""

import re
from collections.abc import Iterable

from bot.engines.sheets import quoting
from bot.engines.sheets.names import MAX_NAME, fold, pick
from bot.refusal import Refusal
from bot.services.core.rights import Rights
from bot.services.models.documents import MAX_CHARACTERS, Character
from bot.services.runtime.cache import CampaignState
from bot.text.markup import code
from bot.text.wording import listing

MENTION = re.compile(r"<@!?(\d+)>")
PARTY = "party"
MAX_LISTED = 100


class CharacterLookup:
    """Each `require` method takes a typed name, or an id as `key`, or neither for the caller's own character."""

    def __init__(self, state: CampaignState, rights: Rights) -> None:
        self._state = state
        self._rights = rights
        self.abbreviated: set[str] = set()
        """The ids of the characters that this command named by their first letters."""

    def own(self, user_id: int | None = None) -> list[Character]:
        """A player's characters who are not retired. By default, the caller's."""
        user_id = self._rights.user_id if user_id is None else user_id
        return [each for each in self._state.characters.values() if each.owner == user_id and not each.retired]

    def known(self) -> list[Character]:
        """All but the NPCs that are hidden from the caller."""
        return list(filter(self._rights.knows, self._state.characters.values()))

    def not_retired(self) -> list[Character]:
        return by_name(each for each in self._state.characters.values() if not each.retired)

    def party(self) -> list[Character]:
        """The player characters who are not retired, in alphabetical order."""
        return by_name(each for each in self._state.characters.values() if not each.npc and not each.retired)

    def require_party(self) -> list[Character]:
        if party := self.party():
            return party
        raise Refusal(f"The party is empty. A player joins it with {code('/character create')}.")

    def require_room(self, number: int) -> None:
        if len(self._state.characters) + number > MAX_CHARACTERS:
            raise Refusal(f"A campaign holds at most {MAX_CHARACTERS} characters. Delete some first.")

    def default(self, user_id: int | None = None) -> Character | None:
        """A player's active character, or else their only one. By default, the caller's."""
        user_id = self._rights.user_id if user_id is None else user_id
        active = self._state.characters.get(self._state.campaign.active.get(user_id, ""))
        if active and active.owner == user_id and not active.retired:
            return active
        own = self.own(user_id)
        return own[0] if len(own) == 1 else None

    def find(self, name: str) -> Character | None:
        """The character with exactly this name, if the caller knows of it."""
        key = fold(name)
        found = next((each for each in self._state.characters.values() if fold(each.name) == key), None)
        return found if found and self._rights.knows(found) else None

    def require(self, name: str | None = None, *, key: str | None = None) -> Character:
        if key is not None:
            character = self._state.characters.get(key)
            if character is None or not self._rights.knows(character):
                raise Refusal(f"That character is not in this campaign any more. See {code('/character list')}.")
            return character
        if name is None:
            return self.default() or self._only_retired()
        if exact := self.find(name):
            return exact
        if mention := MENTION.fullmatch(name):
            return self._of_player(int(mention[1]))
        known = {each.name: each for each in self.known()}
        character = known[pick(name, known, "character", hint=f"{code('/character list')} shows who there is.")]
        self.abbreviated.add(character.id)
        return character

    def _of_player(self, user_id: int) -> Character:
        if character := self.default(user_id):
            return character
        plays = listing(each.name for each in self.own(user_id))
        advice = f"plays {plays}. Name one of them" if plays else f"has no character. See {code('/character list')}"
        raise Refusal(f"{self._state.name_of(user_id)} {advice}.")

    def _only_retired(self) -> Character:
        """The caller's one retired character. Otherwise refuse, and say how to name or make one."""
        if own := self.own():
            raise Refusal(
                f"You play {listing(each.name for each in own)}.",
                typed=f"Name one in {code('character:')}, or make one your default with {code('/character use')}.",
                tapped=f"Make one your default with {code('/character use')}.",
            )
        retired = [each for each in self._state.characters.values() if each.owner == self._rights.user_id]
        if len(retired) == 1:
            return retired[0]
        start = f"Name one in {code('character:')}, or make" if self.known() else "Make"
        raise Refusal(
            f"You have no character in {self._state.campaign.name}. {start} your own with {code('/character create')}."
        )

    def require_readable(self, name: str | None = None, *, key: str | None = None) -> Character:
        return self._rights.require_readable(self.require(name, key=key))

    def require_controlled(self, name: str | None = None, *, key: str | None = None) -> Character:
        character = self.require(name, key=key)
        if not self._rights.controls(character):
            keeper = f"{self._state.name_of(character.owner)} or a GM" if character.owner else "a GM"
            raise Refusal(f"Only {keeper} can act for {character.name}.")
        return character

    def require_acting(self, name: str | None = None, *, key: str | None = None) -> Character:
        """Controlled by the caller, and not retired."""
        return self.require_controlled(name, key=key).require_playing()

    def require_editable(self, name: str | None = None, *, key: str | None = None) -> Character:
        """Controlled and readable by the caller, and not retired."""
        return self._rights.require_readable(self.require_acting(name, key=key))

    def require_several(self, typed: str | None) -> list[Character]:
        """The characters that a list or `party` names, each once.

        Each is checked as by `require_acting`, and only a GM may name more than one.
        """
        if typed is None:
            return [self.require_acting()]
        names = self.listed(typed)
        if len(names) > 1:
            self._rights.require_gm("act for several characters at once")
        return list({each.id: each for each in map(self.require_acting, names)}.values())

    def listed(self, typed: str) -> list[str]:
        """The names and mentions in a list, with `party` written out. A character's own name is never taken apart."""
        known = {fold(each.name) for each in self.known()}
        if fold(typed) in known:
            return [typed]
        pieces = _rejoined([each for piece in quoting.pieces(typed) for each in _mentions_apart(piece)], known)
        names = [name for piece in pieces for name in _pluses_apart(piece, known)]
        is_exact = all(fold(name) in known or fold(name) == PARTY for name in names)
        if not names or (not is_exact and any(name.startswith(fold(typed)) for name in known)):
            return [typed]
        if len(names) > MAX_LISTED:
            raise Refusal(f"A list holds at most {MAX_LISTED} names. Shorten it, or write {code(PARTY)}.")
        names = list({fold(name): name for name in names}.values())
        party = [each.name for each in self.require_party()] if any(_is_party(name, known) for name in names) else []
        return [each for name in names for each in (party if _is_party(name, known) else [name])]


def by_name(characters: Iterable[Character]) -> list[Character]:
    return sorted(characters, key=lambda character: fold(character.name))


def _is_party(name: str, known: set[str]) -> bool:
    return fold(name) == PARTY and PARTY not in known


def _mentions_apart(piece: str) -> list[str]:
    """Mentions need no commas between them."""
    return [piece] if MENTION.sub("", piece).strip() else [found[0] for found in MENTION.finditer(piece)]


def _pluses_apart(piece: str, known: set[str]) -> list[str]:
    """A plus joins names as a comma does, if each part begins a known name. Otherwise it is part of a name."""
    parts = [part.strip() for part in piece.split("+")]
    are_names = all(
        MENTION.fullmatch(part) or (part and any(name.startswith(fold(part)) for name in known)) for part in parts
    )
    return parts if len(parts) > 1 and are_names and fold(piece) not in known else [piece]


def _rejoined(pieces: list[str], known: set[str]) -> list[str]:
    """The pieces of a list, with those that together spell a known name joined again."""
    names = []
    start = 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + MAX_NAME // 3), start + 1, -1)
        end = next((end for end in ends if fold(", ".join(pieces[start:end])) in known), start + 1)
        names.append(", ".join(pieces[start:end]))
        start = end
    return names

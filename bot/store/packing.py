"""How a journal row's JSON is stored: deflated, against a dictionary of what most rows hold."""

import asyncio
import zlib

_PLAIN = b"{"
"""Rows from 1.0.0 are the JSON itself."""
_DEFLATED = b"\x01"
_WINDOW = -12
_SLOW_TO_PACK = 64 * 1024

# Stored rows cannot be read without these very bytes. Another dictionary needs another first byte.
_DICTIONARY = (
    rb'"format":1,"id":"","name":"","sheet":{"description":"","notes":[],"counters":{},"attributes":{"'
    rb'"owner":"","npc":false,"revealed":false,"shared":false,"retired":false,"era":0,"rolled":false}]]'
    rb'"quotes":"","again":{"move":{"verb":"","other":"","fields":[["","footer":"'
    rb'","heading":"Changed by ","tone":"plain"},"subjects":["'
    rb'"],"tallies":[["","deltas":[["characters","",["sheet","'
    rb" attacks damage wound armour Health Stamina Agility Intellect Presence Willpower Acuity Athletics Stealth "
    rb"Sword Brawn d Charisma d Knowledge d Resolve d Understanding d Strength + "
    rb'{"card":{"title":"Critical success","body":"Fumble, fumble\n, critical\n, failure\n, success\n'
    rb" dice: 2 base + 1 aptitude + 1 skill\nComplexity 3 (Challenging), Difficulty 1\n"
    b"\\u0001 \xe2\x86\x92 \\u0001"
    rb' successes\u0001","heading":" wins","body":"\u0001\u0001\n\n\u0001 against '
    rb' successes","body":"d10: \nHighest of \u0001\nAgainst 5: \u0001\u0001, \u0001: rolls \u0001] = \u0001'
    rb'","tone":"great"},"subjects":["","tone":"plain"},"subjects":["'
    rb'"throws":[{"by":null,"sides":10,"faces":[]},{"by":"","sides":12,"faces":[","sides":6,"faces":['
    rb'{"card":{"title":"Failure","body":"\u0001\nDifficulty 5: easy for the skilled","tone":"bad"},"subjects":["'
    rb'{"card":{"title":"Success","body":"\u0001","heading":" rolls ","tone":"good"},"subjects":["'
    rb'"],"roller":"","merit":0.5,"throws":[{"by":"","sides":20,"faces":[]}],"rank":"gm"}'
)
# A small window and hash table make it quick to copy, which is much of the cost for a short row.
_PACKER = zlib.compressobj(6, zlib.DEFLATED, _WINDOW, 4, zdict=_DICTIONARY)


def pack(text: bytes) -> bytes:
    packer = _PACKER.copy()
    return _DEFLATED + packer.compress(text) + packer.flush()


async def pack_in_background(text: bytes) -> bytes:
    """`pack`, in a thread if the text is long."""
    return pack(text) if len(text) < _SLOW_TO_PACK else await asyncio.to_thread(pack, text)


def unpack(data: bytes) -> str:
    if data.startswith(_PLAIN):
        return data.decode()
    return zlib.decompressobj(_WINDOW, zdict=_DICTIONARY).decompress(data[1:]).decode()

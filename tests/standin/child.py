"""Runs a module as a program, with discord.py pointed at the stand-in and nothing but loopback in reach.

python -m tests.standin.child STAND_IN_URL MODULE [ARGUMENT...]
"""

import runpy
import sys

import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

_LOOPBACK = ("127.0.0.1", "::1")
_NAMING = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
_ADDRESSING = ("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg")


def confine(event, arguments):
    """An audit hook."""
    if event in _NAMING:
        host = arguments[0]
    elif event in _ADDRESSING and arguments[1] is not None:
        host = arguments[1][0]
    else:
        return
    if host not in _LOOPBACK:
        raise PermissionError(f"only loopback is in reach, not {host!r}")


def redirect(url, assign=setattr):
    assign(Route, "BASE", f"{url}/api")
    assign(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"{url}/gateway"))


if __name__ == "__main__":
    sys.addaudithook(confine)
    stand_in, module = sys.argv.pop(1), sys.argv.pop(1)
    redirect(stand_in)
    runpy.run_module(module, run_name="__main__")

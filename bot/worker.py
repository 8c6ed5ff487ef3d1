"""Heavy work, in a process of its own: a thread cannot be stopped, and a process can."""

import asyncio
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import IO, Any, TypeVar

from bot.refusal import Refusal

T = TypeVar("T")

SECONDS = 2.0
MEMORY = 512 * 2**20
MOST_WAITING = 64
LONGEST_WAIT = 5.0
LIBRARIES = ("icepool", "PIL.ImageDraw", "PIL.ImageFont", "PIL.PngImagePlugin")

_LOADING_SECONDS = 30.0
# The process gets what Python needs to start, and so none of the bot's secrets.
_INHERITED = ("PATH", "SYSTEMROOT", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")


def _busy() -> Refusal:
    return Refusal("Too many odds and charts are being worked out just now. Ask again in a few seconds.")


class Worker:
    """Runs one job at a time in a warm process, which starts on first use and again after a job is stopped.

    Memory is bounded where the system allows it (not on Windows); time is bounded everywhere.
    """

    def __init__(self, *, seconds: float = SECONDS, memory: int = MEMORY, preload: tuple[str, ...] = LIBRARIES) -> None:
        """`preload` names the modules that jobs import late, so that loading them is not held against a job."""
        self._seconds = seconds
        self._arguments = [str(seconds), str(memory), *preload]
        # One thread talks to the process. It needs nothing of the event loop, so any kind of loop will do.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="worker")
        self._starting = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._waiting = 0
        self._closed = False

    async def run(self, function: Callable[..., T], *args: Any) -> T:
        """`function(*args)`, all of which must pickle. A job that needs too much time or memory is refused."""
        if self._waiting >= MOST_WAITING:
            raise _busy()
        self._waiting += 1
        try:
            loop = asyncio.get_running_loop()
            result: T = await loop.run_in_executor(self._thread, self._call, (function, args), time.perf_counter())
            return result
        finally:
            self._waiting -= 1

    async def close(self) -> None:
        """Stop the process. Jobs that have not finished are refused."""
        if not self._closed:
            self._closed = True
            await asyncio.to_thread(self._shut_down)

    def _shut_down(self) -> None:
        with self._starting:
            if process := self._process:
                process.kill()
        self._thread.shutdown()
        self._discard()

    def _call(self, job: object, asked_at: float) -> Any:
        if time.perf_counter() - asked_at > LONGEST_WAIT:
            raise _busy()
        request = pickle.dumps(job)
        process = self._running()
        assert process.stdin and process.stdout
        kind = ""
        try:
            _send(process.stdin, request)
            kind, answer = pickle.load(process.stdout)
            if kind == "started":
                kind, answer = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self._discard()
            if self._closed:
                raise _busy() from None
            if not kind:
                raise RuntimeError("the worker process ended before it began its job") from error
            raise Refusal(
                f"That is too large to work out within {self._seconds:g} seconds. Ask about fewer dice, or fewer sides."
            ) from None
        if kind == "done":
            return answer
        raise Refusal(answer) if kind == "refused" else RuntimeError(f"a job failed in the worker process:\n{answer}")

    def _running(self) -> "subprocess.Popen[bytes]":
        with self._starting:
            if self._closed:
                raise _busy()
            if not self._process or self._process.poll() is not None:
                self._discard()
                environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, *self._arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=environment | {"PYTHONPATH": os.pathsep.join(entry or "." for entry in sys.path)},
                    start_new_session=True,  # Ctrl-C is for the parent to handle.
                )
            return self._process

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve(seconds: float, memory: int, preload: list[str]) -> None:
    """Answer jobs until the parent closes the pipe, or is gone."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not land among the replies.
    nowhere = os.open(os.devnull, os.O_WRONLY)

    def allow(time_left: float) -> None:
        # faulthandler's watchdog needs no GIL, so it ends even one long multiplication, and even with no parent left.
        faulthandler.dump_traceback_later(time_left, exit=True, file=nowhere)

    allow(_LOADING_SECONDS)
    for name in preload:
        import_module(name)
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    while True:
        request = pickle.load(sys.stdin.buffer)
        try:
            allow(_LOADING_SECONDS)
            function, args = pickle.loads(request)
            _send(replies, ("started", None))
            allow(seconds)
            reply = pickle.dumps(("done", function(*args)))
        except Refusal as refusal:
            reply = pickle.dumps(("refused", str(refusal)))
        except MemoryError:
            return
        except Exception:
            reply = pickle.dumps(("failed", traceback.format_exc()))
        faulthandler.cancel_dump_traceback_later()
        replies.write(reply)
        replies.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _serve(float(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
    os._exit(0)

"""The program that a worker runs. It reads pickled jobs from standard input, and writes back their outcomes."""

import faulthandler
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from importlib import import_module
from typing import IO

from bot.refusal import Refusal
from bot.workers import memory_limit
from bot.workers.memory_limit import Enforcement

_LOADING_SECONDS = 30.0
# Libraries such as icepool cache without bound. A process that holds on to more objects than this is replaced.
_MAX_OBJECTS = 1_000_000


class _Interrupted(BaseException):
    """The job has used up its CPU time. Not an `Exception`, so that the job does not catch it."""


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve(seconds: float, cpu_seconds: float, memory: int, preload: list[str]) -> None:
    """Answer jobs until the pipe closes. A job is interrupted after `cpu_seconds`; the process ends after `seconds`."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not land among the replies.
    nowhere = os.open(os.devnull, os.O_WRONLY)

    def exit_after(time_left: float) -> None:
        # faulthandler's watchdog needs no GIL, so it ends even one long multiplication, and even with no parent left.
        faulthandler.dump_traceback_later(time_left, exit=True, file=nowhere)

    exit_after(_LOADING_SECONDS)
    for name in preload:
        import_module(name)
    must_watch = memory_limit.impose(memory) is Enforcement.WATCH
    while True:
        faulthandler.cancel_dump_traceback_later()
        request = pickle.load(sys.stdin.buffer)
        exit_after(_LOADING_SECONDS)
        job = _load(request)
        # The job has its own copy of an uploaded file.
        del request
        send(replies, True)
        exit_after(seconds)
        with memory_limit.watched(memory) if must_watch else nullcontext():
            reply = _run(job, cpu_seconds)
        exit_after(_LOADING_SECONDS)
        replies.write(reply)
        send(replies, sys.getallocatedblocks() > _MAX_OBJECTS)


def _load(request: bytes) -> Callable[[], object]:
    """Unpickle a job, which imports its modules. If that fails, return a job that fails in the same way."""
    try:
        job: Callable[[], object] = pickle.loads(request)
    except Exception:
        return partial(pickle.loads, request)
    return job


def _run(job: Callable[[], object], cpu_seconds: float) -> bytes:
    try:
        return pickle.dumps(("done", _call_within(job, cpu_seconds)))
    except _Interrupted:
        return pickle.dumps(("interrupted", None))
    except Refusal as refusal:
        return pickle.dumps(("refused", str(refusal)))
    except MemoryError:
        raise
    except Exception:
        return pickle.dumps(("failed", traceback.format_exc()))


def _call_within(job: Callable[[], object], cpu_seconds: float) -> object:
    """Call the job, and raise `_Interrupted` in it after `cpu_seconds`. 0 is no limit. Windows has no such timer."""
    if not hasattr(signal, "setitimer"):
        return job()

    def interrupt(*_: object) -> None:
        raise _Interrupted

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        return job()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, MemoryError):
        _serve(float(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
    os._exit(0)

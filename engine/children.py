"""The one way to run a function in another process: for work that could hang, abort or hog the GIL.

Messages are pickle frames on the child's standard input and output. What a library prints goes to
a log. A child ends when its input does, so however its parent dies, it leaves no orphan.
"""

import faulthandler
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from subprocess import PIPE, Popen
from typing import Any, Self, TypeVar

from .. import PossiblesError
from . import notices, threads
from .system import DETACHED, on_termination

Result = TypeVar("Result")
CALL, NOTE, RESULT, ERROR, END = range(5)


class ChildError(PossiblesError):
    """A child ended with no answer."""


class HungError(ChildError):
    """A child's watchdog ended it."""


class _Channel:
    """One end of the two pipes. Any thread may send."""

    def __init__(self, reader: Any, writer: Any) -> None:
        self._reader, self._writer, self._sending = reader, writer, threading.Lock()

    def send(self, kind: int, value: object = None) -> None:
        with self._sending, suppress(OSError, ValueError):  # `receive` will find the other end gone
            pickle.dump((kind, value), self._writer, protocol=5)  # which copies no array
            self._writer.flush()

    def receive(self) -> tuple[int, Any]:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            return pickle.load(self._reader)  # type: ignore[no-any-return]
        return END, None


class Child:
    """Use it in a `with`. After `end`, a call that is running has `linger_s` in which to finish."""

    def __init__(self, *, log: str = notices.LOG, linger_s: float = 0.0) -> None:
        self._log = log
        command = [sys.executable, "-P", "-c", f"import {__name__} as c; c.serve({linger_s})"]
        try:
            with notices.open_log(log) as errors:
                self.process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, **DETACHED)
        except OSError as error:
            raise ChildError(f"a process could not start: {error.strerror}") from error
        self._channel = _Channel(self.process.stdout, self.process.stdin)

    def call(
        self,
        function: Callable[..., Result],
        *arguments: object,
        hear: Callable[[Any], object] = lambda _: None,
        within_s: float | None = None,
    ) -> Result:
        """Return or raise what the function does there. `hear` gets whatever it tells meanwhile."""
        began_s = time.monotonic()
        self._channel.send(CALL, (function, arguments, within_s))
        while (message := self._channel.receive())[0] == NOTE:
            hear(message[1])
        kind, value = message
        if kind == RESULT:
            return value  # type: ignore[no-any-return]
        if kind == ERROR:
            raise value
        is_late = within_s and time.monotonic() - began_s > within_s
        where = notices.log_path(self._log)
        if is_late:
            raise HungError(f"a child process hung; see {where}")
        raise ChildError(f"a child process died; see {where}")

    def tell(self, note: object) -> None:
        """Put something in the child's `inbox`."""
        self._channel.send(NOTE, note)

    def end(self) -> None:
        """Have it end. Any thread may ask, and none waits."""
        self._channel.send(END)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError), self.process:
            self.end()


def call(function: Callable[..., Result], *arguments: object) -> Result:
    """Call a module's function in a child of its own."""
    with Child() as child:
        return child.call(function, *arguments)


# The rest runs in the child.

inbox: SimpleQueue[Any] = SimpleQueue()  # what the parent tells, and None once `ending` is set
ending = threading.Event()
_parent: _Channel


def tell(note: object) -> None:
    """Give something to the `hear` of the call that is running."""
    _parent.send(NOTE, note)


def watchdog(within_s: float) -> None:
    """Die unless called again in time. It works even if a library spins with the GIL held."""
    faulthandler.dump_traceback_later(within_s, exit=True)


def serve(linger_s: float) -> None:
    global _parent
    # On Windows, a thread that waits on descriptor 0 itself hangs the loading of some DLLs.
    _parent = _Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        Path.cwd()
    except OSError:  # it has been deleted, and numba cannot compile without one
        os.chdir(os.sep)
    calls: SimpleQueue[Any] = SimpleQueue()

    def end() -> None:
        ending.set()
        inbox.put(None)
        calls.put(None)
        time.sleep(linger_s)
        os._exit(0)

    def listen() -> None:
        try:
            while (message := _parent.receive())[0] != END:
                (calls if message[0] == CALL else inbox).put(message[1])
        except Exception as error:  # the function's module failed to import
            _parent.send(ERROR, _portable(error))
        end()

    on_termination(lambda: threads.start("ending", end))
    threads.start("listening", listen)
    while request := calls.get():
        function, arguments, within_s = request
        if within_s:
            watchdog(within_s)
        try:
            _parent.send(RESULT, function(*arguments))
        except Exception as error:
            _parent.send(ERROR, _portable(error))
        faulthandler.cancel_dump_traceback_later()
    os._exit(0)


def _portable(error: Exception) -> Exception:
    """Pickling loses a traceback, and another library's error may not survive it at all."""
    if isinstance(error, PossiblesError):
        return error
    bug = RuntimeError(f"{type(error).__name__} in a child process: {error}")
    bug.add_note("".join(traceback.format_exception(error)))
    return bug

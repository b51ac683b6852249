"""The one way to start a thread. Its failure is reported, and it never holds up an exit."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from . import notices

Result = TypeVar("Result")


def start(name: str, work: Callable[..., Result], *arguments: object) -> Future[Result]:
    """Do `work` in a thread of its own. `name` is what the user is told has failed."""
    future: Future[Result] = Future()
    job = name, future, work, arguments
    threading.Thread(target=_run, args=job, name=name, daemon=True).start()
    return future


class Worker:
    """A thread that does jobs one at a time, in the order given."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._jobs: SimpleQueue[Any] = SimpleQueue()
        self._ended = start(name, self._serve)

    def submit(self, work: Callable[..., Result], *arguments: object) -> Future[Result]:
        future: Future[Result] = Future()
        self._jobs.put((self._name, future, work, arguments))
        return future

    def close(self) -> Future[None]:
        """End after the jobs that are waiting."""
        self._jobs.put(None)
        return self._ended

    def _serve(self) -> None:
        while job := self._jobs.get():
            _run(*job)
            del job  # or an idle worker would keep its last result alive


def _run(name: str, future: Future[Any], work: Callable[..., Any], arguments: Any) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work(*arguments))
        except BaseException as error:
            notices.report(error, name)
            future.set_exception(error)

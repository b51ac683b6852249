"""The two ends of a helper process: asking one a single question, and serving many."""

import os
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, CompletedProcess, TimeoutExpired
from typing import IO, TypeVar

from .system import start_module

Request = TypeVar("Request")


def ask(
    module: str, *arguments: str, data: memoryview | None = None, wait_s: float | None = None
) -> CompletedProcess[bytes]:
    """Run a module to its end, with `data` as its input. Past `wait_s`, kill it and raise."""
    with start_module(module, *arguments, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as process:
        try:
            answer = process.communicate(data, wait_s)[0]  # type: ignore[arg-type]
        except TimeoutExpired:
            process.kill()
            raise
    return CompletedProcess(process.args, process.returncode, answer)


def serve(read: Callable[[IO[bytes]], Request], answer: Callable[[Request], bytes]) -> None:
    """Answer each request on standard input. Exit when that ends, even in the midst of one."""
    requests: SimpleQueue[Request] = SimpleQueue()

    def listen() -> None:
        # Not `sys.stdin`, whose lock would hold up an exit.
        with open(0, "rb", closefd=False) as source:
            try:
                while True:
                    requests.put(read(source))
            finally:
                os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        sys.stdout.buffer.write(answer(requests.get()))
        sys.stdout.buffer.flush()

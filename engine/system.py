"""Every call that differs from one platform, or one Python, to the next."""

import ctypes
import errno
import mmap
import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

if sys.platform == "linux":
    PORTAUDIO_FIX = "install it (Debian, Ubuntu: sudo apt install libportaudio2)"
    SYSTEM_PLAYERS = [  # each plays a WAV from its standard input
        ["pw-play", "--latency=60ms", "/dev/stdin"],  # to old ones, "-" means raw samples
        ["paplay", "--latency-msec=60"],
        ["aplay", "-q", "--buffer-time=100000"],
    ]
else:
    PORTAUDIO_FIX = "reinstall the sounddevice package"
    SYSTEM_PLAYERS: list[list[str]] = []

# Keeps a child out of reach of the terminal's signals. On Windows Ctrl+C goes to a whole console.
DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    DETACHED["creationflags"] = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP

PIPE_BYTES = 4096
RESTORING_S = 0.2
IN_USE, IN_USE_S = (5, 32), 2.0  # Windows' codes for a file that is open, and how long one may be
BELOW_NORMAL = 0x4000
CONSOLE_CLOSES, CLOSING_S = (2, 5, 6), 5.0  # its window, a log-off, a shutdown; Windows' limit

# Off with colours, mouse, focus and paste reports, the kitty keys and the second screen.
LEAVE_SCREEN = (
    b"\x1b[m\x1b[?1000;1003;1004;1006;1015;1016;2004;2026;2048l\x1b[<u\x1b[?1049l\x1b[?7;25h"
)


def native_clock() -> int:
    """The address of C's `time.perf_counter_ns`, which needs no GIL: `f(int64 *ns, NULL)`."""
    new = sys.version_info >= (3, 13)
    return _address("PyTime_PerfCounterRaw" if new else "_PyTime_GetPerfCounterWithInfo")


def native_sleep() -> tuple[int, int]:
    """A sleep that needs no GIL, `f(lock, microseconds, 0)`, and the lock that it waits on."""
    if sys.platform == "win32":  # or each wait is rounded up to 15.6 ms
        ctypes.windll.winmm.timeBeginPeriod(1)
    allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p)(_address("PyThread_allocate_lock"))
    return _address("PyThread_acquire_lock_timed"), allocate()


def _address(name: str) -> int:
    return ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value or 0


def shared_memory(name: str, size: int, *, create: bool) -> mmap.mmap:
    """Memory that only this user can open. Whoever does not create it can only read."""
    access = mmap.ACCESS_WRITE if create else mmap.ACCESS_READ
    if sys.platform == "win32":
        return mmap.mmap(-1, size, tagname=name, access=access)
    # `SharedMemory` would unlink it when its first reader exits, before Python 3.13.
    import _posixshmem

    flags = os.O_RDWR | os.O_CREAT | os.O_EXCL if create else os.O_RDONLY
    descriptor = _posixshmem.shm_open(f"/{name}", flags, 0o600)
    try:
        if create:
            os.ftruncate(descriptor, size)
            if sys.platform == "linux":  # or a full /dev/shm would be a SIGBUS at some later write
                os.posix_fallocate(descriptor, 0, size)
        return mmap.mmap(descriptor, size, access=access)
    finally:
        os.close(descriptor)


def remove_shared_memory(name: str) -> None:
    if sys.platform != "win32":  # there it goes with its last user
        import _posixshmem

        with suppress(OSError):
            _posixshmem.shm_unlink(f"/{name}")


@contextmanager
def real_time_priority() -> Iterator[None]:
    """Put this thread, and any that it starts, ahead of ordinary ones, if the user may."""
    with ExitStack() as afterwards:
        if sys.platform == "linux":
            with suppress(OSError):
                before = os.sched_getscheduler(0), os.sched_getparam(0)
                os.sched_setscheduler(0, os.SCHED_RR, os.sched_param(5))
                afterwards.callback(os.sched_setscheduler, 0, *before)
        yield


def lower_priority() -> None:
    """Put this process, and those that it starts, behind the screen and the sound."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), BELOW_NORMAL)
    else:
        os.nice(10)


def move(source: Path, target: Path) -> Path:
    """`Path.replace`, which on Windows must wait for any reader, such as a virus scanner."""
    deadline_s = time.monotonic() + IN_USE_S
    while True:
        try:
            return source.replace(target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in IN_USE or time.monotonic() > deadline_s:
                raise
        time.sleep(0.01)


def shrink_buffer(descriptor: int) -> None:
    """Shrink a pipe's or a socket's buffer: what waits there is heard late."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    if sys.platform != "win32":
        with suppress(OSError), socket.fromfd(descriptor, socket.AF_UNIX, 0) as end:
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, PIPE_BYTES)


def reader_is_gone(descriptor: int) -> bool:
    """Whether nobody holds a pipe's other end. On Windows only a write can tell."""
    if sys.platform == "win32":
        return False
    poll = select.poll()
    poll.register(descriptor, select.POLLOUT)
    return any(events & (select.POLLERR | select.POLLHUP) for _, events in poll.poll(0))


def is_broken_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader has gone, which Windows calls an invalid one."""
    return isinstance(error, ConnectionError) or (
        sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    )


def on_termination(handle: Callable[[], object]) -> None:
    """Call `handle`, instead of dying, on each signal that asks a program to end."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: handle())
    if sys.platform == "win32":

        def on_console_event(event: int) -> bool:
            if event in CONSOLE_CLOSES:  # the process ends as soon as this returns
                handle()
                time.sleep(CLOSING_S)
            return False

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_console_event)
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(handler))  # it may be called up to the exit
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)


def terminal_is_gone() -> bool:
    """Whether the terminal has hung up, which it can do without sending SIGHUP."""
    return not os.isatty(0)


def remember_terminal() -> Callable[[str], None]:
    """A way to put the terminal back as it is now, with last words, even if it is not reading.

    Nothing that is written to standard error afterwards reaches it.
    """
    if sys.platform == "win32":  # a console never stops reading
        return lambda words: print(LEAVE_SCREEN.decode() + words, file=sys.__stderr__, flush=True)
    import termios

    modes, screen = termios.tcgetattr(0), sys.stderr.fileno()

    def restore(words: str) -> None:
        with suppress(OSError, termios.error):
            name = os.ttyname(screen)  # in a container it may have none
            os.dup2(os.open(os.devnull, os.O_WRONLY), screen)
            out = os.open(name, os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
            deadline_s = time.monotonic() + RESTORING_S
            while time.monotonic() < deadline_s:
                # A blocked write stands in our way. This makes room for it, and then wakes it.
                termios.tcflush(out, termios.TCIOFLUSH)
                termios.tcsetattr(0, termios.TCSANOW, modes)
                with suppress(BlockingIOError):
                    os.write(out, LEAVE_SCREEN + (words and f"{words}\n").encode())
                    return
                time.sleep(0.01)

    return restore


@contextmanager
def library_messages_to(log: IO[str]) -> Iterator[None]:
    """Send descriptor 2, where ALSA and JACK complain, to a file. Python keeps the real one."""
    before = sys.stderr
    before.flush()
    with log, os.fdopen(os.dup(2), "w", 1, "utf-8", "backslashreplace") as real:
        os.dup2(log.fileno(), 2)
        sys.stderr = sys.__stderr__ = real  # type: ignore[misc]  # Textual draws on the second
        try:
            yield
        finally:
            os.dup2(real.fileno(), 2)
            sys.stderr = sys.__stderr__ = before  # type: ignore[misc,assignment]

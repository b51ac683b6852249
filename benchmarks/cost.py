"""What the instrument costs at 80x24, with one layer and with four, and how soon it answers.

It runs the real program on a pty against a private PulseAudio. An argument gives the seconds to
play for, which is 60 without one.
"""

import os
import signal
import statistics
import sys
import tempfile
import time
from contextlib import closing, suppress

import psutil

from possibles.engine.studio.take import MEMORY_S
from tests.support.components import RATE, SoundServer, until
from tests.support.terminal import Terminal

from .timing import report
from .windows import example

SETTLE_S = 5
SPANS = 4


def family(window):
    program = psutil.Process(window.process.pid)
    return [program, *program.children(recursive=True)]


def cpu_s(window):
    """With that of its children, living or not."""
    total = 0.0
    for process in family(window):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def memory_mb(window):
    """The program's own, less the take's buffer."""
    rate = RATE if "44.1 kHz" in window.text else 48_000
    return (family(window)[0].memory_info().rss - MEMORY_S * rate * 8) / 1e6


def span(window, seconds):
    """Bytes a second, the share of a core, and the memory at the end."""
    sent, spent_s = len(window.received), cpu_s(window)
    window.read(seconds)
    sent, spent_s = len(window.received) - sent, cpu_s(window) - spent_s
    return sent / seconds, spent_s / seconds, memory_mb(window)


def cost(name, window, seconds, most_bytes=690):
    window.press("space")
    window.read(SETTLE_S)
    sent, shares, memories = zip(
        *(span(window, seconds / SPANS) for _ in range(SPANS)), strict=True
    )
    sent, share, growth = statistics.mean(sent), statistics.mean(shares), memories[-1] - memories[0]
    each = " ".join(f"{share:.1%}" for share in shares)
    figure = f"{sent:.0f} bytes a second (target {most_bytes:,})"
    report(f"{name}: to the terminal", figure, sent <= most_bytes)
    report(f"{name}: CPU", f"{share:.1%} of a core; in turn {each} (target 3%)", share <= 0.03)
    report(f"{name}: memory", f"{max(memories):.0f} MB (target 130)", max(memories) <= 130)
    report(f"{name}: growth over {seconds:g} s", f"{growth:+.2f} MB (target 2)", growth <= 2)
    window.press("space")
    window.read(1)
    sent, share, _ = span(window, SETTLE_S)
    report(f"{name}: stopped", f"{sent:.0f} bytes a second, {share:.1%} of a core", not sent)


def space_to_sound_s(window, server):
    """Until the first loud sample has come back from the sink, with the recorder's own delay."""
    window.press("z")
    window.read(1)
    recording, start_s = server.record(), time.perf_counter()
    window.type(" ")
    while abs(recording.samples()).max() < 0.05:
        window.read(0.002)
    waited_s = time.perf_counter() - start_s
    window.press("space")
    recording.stop()
    return waited_s


def exit_s(server, end):
    with closing(Terminal(controlling=False)) as window:
        window.wait_for("Not started")
        window.press("space")
        until(lambda: window.read() or server.streams)
        window.read(0.5)
        start_s = time.perf_counter()
        end(window)
        window.process.wait()
        return time.perf_counter() - start_s


def main():
    seconds = float(sys.argv[1]) if sys.argv[1:] else 60
    with tempfile.TemporaryDirectory() as home, closing(SoundServer()) as server:
        os.environ.update(server.env, POSSIBLES_HOME=home, JACK_DEFAULT_SERVER="no-sound")
        with closing(Terminal()) as window:
            window.wait_for("Sound: default.")
            window.read(SETTLE_S)
            first_s, *later_s = (space_to_sound_s(window, server) for _ in range(6))
            for name, waited_s in (("first", first_s), ("slowest of 5 more", max(later_s))):
                figure = f"{waited_s * 1e3:.0f} ms (target 150)"
                report(f"Space to sound, {name}", figure, waited_s <= 0.15)
            cost("on a device", window, seconds)
        for name in ("house", "polymeter"):
            with closing(Terminal(example(name))) as window:
                window.wait_for("Sound: default.")
                cost(f"four layers of {name}", window, seconds, 2000)
        with closing(Terminal(env={"PULSE_SERVER": f"unix:{home}/none"})) as window:
            window.wait_for("No sound")
            cost("with no device", window, seconds)
        for name, end in {
            "SIGTERM": lambda window: window.process.send_signal(signal.SIGTERM),
            "a hang-up with no SIGHUP": Terminal.hang_up,
            "that, with the server frozen": lambda window: (server.freeze(), window.hang_up()),
        }.items():
            took_s = exit_s(server, end)
            report(f"exit on {name}", f"{took_s:.2f} s (target 2)", took_s <= 2)


if __name__ == "__main__":
    main()

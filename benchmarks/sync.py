"""Following a clock and taking a knob, in the real program.

    python -m benchmarks.sync [SECONDS] [midi | jump | link | knob | flood]...

Hits are found in the WAV that `play --record` writes under the silent clock. One number, the time
at which the machine says that its first frame is heard, lays that file on the master's own clock.
So drift in the sound counts, but a sound card's error about its own latency does not. MIDI goes
through a private JACK server, whose period of 0.7 ms counts against us.
"""

import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from itertools import cycle
from pathlib import Path
from unittest import mock

import numpy as np
import psutil
import soundfile
from pythonosc.osc_message_builder import OscMessageBuilder

from possibles.engine.outputs.tap import follow, live_taps
from possibles.engine.system import real_time_priority
from tests.support.components import until
from tests.support.jack import Jack
from tests.support.linking import ESTABLISHED_S, Peer, in_own_network
from tests.support.terminal import POSSIBLES
from tests.support.trees import random_tree, tree_of

from .dropouts import counted_on
from .timing import report
from .windows import drain, playing, press, repainted, score_file, stage, until_written

JITTER_S, BPM, JUMP_BPM = 0.002, 120, 20
KEYS, KEYS_A_SECOND, FLOOD = "jjljapokh][s", 50, 10_000
# The instrument, noting each time that it gives the callback a new master level.
STAMPING = """
import os, struct, time
from possibles.cli import main
from possibles.engine.machine import Deck
stamps, update = os.open(os.environ["STAMPS"], os.O_WRONLY | os.O_CREAT), Deck.update
def stamping(deck, settings, trees=None):
    is_new = hasattr(deck, "settings") and deck.settings.master != settings.master
    update(deck, settings, trees)
    if is_new:
        os.write(stamps, struct.pack("2d", time.perf_counter(), settings.master))
Deck.update = stamping
main()
"""


@contextmanager
def gear():
    """A way to send MIDI from the port `gear:out`."""
    import rtmidi

    with closing(Jack(32, real_time=True)) as jack, mock.patch.dict(os.environ, jack.env):
        out = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, "gear")
        out.open_virtual_port("out")
        try:
            yield out.send_message
        finally:
            out.delete()


def wait_until(time_s):
    time.sleep(max(time_s - time.perf_counter(), 0))


def recorded_hits_s(ready, perform, *flags):
    """When each hit is heard, while `perform` is the master of a kick on every eighth."""
    with tempfile.TemporaryDirectory() as name, mock.patch.dict(os.environ, POSSIBLES_HOME=name):
        wav = Path(name) / "set.wav"
        score = score_file(Path(name), "kicks", tree_of([0]), reverb=0, drive=0, glue=0)
        command = [*POSSIBLES, "play", score, "--device=none", f"--record={wav}", *flags]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as play:
            try:
                next(line for line in play.stderr if ready in line)
                rings = follow(until(live_taps)[0])
                until(lambda: rings.rate)
                with real_time_priority():
                    perform()
                cell = rings.cells_after(0)[8]
            finally:
                play.terminate()
        sound, rate = soundfile.read(wav, dtype="float32")
    return cell.due_s + (onsets(sound[:, 0], rate) - cell.frame) / rate


def onsets(sound, rate):
    """Where the sound is most like the first millisecond of a kick out of silence."""
    bends = np.diff(sound, 2, prepend=[0, 0])
    first = np.flatnonzero(np.abs(sound) > 1e-3)[0]
    likeness = np.correlate(bends, bends[first : first + rate // 1000])
    strong = np.flatnonzero(likeness > 0.4 * likeness[first])
    hits = np.split(strong, np.flatnonzero(np.diff(strong) > 0.05 * rate) + 1)
    return np.array([hit[likeness[hit].argmax()] for hit in hits])


def under_clock(bpms):
    """Each eighth's distance from the true grid, for a tempo for each bar, and how many sounded."""
    true_s = np.cumsum([0, *np.repeat(2.5 / np.array(bpms), 96)])[:-1]
    jitter_s = np.random.default_rng(16).uniform(-JITTER_S, JITTER_S, len(true_s))

    def perform():
        nonlocal true_s
        true_s = true_s + time.perf_counter() + 1
        wait_until(true_s[0] - 0.005)
        send([0xFA])
        for time_s in true_s + jitter_s:
            wait_until(time_s)
            send([0xF8])
        send([0xFC])

    with gear() as send:
        hits_s = recorded_hits_s("MIDI in: gear", perform, "--midi-in=gear", "--sync=midi")
    grid_s = true_s[::12]
    hits_s = hits_s[hits_s < grid_s[-1] + 0.1]  # one more may have been made before Stop came
    count = min(len(hits_s), len(grid_s))
    return (hits_s[:count] - grid_s[:count]) * 1e3, len(hits_s) - len(grid_s)


def judge(name, off_ms, seconds):
    share, worst = np.mean(np.abs(off_ms) <= 1), np.abs(off_ms).max()
    figure = f"{share:.2%} of {len(off_ms)}; median {np.median(off_ms):+.2f}, worst {worst:.2f} ms"
    report(f"{name}: hits within 1 ms", figure, share >= 0.99)
    first, *_, last = np.array_split(off_ms, 4)
    drift_ms = np.median(last) - np.median(first)
    report(f"{name}: drift", f"{drift_ms:+.2f} ms in {seconds:g} s", abs(drift_ms) < 0.5)


def midi(seconds):
    off_ms, extra = under_clock([BPM] * max(round(seconds * BPM / 240), 3))
    judge("MIDI clock, ±2 ms", off_ms[8:], seconds)
    report("MIDI clock, ±2 ms: hits too many", extra, not extra)


def jump(seconds):
    tempos = [BPM + JUMP_BPM * (n % 2) for n in range(max(round(min(seconds, 60) / 5.5), 3))]
    off_ms, extra = under_clock(np.repeat(tempos, 3))
    worst = np.abs(off_ms[: len(off_ms) // 24 * 24].reshape(-1, 24)[1:, 8:]).max()
    report(
        f"{len(tempos) - 1} jumps of 20 bpm: worst from a bar later", f"{worst:.2f} ms", worst < 3
    )
    report("jumps of 20 bpm: hits too many", extra, not extra)


def link(seconds):
    subprocess.run(**in_own_network("-m", "benchmarks.sync", seconds, "linked"), check=True)


def linked(seconds):
    looks = []

    def perform():
        for _ in range(round(seconds + 4) * 4):
            looks.append((now_s := time.perf_counter(), peer.beat_at(now_s)))
            time.sleep(0.25)

    with closing(Peer(BPM)) as peer:
        time.sleep(ESTABLISHED_S)
        hits_s = recorded_hits_s("Link, 1 peer", perform, "--sync=link")
    times_s, beats = np.array(looks).T
    eighths = 2 * np.interp(hits_s[(times_s[0] < hits_s) & (hits_s < times_s[-1])], times_s, beats)
    judge("Link", (eighths - eighths.round()) * 30e3 / BPM, seconds)


@contextmanager
def controlled(way):
    """The screen on 100,000 motifs, a way to move the master from 0 to 127, and a folder."""
    with stage() as (folder, _), gear() as send, socket.socket(type=socket.SOCK_DGRAM) as out:
        out.bind(("127.0.0.1", 0))
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            address = probe.getsockname()
        (folder / "config").mkdir(exist_ok=True)
        (folder / "config/config.toml").write_text('[controls]\n"cc 7" = "master"\n')
        packets = [OscMessageBuilder("/possibles/master") for _ in range(128)]
        packets = [p.add_arg(n / 127) or p.build().dgram for n, p in enumerate(packets)]
        flag, move = {
            "MIDI": ("--midi-in=gear", lambda n: send([0xB0, 7, n])),
            "OSC": (f"--osc={address[1]}", lambda n: out.sendto(packets[n], address)),
        }[way]
        score = score_file(folder, "large", random_tree(100_000), master=0.5)
        command, env = [sys.executable, "-P", "-c", STAMPING], {"STAMPS": str(folder / "stamps")}
        with playing(score, flag, command=command, env=env) as window:
            window.wait_for("gear:out" if way == "MIDI" else str(address[1]))
            yield window, move, folder


def sweep():
    return cycle([*range(65, 127), *range(127, 65, -1)])  # no position twice running


@contextmanager
def moving(move, seconds, gap_s, at_once=1):
    """Yields the times of the moves, as another thread makes them."""
    sent_s, positions = [], sweep()

    def work():
        start_s = time.perf_counter()
        for n in range(round(seconds / gap_s)):
            wait_until(start_s + n * gap_s)
            sent_s.append(time.perf_counter())
            for _ in range(at_once):
                move(next(positions))

    with real_time_priority():
        (thread := threading.Thread(target=work)).start()
    yield sent_s
    thread.join()


def knob(seconds):
    for way in "MIDI", "OSC":
        with controlled(way) as (window, move, folder), moving(move, seconds, 0.0317) as sent_s:
            for _, key in zip(range(round(seconds * KEYS_A_SECOND) + 50), cycle(KEYS)):
                press(window, key)
                drain(window, 1 / KEYS_A_SECOND)
            stamps_s = np.fromfile(folder / "stamps")[::2]
        late_ms = (
            stamps_s[np.searchsorted(stamps_s, sent_s).clip(max=len(stamps_s) - 1)] - sent_s
        ) * 1e3
        median, most, worst = np.percentile(late_ms, [50, 99, 100])
        figure = f"median {median:.1f} ms, 99% {most:.1f}, worst {worst:.1f} (target 5)"
        report(f"{way} knob to the callback, under 50 keys a second", figure, worst <= 5)


def flood(seconds):
    for way in "MIDI", "OSC":
        with controlled(way) as (window, move, _):
            process, sizes, keys_ms = psutil.Process(window.process.pid), [], []
            with moving(move, seconds, 10 / FLOOD, 10):
                for _ in range(round(seconds / 0.5)):
                    for key, shown in ("1", b""), ("?", b"closes"), ("escape", b""):
                        pressed_s = time.perf_counter()
                        press(window, key)
                        until_written(window, shown)
                        keys_ms += [(time.perf_counter() - pressed_s) * 1e3] * bool(shown)
                        drain(window, 0.15)
                    family = [process, *process.children()]
                    sizes.append(sum(each.memory_info().rss for each in family) / 1e6)
            dropouts = counted_on(repainted(window))
        grown = sizes[-1] - sizes[len(sizes) // 2]
        figure = f"{dropouts} dropouts; {grown:+.1f} MB; help in {np.median(keys_ms):.0f} ms"
        report(f"{way} flood of 10,000 a second", figure, not dropouts and grown < 10)


def main(seconds=60.0, *names):
    for name in names or ("midi", "jump", "link", "knob", "flood"):
        globals()[name](float(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Takes the tour here and on another system's Python, and compares what comes of the two.

Its arguments are the PortAudio host API that should play there, and the command for that Python.
"""

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen

import numpy as np
import soundfile

from support.components import SoundServer, onsets

TOUR = Path(__file__).absolute().with_name("tour.py")
MOST_DB = -100
HITS = 16


def tour(folder, python, *arguments, env):
    folder.mkdir()
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | env
    pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": STDOUT}  # for Wine
    print(f"The tour {folder.name}:", flush=True)
    with Popen([*python, TOUR, *arguments], cwd=folder, env=env, **pipes) as touring:
        for line in touring.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
    assert touring.returncode == 0


with tempfile.TemporaryDirectory() as scratch, closing(SoundServer(48_000)) as server:
    here, there = Path(scratch, "here"), Path(scratch, "there")
    tour(here, [sys.executable], env=server.env)
    sink = server.record()
    tour(there, sys.argv[2:], sys.argv[1], env=server.env)

    heard = len(onsets(sink.stop(), server.rate))
    recorded = len(onsets(*soundfile.read(there / "recording.wav")))
    print(f"Of {HITS} hits, {recorded} were recorded and {heard} were heard at the device.")
    assert recorded == HITS and heard >= HITS  # a dropout splits one in two
    for path in sorted(here.glob("render-*.wav")):
        ours, theirs = soundfile.read(path)[0], soundfile.read(there / path.name)[0]
        assert ours.shape == theirs.shape and ours.max() > 0.1, path.name
        with np.errstate(divide="ignore"):
            worst_db = 20 * np.log10(np.abs(ours - theirs).max() / np.abs(ours).max())
        print(f"{path.name}: the largest difference is {worst_db:.0f} dB, against its peak.")
        assert worst_db <= MOST_DB

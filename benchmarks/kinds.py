"""Kinds and likeness on packs that were not fitted to: `python -m benchmarks.kinds [--fit] [ROOT]`.

The drums are those of Debian's hydrogen-data, hydrogen-drumkits, lmms-common and sonic-pi-samples,
installed or unpacked under ROOT, and their labels are their file names. `--fit` also remakes
analysis/kinds.json, from all of them and the built-in voices.
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import librosa
import numpy as np
import soxr

from possibles.analysis.audio import audio_files, read_one_shot
from possibles.analysis.blocks import AudioError
from possibles.analysis.kinds import KINDS, TABLE_PATH, Discriminant
from possibles.analysis.likeness import places
from possibles.analysis.naming import named_kinds
from possibles.analysis.timbre import LISTENED_S, hear
from possibles.dsp.voices import VOICES, print_voice

from .timing import report

FOLDERS = ("hydrogen/data/drumkits", "lmms/samples", "sonic-pi/samples")
SAME_RECORDINGS = {"Millo": "Millo", "GMRockKit": "Pearl", "The Black Pearl": "Pearl"}
NOT_DRUMS = (
    r"/(instruments|stringsnpads|bassloops|latin|beats|effects)/|pi/samples/(ambi|guit|vinyl|bass)_"
)
EFFECTS = r"/glitch_|/perc_(?!snap)"  # doors, tills and the like, whose names say percussion
FAMILIES = {  # the kinds that sound too many ways for one row
    "percussion/bell": "cowbell|agogo",
    "percussion/hand": "conga|bongo|djembe|tabla|cajon",
    "percussion/wood": "clav|wood",
    "percussion/shaken": "shaker|maraca|tamb",
    "hat/open": "op|ohh|swish",
    "cymbal/ride": "ride",
    "cymbal/machine": "^built-in crash",  # far shorter than any real one
    "snare/machine": "^built-in snare",  # with next to no shell
}
RATE = 44_100
VARIATIONS = 4
SHRINKAGE = 0.05
DOUBT = 3  # divides the scores, since the figures of a profile are far from independent
NEIGHBOURS = 5


class Drum(NamedTuple):
    pack: str
    kind: str
    family: str
    profiles: np.ndarray  # as it is, and then varied
    mfccs: np.ndarray


def varied(sound, rng):
    """The same drum tuned, damped and equalised otherwise."""
    sound = soxr.resample(sound, RATE * 2 ** rng.uniform(-0.25, 0.25), RATE)
    spent = np.cumsum(np.square(sound, dtype=float))
    frames = spent.searchsorted(0.99 * spent[-1]) + 50
    sound = sound * np.exp(-rng.uniform(0, 4) * np.arange(len(sound)) / frames)
    size = 1 << len(sound).bit_length()
    tilt = (np.fft.rfftfreq(size, 1 / RATE).clip(100) / 1000) ** rng.uniform(-0.4, 0.4)
    return np.fft.irfft(np.fft.rfft(sound, size) * tilt)[: len(sound)]


def drum(pack, name, kind, sound, rng):
    families = (f for f, words in FAMILIES.items() if re.search(words, name, re.IGNORECASE))
    family = next((f for f in families if f.startswith(kind)), kind)
    sounds = [sound, *(varied(sound, rng) for _ in range(VARIATIONS))]
    mfccs = librosa.feature.mfcc(y=np.pad(sound, (0, 2048)), sr=RATE)
    profiles = np.array([hear(each, RATE).profile for each in sounds])
    return Drum(pack, kind, family, profiles, np.r_[mfccs.mean(axis=1), mfccs.std(axis=1)])


def recorded(root, rng):
    for folder in FOLDERS:
        for top in sorted([*root.glob(f"usr/share/{folder}"), *root.glob(f"*/usr/share/{folder}")]):
            for path in audio_files(top):
                is_other = re.search(NOT_DRUMS, path.as_posix())
                kinds = ["other"] if is_other else named_kinds(Path(path.name))
                if len(kinds) != 1 or re.search(EFFECTS, path.as_posix()):
                    continue
                try:
                    shot = read_one_shot(path, LISTENED_S)
                except AudioError:  # some of LMMS's files are not what their suffix says
                    continue
                pack = path.parent.name if "hydrogen" in folder else folder
                pack = next((v for k, v in SAME_RECORDINGS.items() if pack.startswith(k)), pack)
                sound = soxr.resample(shot.table.mean(axis=0), shot.rate, RATE)
                yield drum(pack, path.name, kinds[0], sound, rng)


def fit(drums):
    """A row for each family. A pack's many strokes of one drum count for their square root."""
    counts = Counter((d.pack, d.family) for d in drums)
    shares = np.repeat([counts[d.pack, d.family] ** -0.5 for d in drums], 1 + VARIATIONS)
    families, rows = np.unique([d.family for d in drums], return_inverse=True)
    rows, profiles = rows.repeat(1 + VARIATIONS), np.vstack([d.profiles for d in drums])
    members = (rows == np.arange(len(families))[:, None]) * shares
    means = members @ profiles / members.sum(axis=1, keepdims=True)
    scatter = np.cov((profiles - means[rows]).T, aweights=shares)
    scatter += SHRINKAGE * scatter.diagonal().mean() * np.eye(len(scatter))
    centre = profiles.mean(axis=0)
    slopes = np.linalg.solve(scatter, (means - centre).T).T
    constants = np.log(members.sum(axis=1)) - (slopes * (means + centre)).sum(axis=1) / 2
    weights = (np.c_[constants, slopes] / DOUBT).round(3)
    return dict(zip(families.tolist(), weights.tolist(), strict=True))


def table_of(rows):
    return Discriminant([family.split("/")[0] for family in rows], np.array(list(rows.values())))


def neighbours_share(points, kinds, packs):
    distances = np.array([np.linalg.norm(points - point, axis=1) for point in points])
    distances[packs[:, None] == packs] = np.inf
    return np.mean(kinds[distances.argsort(axis=1)[:, :NEIGHBOURS]] == kinds[:, None])


def judge(drums, own):
    """Every drum, the neighbours too, is placed by a table that never met its pack."""
    judged = [d for d in drums if d.kind != "other"]
    kinds, packs = np.array([d.kind for d in judged]), np.array([d.pack for d in judged])
    tables = {p: table_of(fit([d for d in drums if d.pack != p] + own)) for p in set(packs)}
    points = np.vstack([places(d.profiles[:1], tables[d.pack]) for d in judged])
    is_right = np.array(KINDS)[points[:, -len(KINDS) :].argmax(axis=1)] == kinds
    name = f"kind by sound, {len(judged)} drums of {len(tables)} packs"
    report(name, f"{is_right.mean():.1%} (target 80%)", is_right.mean() >= 0.8)
    report("  by kind", " ".join(f"{k} {is_right[kinds == k].mean():.0%}" for k in KINDS[:-1]))
    report("  mean of the packs", f"{np.mean([is_right[packs == p].mean() for p in tables]):.1%}")
    mfccs = np.array([d.mfccs for d in judged])
    ours, peer = (neighbours_share(p, kinds, packs) for p in (points, mfccs / mfccs.std(axis=0)))
    figure = f"{ours:.1%}; librosa's MFCCs {peer:.1%} (target 76%)"
    report("five nearest from other packs, of the same kind", figure, ours >= 0.76)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path("/"))
    parser.add_argument("--fit", action="store_true")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    if not (drums := list(recorded(arguments.root, rng))):
        sys.exit(f"no packs under {arguments.root}\n\n{__doc__}")
    # Each built-in voice is a pack of its own, so that it counts in full.
    own = [
        drum(name, f"built-in {name}", voice.kind, table[0], rng)
        for name, voice in VOICES.items()
        for table in print_voice(name, RATE)
    ]
    judge(drums, own)
    if arguments.fit:
        lines = [f"{json.dumps(k)}: {json.dumps(v)}" for k, v in fit(drums + own).items()]
        TABLE_PATH.write_text("{" + ",\n ".join(lines) + "}\n")


if __name__ == "__main__":
    main()

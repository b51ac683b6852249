"""The stages in their fixed order: vet the raw signal, normalise, describe, check the vector."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from .audio import AudioFile, OneShot, read_one_shot
from .blocks import AudioError, Source, find_onset, split, within
from .descriptors import Describer
from .loudness import HOP_S, HOPS_PER_BLOCK, Integrator, integrated_lufs, normalising_gain
from .meter import UNDER_THE_GATE
from .peak import TruePeak
from .phrase import (
    PHRASE,
    PHRASE_FRAMES,
    PHRASE_RATE,
    hidden_fault,
    play_notes,
    play_phrase,
)
from .report import LoudnessReport, Report
from .stimulus import Samples, Stimulus
from .timbre import LISTENED_S, hear
from .vetting import (
    MAX_DC_RATIO,
    OUT_OF_PHASE,
    RMS_FLOOR,
    Tally,
    VetReport,
    count_pinned,
    mix_down,
    vet,
)

FILE_TAG = "f1"
FILE_MIN_S = 0.5
FILE_ATTACK_S = 2.0
REPLAYS = 8  # the phrase has under this many times the sum or the energy of its first note
SAFE_PEAK = 1.4  # twice this, in the chord, is well under the ceiling
PARTLY_OUT_OF_PHASE = "the channels nearly cancel in mono, and what is left is described"

Progress = Callable[[float], None]
"""Called after each block with the share done, from 0 to 1. It may raise to abandon the work."""


def analyze(samples: Samples, rate: float, stimulus: Stimulus | None = None) -> Report:
    """Analyse a buffer of shape (channels, frames) or (frames,); with no stimulus, as `:f1`."""
    return analyze_blocks(lambda: [samples], rate, stimulus)


def analyze_file(path: Path, progress: Progress | None = None) -> Report:
    """Analyse an audio file as it is, `:f1`. Raises AudioError if it cannot be read."""
    file = AudioFile(path)
    return analyze_blocks(file.blocks, file.rate, progress=progress, frames=file.frames)


def analyze_voice(table: Samples, rate: float) -> Report:
    """Analyse a one-shot of shape (channels, frames) playing the standard phrase, `:p2`."""
    for _ in split([table], rate):  # only for its checks
        pass
    return _analyze_phrase(table, rate, vet(table, PHRASE.voices))


def analyze_voice_file(path: Path) -> Report:
    """Analyse an audio file from its onset as a voice, `:p2`. Raises AudioError if unreadable."""
    shot = read_one_shot(path, LISTENED_S)
    return _analyze_phrase(shot.table, shot.rate, shot.whole)


def _analyze_phrase(table: Samples, rate: float, whole: VetReport) -> Report:
    if fault := hidden_fault(whole):
        return _quarantined(PHRASE.tag, fault)
    phrase = play_phrase(table, rate)
    return _heard(_describe(lambda: [phrase], PHRASE_RATE, PHRASE), table, rate)


def gate_voice(shot: OneShot) -> Report:
    """A one-shot's verdict on the standard phrase, and no more."""
    if fault := hidden_fault(shot.whole):
        return _quarantined(PHRASE.tag, fault)
    if _plainly_passes(*play_notes(shot.table, shot.rate, 1)):
        return Report(PHRASE.tag, None, "")
    tally = Tally()
    lufs = integrated_lufs(tally.feed(play_phrase(shot.table, shot.rate)), PHRASE_RATE)
    verdict = _gated(tally, PHRASE.voices, lufs)
    caution = PARTLY_OUT_OF_PHASE if tally.cancels else ""
    return Report(PHRASE.tag, verdict.quarantine, verdict.detail or caution)


def _plainly_passes(first: Samples) -> bool:
    """Whether the phrase's first note settles it. The others only replay a part of that one."""
    tally, true_peak = Tally(), TruePeak()
    first_block = tally.feed(first)[: round(HOPS_PER_BLOCK * HOP_S * PHRASE_RATE)]
    true_peak.feed(first)
    least_rms = math.sqrt(tally.mono.squares / PHRASE_FRAMES)
    most_offset = REPLAYS * float(abs(first.cumsum(axis=1)).max(initial=0)) / PHRASE_FRAMES
    return (
        least_rms >= max(RMS_FLOOR, most_offset / MAX_DC_RATIO)
        and true_peak.read() <= SAFE_PEAK
        and tally.mono.squares >= REPLAYS * tally.cancelled_squares
        and integrated_lufs(first_block, PHRASE_RATE) is not None
    )


def hear_voice(shot: OneShot) -> Report:
    """A one-shot's verdict and timbre: what a browser needs, in half the time of an analysis."""
    return _heard(gate_voice(shot), shot.table, shot.rate)


def _heard(report: Report, table: Samples, rate: float) -> Report:
    """With the timbre of the one-shot itself, and not of its phrase."""
    if report.quarantine:
        return report
    timbre = hear(mix_down(np.atleast_2d(table)), rate)
    return replace(report, length_s=timbre.length_s, timbre=timbre)


def _gated(tally: Tally, voices: int, lufs: float | None) -> VetReport:
    verdict = tally.report(voices)
    if lufs is None and not verdict.quarantine:
        detail = OUT_OF_PHASE if tally.cancels else UNDER_THE_GATE
        return replace(verdict, quarantine="silent", detail=detail)
    return verdict


def analyze_blocks(
    source: Source,
    rate: float,
    stimulus: Stimulus | None = None,
    progress: Progress | None = None,
    frames: int = 0,
) -> Report:
    """Analyse a signal of any length, with no stimulus as `:f1`, without holding it in memory.

    The source is read twice, since the gain must be known before anything is described, and for
    `:f1` once more up to its onset. `frames`, the expected length, only serves `progress`.
    """
    return _describe(source, rate, stimulus, progress, frames, listen=True)


def _describe(
    source: Source,
    rate: float,
    stimulus: Stimulus | None,
    progress: Progress | None = None,
    frames: int = 0,
    *,
    listen: bool = False,
) -> Report:
    tag = stimulus.tag if stimulus else FILE_TAG
    min_frames = 0 if stimulus else int(FILE_MIN_S * rate)

    def read(tell: Callable[[float], None] = lambda _: None) -> Iterator[Samples]:
        done = channels = 0
        for block in split(source(), rate):
            yield block
            channels, done = len(block), done + block.shape[1]
            tell(min(1.0, done / frames) if frames else 0.0)
        if 0 < done < min_frames:
            yield np.zeros((channels, min_frames - done))

    tell = progress or (lambda _: None)
    tally, summed, mixed = Tally(), Integrator(rate), Integrator(rate)
    true_peak = TruePeak()
    for block in read(lambda share: tell(share / 4)):
        mixed.feed(tally.feed(block)[None])
        true_peak.feed(block)
        if len(block) > 1:
            summed.feed(block)
    lufs = mixed.lufs()
    verdict = _gated(tally, stimulus.voices if stimulus else 1, lufs)
    if lufs is None or verdict.quarantine:
        if 0 < verdict.peak < math.inf:
            with np.errstate(all="ignore"):
                pinned = sum(count_pinned(mix_down(block), verdict.peak) for block in read())
            verdict = replace(verdict, pinned_fraction=pinned / tally.frames)
        return _quarantined(tag, verdict)

    gain = normalising_gain(lufs, verdict.peak)
    integrated = summed.lufs() if len(tally.channels) > 1 else lufs
    loudness = LoudnessReport(integrated, lufs, gain.gain_db, gain.peak_reduction_db)

    if stimulus is None:
        onset = find_onset(map(mix_down, read()), verdict.peak)
        attack = range(onset, onset + int(FILE_ATTACK_S * rate))
        stimulus = Stimulus(FILE_TAG, range(onset, tally.frames), attack)
    mean = gain.factor * tally.mono.total / tally.frames
    describer, pinned = Describer(rate, stimulus, tally.frames, mean), 0
    start = mixed.telling_frame(stimulus.held.start, LISTENED_S)
    listened, parts = range(start, start + listen * int(LISTENED_S * rate)), []
    for mono in map(mix_down, read(lambda share: tell((1 + 3 * share) / 4))):
        pinned += count_pinned(mono, verdict.peak)
        if (part := within(mono, describer.fed, listened)).size:
            parts.append(part.copy())  # a source may reuse its buffer
        describer.feed(np.multiply(mono, gain.factor, dtype=np.float32))
    if describer.fed != tally.frames:
        raise AudioError("the audio changed while it was being read; try again")
    verdict = replace(verdict, pinned_fraction=pinned / tally.frames)
    descriptors = describer.descriptors(gain.factor * verdict.peak, gain.factor * verdict.rms)

    for name, value in descriptors._asdict().items():
        if not math.isfinite(value):
            return Report(tag, "non_finite_feature", f"{name}:{tag} is {value}", verdict, loudness)
    caution = PARTLY_OUT_OF_PHASE if tally.cancels else ""
    timbre = hear(np.concatenate(parts), rate) if parts else None
    length_s = describer.length_s()
    if timbre and start == stimulus.held.start and length_s < LISTENED_S:
        length_s = timbre.length_s  # which does not depend on the rate, as a frame's length does
    extras = length_s, describer.spectrum_db(), timbre, 20 * math.log10(true_peak.read())
    return Report(tag, None, caution, verdict, loudness, descriptors, *extras)


def _quarantined(tag: str, verdict: VetReport) -> Report:
    return Report(tag, verdict.quarantine, verdict.detail, verdict)

"""What a score sounds like, and what its voices do."""

from dataclasses import replace

from ...analysis.phrase import PHRASE_RATE
from ...analysis.pipeline import analyze_blocks, analyze_voice
from ...analysis.report import Report
from ...analysis.stimulus import Stimulus
from ..kit import load_voice
from ..score import OutOfRangeError, Score
from ..tree import SOUNDS, Symbol
from .bars import Bars
from .performance import TAIL_S, Performance

WALK_TAG = "w1"
WALK_BARS, WALK_SEED, WALK_RATE = 8, 7, 44_100


def analyze_score(score: Score) -> Report:
    """Analyse eight bars of a score's walk from a fixed seed, and their tail: `:w1`.

    `detail` gives the reason for a silence in a player's words, and names any sample not used.
    """
    try:
        bars = Bars(score, WALK_BARS, WALK_SEED)
    except OutOfRangeError as error:
        return Report(WALK_TAG, "out_of_domain", str(error))
    performance = Performance(bars, WALK_RATE)
    frames = performance.bar_frames + int(TAIL_S * WALK_RATE)
    struck = sorted({cell for cells in bars.hits.values() for cell in cells})
    onsets = [bars.frame_of(cell, WALK_RATE) for cell in struck[:2]]
    first, second, *_ = *onsets, frames, frames
    held = range(performance.bar_frames)
    stimulus = Stimulus(WALK_TAG, held, range(first, second), voices=bars.polyphony)
    report = analyze_blocks(
        lambda: (block.T for block in performance.blocks(frames=frames)), WALK_RATE, stimulus
    )
    return _noting(report, bars.why_silent() or report.detail, *performance.notices)


def analyze_score_voice(score: Score, sound: Symbol, layer: int = 0) -> Report:
    """Analyse a strip's voice, built in or a sample, on the standard phrase: `:p2`."""
    strip = score.settings.layers[layer].strips[sound]
    voice = load_voice(strip.voice, strip.sample, PHRASE_RATE)
    report = analyze_voice(voice.table[0], PHRASE_RATE)
    return _noting(report, report.detail, voice.trouble)


def voices_of(score: Score) -> dict[str, tuple[Symbol, int]]:
    """A strip for each different sound, by its voice's name, with its place if that is taken."""
    found, seen = {}, set()
    for number, layer in enumerate(score.settings.layers):
        for sound, strip in zip(SOUNDS, layer.strips, strict=True):
            if (strip.voice, strip.sample) not in seen:
                seen.add((strip.voice, strip.sample))
                place = f" (layer {number + 1}, strip {sound + 1})" * (strip.voice in found)
                found[strip.voice + place] = sound, number
    return found


def _noting(report: Report, *details: str | None) -> Report:
    return replace(report, detail="; ".join(filter(None, details)))

"""The eighteen descriptors, of a normalised mono signal that arrives in blocks."""

import math
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from . import motion
from .blocks import within
from .kernels import EPSILON, FLATNESS, FLUX, ROLLOFF
from .report import SPECTRUM_EDGES_HZ, SPECTRUM_FLOOR_DB, Descriptors
from .stimulus import Samples, Stimulus
from .tracks import BINS, FRAME, WINDOW, LevelTrack, MotionTrack, SpectralTrack

LOWEST_PITCH_HZ = 20.0
BASS_HZ = 250.0
ATTACK_WINDOW_S, ATTACK_HOP_S = 0.004, 0.001
ATTACK_SHARE = 0.9
ATTACK_FLOOR_S = 0.005
TAIL_S = 0.3
TAIL_FLOOR = 1e-3
HIGH_RATIO_EPSILON = 1e-4
MIN_HELD_FRAMES = 3
LENGTH_SHARE = 10 ** (-30 / 20)

_beside = ThreadPoolExecutor(thread_name_prefix="motion")  # which is half of the work


class Describer:
    """Feed it the whole signal, then read it. `frames` and `mean` come from an earlier pass."""

    def __init__(self, rate: float, stimulus: Stimulus, frames: int, mean: float) -> None:
        self._rate, self._stimulus, self._frames, self._mean = rate, stimulus, frames, mean
        held = stimulus.held
        self._spectral = SpectralTrack(frames)
        moving = held if motion.can_move(held, rate) else range(0)
        self._motion = MotionTrack(motion.HOP, moving, self._spectral)
        self._moving: Future[None] | None = None
        self._attack = LevelTrack(
            int(ATTACK_WINDOW_S * rate), int(ATTACK_HOP_S * rate), stimulus.attack
        )
        self._tail = range(max(0, frames - int(TAIL_S * rate)), frames)
        self._energies = dict.fromkeys(
            [self._tail, *([held, stimulus.high] if stimulus.high else [])], 0.0
        )
        self.fed = self._crossings = 0
        self._was_above: bool | None = None

    def feed(self, block: Samples) -> None:
        """Add the next float32 samples, at least one, which another thread may go on reading."""
        self._await_motion()
        self._moving = _beside.submit(self._motion.feed, block, self.fed)
        for track in (self._spectral, self._attack):
            track.feed(block, self.fed)
        for span in self._energies:
            part = within(block, self.fed, span).astype(float)
            self._energies[span] += float(np.einsum("i,i", part, part))
        above = block >= self._mean
        self._crossings += int(np.count_nonzero(above[1:] != above[:-1]))
        self._crossings += self._was_above not in (None, bool(above[0]))
        self._was_above = bool(above[-1])
        self.fed += len(block)

    def descriptors(self, peak: float, rms: float) -> Descriptors:
        """The coordinates, given the normalised signal's peak and RMS."""
        bin_hz, stimulus = self._rate / FRAME, self._stimulus
        levels, shapes = self._spectral.levels(), self._spectral.shapes()
        centroids = self._log_axis(self._spectral.centroids() * bin_hz)
        power = self._spectral.total_power
        held = self._owned(stimulus.held)
        held_centroids = _sounding(centroids[held])
        held_flatness = _sounding(shapes[held, FLATNESS])
        chord_flatness = _sounding(shapes[self._owned(stimulus.chord), FLATNESS])
        crossings_hz = self._crossings / max(1, self._frames - 1) * self._rate / 2
        self._await_motion()
        slow, mid, fast = motion.motion_bands(
            self._motion.levels(), _octaves(self._motion.centroids() * bin_hz), self._rate
        )
        return Descriptors(
            centroid_mean=_mean(centroids),
            centroid_std=_deviation(centroids),
            rolloff_mean=_mean(self._log_axis(shapes[:, ROLLOFF] * bin_hz)),
            flatness_mean=_mean(shapes[:, FLATNESS]),
            flux_mean=_mean(shapes[:, FLUX]),
            zcr_mean=float(self._log_axis(np.array(crossings_hz))),
            rms_mean=_mean(levels),
            rms_std=_deviation(levels),
            crest=math.log(peak / (rms + EPSILON)),
            attack_s=math.log(self._attack_time_s() + ATTACK_FLOOR_S),
            tail_ratio=math.log(self._rms(self._tail) / (rms + EPSILON) + TAIL_FLOOR),
            bass_fraction=float(power[: int(BASS_HZ / bin_hz)].sum() / (power.sum() + EPSILON)),
            held_centroid_std=(
                _deviation(held_centroids) if len(held_centroids) >= MIN_HELD_FRAMES else 0.0
            ),
            high_ratio=self._high_ratio() if stimulus.high else 0.0,
            chord_flatness_delta=(
                _mean(chord_flatness) - _mean(held_flatness)
                if len(chord_flatness) and len(held_flatness)
                else 0.0
            ),
            motion_slow=slow,
            motion_mid=mid,
            motion_fast=fast,
        )

    def length_s(self) -> float:
        """From the held span's start to its last frame within 30 dB of the loudest."""
        held, hop = self._stimulus.held, self._spectral.hop
        first = held.start // hop
        levels = self._spectral.levels()[first : self._owned(held).stop]
        if not levels.any():
            return 0.0
        last = first + int(np.flatnonzero(levels >= LENGTH_SHARE * levels.max())[-1])
        return (last * hop + FRAME // 2 - held.start) / self._rate

    def spectrum_db(self) -> tuple[float, ...]:
        """Mean power by band. A band narrower than a bin takes its share of that bin."""
        frames = max(1, len(self._spectral.levels()))
        power = self._spectral.total_power / (frames * BINS * np.square(WINDOW).sum())
        bin_tops_hz = (np.arange(BINS) + 0.5) * self._rate / FRAME
        below = np.interp(SPECTRUM_EDGES_HZ, np.r_[0, bin_tops_hz], np.r_[0, power.cumsum()])
        bands = np.maximum(np.diff(below), 10 ** (SPECTRUM_FLOOR_DB / 10))
        return tuple((10 * np.log10(bands)).tolist())

    def _await_motion(self) -> None:
        if self._moving:
            self._moving.result()

    def _log_axis(self, hz: Samples) -> Samples:
        """Octaves above 20 Hz, scaled so that Nyquist is 1."""
        return _octaves(hz) / math.log2(self._rate / 2 / LOWEST_PITCH_HZ)

    def _owned(self, span: range) -> slice:
        """The spectral frames that lie wholly inside `span`."""
        hop = self._spectral.hop
        return slice(-(-span.start // hop), max(0, (span.stop - FRAME) // hop + 1))

    def _rms(self, span: range) -> float:
        return math.sqrt(self._energies[span] / max(1, len(span)))

    def _high_ratio(self) -> float:
        high, held = self._rms(self._stimulus.high), self._rms(self._stimulus.held)
        return math.log((high + HIGH_RATIO_EPSILON) / (held + HIGH_RATIO_EPSILON))

    def _attack_time_s(self) -> float:
        """When the envelope first reaches 90% of its peak, interpolated between hops."""
        envelope = self._attack.levels()
        threshold = ATTACK_SHARE * envelope.max(initial=0.0)
        over = int(np.argmax(envelope >= threshold)) if threshold else 0
        if not over:
            return 0.0
        before, after = envelope[over - 1 : over + 1]
        hops = over - 1 + (threshold - before) / (after - before)
        return float(hops * self._attack.hop / self._rate)


def _octaves(hz: Samples) -> Samples:
    octaves: Samples = np.log2(np.maximum(hz, LOWEST_PITCH_HZ) / LOWEST_PITCH_HZ)
    return octaves


def _sounding(track: Samples) -> Samples:
    return track[~np.isnan(track)]


def _mean(track: Samples) -> float:
    return float(values.mean()) if len(values := _sounding(track)) else 0.0


def _deviation(track: Samples) -> float:
    return float(values.std()) if len(values := _sounding(track)) else 0.0

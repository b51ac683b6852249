"""The steady grid behind a MIDI clock's unsteady stamps: tempo and phase, fitted together.

A line is fitted to the last few clocks, and to more and more of them. The longest that agrees with
all the shorter ones is taken (Goldenshluger and Nemirovski's intersection of confidence intervals).
So a steady clock is averaged over seconds, and a change of tempo is followed within a beat.
"""

import math
from collections import deque
from statistics import median

import numpy as np

from ..studio.schedule import CLOCKS_PER_BEAT

LOST_S = 0.4  # of silence; over three clocks at 20 bpm
PERIODS_S = 60 / 1100 / CLOCKS_PER_BEAT, LOST_S  # what is faster is a flood, and no tempo
SPANS = np.array([6, 9, 12, 18, 24, 36, 48, 72, 96, 144, 192, 288, 384])
FEWEST = 4  # with fewer clocks than this, the last tempo is a better guess
NEIGHBOURS = 3  # a stamp is judged by this many on each side, so the newest are not trusted yet
BLOCK = 48  # jitter is measured over this many, since a buffer's rounding wanders slowly
CONFIDENCE = 3.0  # standard deviations
LEAST_JITTER_S, FIRST_JITTER_S = 0.0001, 0.002
STEADY = 192  # clocks on one line, after which a gap of two periods is a lost clock
BUFFER_RATES, BUFFER_OCTAVES = (44_100, 48_000), 0.002


class ClockFit:
    def __init__(self, bpm: float) -> None:
        self.period_s = 60 / bpm / CLOCKS_PER_BEAT
        self.time_s = 0.0  # when the newest clock should have come
        self.span = 0  # how many clocks that rests on
        self.stamp_s = -LOST_S  # when it did come
        self._jitter_s = FIRST_JITTER_S
        self._stamps: deque[float] = deque(maxlen=int(SPANS[-1]) + NEIGHBOURS)

    @property
    def bpm(self) -> float:
        return 60 / self.period_s / CLOCKS_PER_BEAT

    def add(self, stamp_s: float, *, may_jump: bool = False) -> bool:
        """Returns whether it shows that an earlier clock was lost on its way.

        `may_jump` is for the clock after a Start, at which a master may begin a new grid.
        """
        stamps, gap_s = self._stamps, stamp_s - self.stamp_s
        limit_s = CONFIDENCE * self._jitter_s
        if gap_s > LOST_S or (may_jump and abs(gap_s - self.period_s) > 2 * limit_s):
            stamps.clear()
        stamps.append(stamp_s)
        self.stamp_s, self.time_s = stamp_s, self.time_s + self.period_s
        if has_lost := self._has_lost_one(limit_s):
            stamps.popleft()
            self.time_s += self.period_s
            stamps.insert(-NEIGHBOURS - 1, self.time_s - (NEIGHBOURS + 1) * self.period_s)
        if len(stamps) > 2 * NEIGHBOURS:  # one that was held up on its way is put back in line
            around = range(-NEIGHBOURS, NEIGHBOURS + 1)
            usual_s = median(stamps[n - NEIGHBOURS - 1] - n * self.period_s for n in around)
            if stamps[-NEIGHBOURS - 1] - usual_s > limit_s:
                stamps[-NEIGHBOURS - 1] = usual_s
        return has_lost

    def _has_lost_one(self, limit_s: float) -> bool:
        """Whether each stamp that the line does not rest on yet is just one period behind it."""
        period_s, stamps = self.period_s, self._stamps
        if min(self.span, len(stamps)) < STEADY or 3 * limit_s > period_s:
            return False
        late_s = (stamps[-1 - n] + n * period_s - self.time_s for n in range(NEIGHBOURS + 1))
        return all(abs(each - period_s) < limit_s for each in late_s) and not _is_buffer(period_s)

    def fit(self) -> bool:
        """Bring the figures up to the newest clock. False if the clocks make no tempo."""
        past_s = np.array(self._stamps)[::-1] - self.stamp_s
        if len(past_s) < FEWEST:
            late_s = past_s + np.arange(len(past_s)) * self.period_s
            self.time_s, self.span = self.stamp_s + float(late_s.mean()), len(past_s)
            return True
        skipped = NEIGHBOURS * (len(past_s) > 4 * NEIGHBOURS)
        past_s = past_s[skipped:]
        if blocks := len(past_s) // BLOCK:
            self._jitter_s = _jitter_s(past_s[: blocks * BLOCK].reshape(blocks, BLOCK))
        spans = np.minimum(SPANS, len(past_s))
        middles, spreads = (spans - 1) / 2, spans * (spans**2 - 1) / 12
        sums = past_s.cumsum()[spans - 1]
        moments = (past_s * np.arange(len(past_s))).cumsum()[spans - 1]
        periods_s = (middles * sums - moments) / spreads
        ends_s = sums / spans + middles * periods_s
        doubts_s = CONFIDENCE * self._jitter_s * np.sqrt(1 / spans + middles**2 / spreads)
        lows, highs = ends_s - doubts_s, ends_s + doubts_s
        best = (np.maximum.accumulate(lows) <= np.minimum.accumulate(highs)).sum() - 1
        if not PERIODS_S[0] < periods_s[best] < PERIODS_S[1]:
            return False
        self.period_s, self.span = float(periods_s[best]), int(spans[best])
        self.time_s = self.stamp_s + float(ends_s[best]) + skipped * self.period_s
        return True


def _is_buffer(period_s: float) -> bool:
    """Clocks that are rounded to an audio buffer of about their period skip one now and then."""
    octaves = (math.log2(period_s * rate) for rate in BUFFER_RATES)
    return any(abs(math.remainder(each, 1)) < BUFFER_OCTAVES for each in octaves)


def _jitter_s(blocks: np.ndarray) -> float:
    """The scatter about a line in one of the calmer blocks, where the tempo has stood still."""
    ramp = np.arange(BLOCK) - (BLOCK - 1) / 2
    variances = blocks.var(axis=1) - (blocks @ ramp) ** 2 / (ramp @ ramp) / BLOCK
    return float(max(np.sort(variances)[len(blocks) // 3], LEAST_JITTER_S**2) ** 0.5)

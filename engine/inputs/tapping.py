"""Tap tempo."""

from collections import deque

MOST_TAPS = 9
BOUNCE_S, PAUSE_S = 0.1, 2.0  # a pause is longer than a beat at the slowest tempo
CHANGE = 1.4  # a gap that is this far from the others begins a new tempo


class Tapper:
    def __init__(self) -> None:
        self._taps: deque[float] = deque(maxlen=MOST_TAPS)

    def tap(self, now_s: float) -> float | None:
        """The tempo of the last taps, from the second on."""
        taps = self._taps
        gap_s = now_s - taps[-1] if taps else PAUSE_S
        if gap_s < BOUNCE_S or gap_s >= PAUSE_S:  # so a held key sets nothing
            taps.clear()
        elif len(taps) > 1 and not 1 / CHANGE < gap_s / self._beat_s() < CHANGE:
            self._taps = taps = deque([taps[-1]], MOST_TAPS)
        taps.append(now_s)
        return round(60 / self._beat_s(), 1) if len(taps) > 1 else None

    def _beat_s(self) -> float:
        return (self._taps[-1] - self._taps[0]) / (len(self._taps) - 1)

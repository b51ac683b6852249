"""Frame-by-frame measurements of a mono stream, from which the descriptors are reduced."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import kernels
from .blocks import Framer
from .kernels import FLUX
from .stimulus import Samples

FRAME = 2048
BINS = FRAME // 2
WINDOW = np.hanning(FRAME + 1)[:-1]  # periodic
BATCH = 48  # frames and their spectra then stay in the processor's cache

# NumPy's single-precision transform is quick only when it scales, so the window undoes the scaling.
_ORTHO_WINDOW = (WINDOW * FRAME**0.5).astype(np.float32)

# By Parseval's theorem a frame under this RMS is under the silent power, and needs no transform.
SILENT_RMS = kernels.SILENT_POWER**0.5 / FRAME


class LevelTrack:
    """The RMS of each whole frame in a span."""

    def __init__(self, size: int, hop: int, span: range) -> None:
        self.size, self.hop = size, hop
        self._framer = Framer(size, hop, span)
        self._levels: list[Samples] = [np.empty(0)]

    def feed(self, block: Samples, start: int) -> None:
        """Add a block that begins at frame `start` of the signal."""
        run, count = self._framer.feed(block, start)
        if count:
            levels = np.empty(count)
            kernels.frame_levels(run, self.size, self.hop, levels)
            self._levels.append(levels)
            self._measure(run, levels)

    def _measure(self, run: Samples, levels: Samples) -> None:
        """Where a subclass takes more from the same frames."""

    def levels(self) -> Samples:
        """One for each frame so far."""
        return np.concatenate(self._levels)


class CentroidTrack(LevelTrack):
    """Each frame's level and spectral centroid."""

    def __init__(self, hop: int, span: range) -> None:
        super().__init__(FRAME, hop, span)
        self._centroids: list[Samples] = [np.empty(0)]
        self._frames = np.empty((BATCH, FRAME), np.float32)
        self._spectra: NDArray[Any] = np.empty((BATCH, BINS + 1), np.complex64)

    def _measure(self, run: Samples, levels: Samples) -> None:
        for _ in self._transform(run, levels):
            pass

    def _transform(
        self, run: Samples, levels: Samples
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[Any]]]:
        """Record the centroids, and yield batches of sounding frames with their spectra."""
        centroids = np.full(len(levels), np.nan)
        self._centroids.append(centroids)
        sounding = np.flatnonzero(levels >= SILENT_RMS)
        for first in range(0, len(sounding), BATCH):
            batch = sounding[first : first + BATCH]
            frames, spectra = self._frames[: len(batch)], self._spectra[: len(batch)]
            kernels.window_frames(run, batch * self.hop, _ORTHO_WINDOW, frames)
            np.fft.rfft(frames, norm="ortho", out=spectra)
            found = np.empty(len(batch))
            kernels.find_centroids(spectra, found)
            centroids[batch] = found
            yield batch, spectra

    def centroids(self) -> Samples:
        """In bins; NaN for a silent frame."""
        return np.concatenate(self._centroids)


class SpectralTrack(CentroidTrack):
    """Each frame's whole spectral shape, at half a frame's hop, and the power of each bin."""

    def __init__(self, frames: int) -> None:
        super().__init__(FRAME // 2, range(frames))
        self.total_power = np.zeros(BINS)
        self._last, self._scratch = np.zeros(BINS), np.empty(BINS)
        self._shapes: list[Samples] = [np.empty((0, 3))]

    def _measure(self, run: Samples, levels: Samples) -> None:
        shapes = np.empty((len(levels), 3))
        self._shapes.append(shapes)
        for batch, spectra in self._transform(run, levels):
            found = np.empty((len(batch), 3))
            kernels.shape_spectra(spectra, self._last, self._scratch, self.total_power, found)
            shapes[batch] = found

    def shapes(self) -> Samples:
        """Rows of rolloff, flatness and flux: NaN in silence, and for flux just after it too."""
        shapes = np.concatenate(self._shapes)
        silent = np.isnan(self.centroids())
        shapes[silent] = np.nan
        shapes[:1, FLUX] = np.nan
        shapes[1:, FLUX][silent[:-1]] = np.nan
        return shapes


class MotionTrack(CentroidTrack):
    """Centroids at a finer hop. A frame that `spectral` also has is not transformed again."""

    def __init__(self, hop: int, span: range, spectral: SpectralTrack) -> None:
        super().__init__(hop, span)
        self._spectral, self._first, self._count = spectral, span.start, 0

    def _measure(self, run: Samples, levels: Samples) -> None:
        starts = self._first + self.hop * np.arange(self._count, self._count + len(levels))
        self._count += len(levels)
        super()._measure(run, np.where(starts % self._spectral.hop, levels, 0))

    def centroids(self) -> Samples:
        centroids = super().centroids()
        frames, off = np.divmod(self._first + self.hop * np.arange(self._count), self._spectral.hop)
        centroids[off == 0] = self._spectral.centroids()[frames[off == 0]]
        return centroids

"""A running instrument's sound as endless WAV, for a process that follows its rings."""

import os
import struct
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import threads
from ..machine import Rings
from ..sessions.names import key
from ..system import is_broken_pipe, reader_is_gone, shrink_buffer
from .tap import follow, is_alive, live_taps

LIGHT_RATE = 22_050
ENDLESS = 0xFFFFFFFF  # as both of a WAV's sizes, players take it for a stream
OPENING_BYTES = 256
POUR_S = 0.005
WATCH_S = 0.05
BEHIND_S = 0.3  # a listener further behind than this skips to the present
DRAIN_S = 0.3


def wav_opening(rate: int, channels: int) -> bytes:
    """The header, and a moment of silence: sox knows a WAV only if one read brings 256 bytes."""
    form = struct.pack("<HHIIHH", 1, channels, rate, 2 * channels * rate, 2 * channels, 16)
    header = struct.pack(
        "<4sI8sI16s4sI", b"RIFF", ENDLESS, b"WAVEfmt ", len(form), form, b"data", ENDLESS
    )
    return header.ljust(OPENING_BYTES, b"\0")


class Source:
    """One instrument's sound, from the moment that this is made."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.rings: Rings = follow(name)
        self.position = self.rings.audio.end

    @classmethod
    def find(cls, session: str | None) -> "Source | None":
        """The newest instrument, or the newest that is in that session."""
        for name in reversed(live_taps()):
            with suppress(OSError):
                source = cls(name)
                if session is None or key(source.session) == key(session):
                    return source
        return None

    @property
    def session(self) -> str:
        return bytes(self.rings.header["session"]).decode(errors="replace")

    @property
    def is_closed(self) -> bool:
        return bool(self.rings.header["closed"])

    @property
    def has_ended(self) -> bool:
        return self.is_closed or not is_alive(self.name)

    @property
    def has_news(self) -> bool:
        return self.rings.audio.end != self.position

    def take(self) -> NDArray[np.float32]:
        """What has been sounded since the last call or, if that is stale, nothing."""
        start, self.position = self.position, self.rings.audio.end
        if self.position - start > BEHIND_S * self.rings.rate:
            start = self.position
        return self.rings.audio.read(start, self.position)


class Encoder:
    """16-bit PCM at one rate, whatever a new device does to the machine's."""

    def __init__(self, rate: int, *, light: bool) -> None:
        self.rate, self.channels = (min(rate, LIGHT_RATE), 1) if light else (rate, 2)
        self._machine_rate = self.rate
        self._resampler: Any = None

    def encode(self, frames: NDArray[np.float32], rate: int) -> bytes:
        if self.channels == 1:
            frames = frames.mean(axis=1, keepdims=True)
        if rate != self.rate:
            if rate != self._machine_rate:
                import soxr

                self._resampler = soxr.ResampleStream(rate, self.rate, self.channels)
            frames = self._resampler.resample_chunk(frames)
        self._machine_rate = rate
        return bytes(np.rint(frames.clip(-1, 1) * 32767).astype("<i2").data)


class Stream:
    """Pours a source into a descriptor. It has a thread, since a write may block for ever."""

    def __init__(self, source: Source, out: int, *, light: bool = False) -> None:
        self._source, self._out, self._light = source, out, light
        self._writing_since_s: float | None = None
        self._ended = False

    @property
    def blocked_s(self) -> float:
        """For how long the reader has taken nothing of what is waiting for it."""
        since_s = self._writing_since_s
        return 0.0 if since_s is None else time.monotonic() - since_s

    def run(self, enough: Callable[[], object]) -> None:
        """Until the instrument ends, the reader goes, or `enough`. Raises OSError from a write."""
        shrink_buffer(self._out)
        pouring = threads.start("the stream", self._pour)
        while not (
            pouring.done() or self._source.has_ended or reader_is_gone(self._out) or enough()
        ):
            wait([pouring], WATCH_S)
        self._ended = True
        with suppress(TimeoutError):
            if (failure := pouring.result(DRAIN_S)) and not is_broken_pipe(failure):
                raise failure

    def _pour(self) -> OSError | None:
        source, encoder, is_last = self._source, None, False
        try:
            while not is_last:
                is_last = self._ended
                if not encoder and source.rings.rate:
                    encoder = Encoder(source.rings.rate, light=self._light)
                    self._write(wav_opening(encoder.rate, encoder.channels))
                if encoder and source.has_news:
                    self._write(encoder.encode(source.take(), source.rings.rate))
                time.sleep(POUR_S)
        except OSError as error:
            return error
        return None

    def _write(self, data: bytes) -> None:
        self._writing_since_s = time.monotonic()
        while data:
            data = data[os.write(self._out, data) :]
        self._writing_since_s = None

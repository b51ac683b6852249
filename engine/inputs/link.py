"""Joins an Ableton Link session: tempo both ways, bar phase, start and stop."""

import time
from collections.abc import Callable
from typing import Any

from ... import PossiblesError
from .. import threads
from ..machine import Machine
from ..words import counted
from .follower import Follower, folding

INSTALL = """`uv sync --extra link` or `pip install ".[link]"`"""
POLL_S = 0.01  # Link's own callbacks would have its network thread wait for the GIL
# Link draws lots between sessions that began within half a second of each other. Waiting this long
# makes ours the younger, so that it takes the tempo of any that was there first.
YOUNG_S = 0.6
FINDING_S = 0.6  # and after this much more, it has found any session that there is
PROMPT_S = 0.0001  # two clocks that were read further apart than this are not compared
SLACK = 1e-4  # Link rounds a beat to microseconds


class Link(Follower):
    TEMPO_WORDS = "The tempo is the Link session's; the score keeps its own."

    def __init__(self, machine: Machine, play: Callable[[bool], object], offset_s: float) -> None:
        super().__init__(machine, play, offset_s)
        try:
            import link
        except ImportError as error:
            raise PossiblesError(
                f"No Link: the link extra is missing; in the checkout, run {INSTALL}."
            ) from error
        self.is_ready = False
        self._link: Any = link.Link(machine.bpm)
        self._link.startStopSyncEnabled = True
        self._clock, self._began_s = self._link.clock(), time.perf_counter()
        self._ahead_s: float = self._clock.micros() / 1e6 - time.perf_counter()  # of our clock
        self._session_plays = False
        # A machine that is playing gives Link its own beat, so that nothing jumps.
        state, now_s = self._link.captureAppSessionState(), time.perf_counter()
        if (beat := machine.beat_at(now_s)) is not None:
            state.requestBeatAtTime(beat, self._micros(now_s), self._beats_per_bar)
            self._link.commitAppSessionState(state)
        threads.start("Link", self._serve)

    @property
    def words(self) -> str:
        return f"Link, {counted(self._link.numPeers(), 'peer')}"

    def set_tempo(self, bpm: float) -> bool:
        with self._lock:
            state = self._link.captureAppSessionState()
            state.setTempo(bpm / self._fold, self._micros(self._machine.horizon_s))
            self._link.commitAppSessionState(state)
            self._follow(state)
        return not self._link.numPeers()

    def close(self) -> None:
        super().close()
        self._link.enabled = False

    def _on_play(self) -> None:
        state, at = self._link.captureAppSessionState(), self._micros(self._machine.horizon_s)
        state.setIsPlaying(self._is_playing, at if self._is_playing else self._clock.micros())
        self._session_plays = self._is_playing
        self._come_in(state)

    def _come_in(self, state: Any) -> None:
        """If the session plays, our first bar begins on its next bar line."""
        state.requestBeatAtStartPlayingTime(0, self._beats_per_bar)
        self._link.commitAppSessionState(state)
        self._follow(state, 0 if self._is_playing else None)

    def _serve(self) -> None:
        while True:
            with self._lock:
                if self._is_closed:
                    return
                was_playing = self._is_playing
                self._poll()
                playing = self._is_playing
            if playing != was_playing:
                self._play(playing)
            time.sleep(POLL_S)

    def _poll(self) -> None:
        before_s, micros, after_s = time.perf_counter(), self._clock.micros(), time.perf_counter()
        if after_s - before_s < PROMPT_S:  # on Linux its clock is not ours, and drifts from it
            self._ahead_s = micros / 1e6 - after_s
        if not self._link.enabled and after_s > self._began_s + YOUNG_S:
            self._link.enabled = True
        if self._link.numPeers() or after_s > self._began_s + YOUNG_S + FINDING_S:
            self.is_ready = True
        state = self._link.captureAppSessionState()
        if state.isPlaying() != self._session_plays:
            self._session_plays = state.isPlaying()
            if self._session_plays != self._is_playing:
                self._is_playing = self._session_plays
                return self._come_in(state)
        return self._follow(state)

    def _follow(self, state: Any, start: float | None = None) -> None:
        self._fold, now_s = folding(state.tempo(), SLACK), time.perf_counter()
        beat = state.beatAtTime(round((now_s + self._ahead_s) * 1e6), self._beats_per_bar)
        self._anchor(beat, now_s, state.tempo(), start)

    def _micros(self, heard_s: float) -> int:
        """The time on Link's clock for what we sound at that time."""
        return round((heard_s - self.offset_s + self._ahead_s) * 1e6)

"""Follows a MIDI clock: its tempo, Start, Stop, Continue and Song Position."""

import math
import time
from collections.abc import Callable

from .. import notices
from ..machine import Machine
from ..studio.schedule import (
    CLOCK,
    CLOCKS_PER_BEAT,
    CLOCKS_PER_SIXTEENTH,
    CONTINUE,
    SONG_POSITION,
    START,
    STOP,
)
from .clock_fit import LOST_S, ClockFit
from .follower import Follower, folding
from .midi_in import Message

SURE = CLOCKS_PER_BEAT  # clocks, after which a tempo is believed
# A tempo may be measured this far outside our range before it is folded, or back in and unfolded.
SLACK, UNSURE_SLACK, RETURN_SLACK = 0.02, 0.2, 0.005


class MidiClock(Follower):
    TEMPO_WORDS = "The MIDI clock sets the tempo; change it at the master."

    def __init__(self, machine: Machine, play: Callable[[bool], object], offset_s: float) -> None:
        super().__init__(machine, play, offset_s)
        self._fit = ClockFit(machine.bpm)
        self._place: int | None = None  # of the newest clock in the song, if that is known
        self._resume = 0  # the place of the first clock after a Continue
        self._is_armed = False  # the next clock is that one
        self._is_rolling = False  # the master has started, and not stopped
        self._has_clock = self._is_missed = False

    @property
    def words(self) -> str:
        is_waiting = not (self._is_playing or (self._is_rolling and self._has_clock))
        return "no " * (not self._has_clock) + "MIDI clock" + ", waiting for Start" * is_waiting

    def hear(self, messages: list[Message]) -> None:
        with self._lock:
            if self._is_closed:
                return
            was_playing, start, has_ticked = self._is_playing, None, False
            for time_s, data in messages:
                if data == CLOCK:
                    start = self._resume / CLOCKS_PER_BEAT if self._is_armed else start
                    self._on_clock(time_s)
                    has_ticked = True
                else:
                    self._on_transport(data)
            if has_ticked and self._fit.fit():
                self._follow(start)
            playing = self._is_playing
        if playing != was_playing:
            self._play(playing)

    def tick(self) -> None:
        with self._lock:
            if self._has_clock and time.perf_counter() - self._fit.stamp_s > LOST_S:
                self._has_clock, self._is_missed = False, self._is_playing
                self._machine.timeline.run_free(bpm := self._machine.bpm)
                if self._is_missed:
                    notices.say(f"The MIDI clock has gone; playing on at {bpm:.1f} bpm.")

    def set_tempo(self, bpm: float) -> bool:
        return not self._has_clock

    def _on_transport(self, data: bytes) -> None:
        if data in (START, CONTINUE):
            self._resume, self._is_armed = self._resume * (data == CONTINUE), True
        elif data == STOP:
            self._is_armed = self._is_rolling = self._is_playing = False
            self._place = None
        elif data[0] == SONG_POSITION and len(data) == 3:
            self._resume = (data[1] | data[2] << 7) * CLOCKS_PER_SIXTEENTH
            self._is_armed |= self._is_rolling

    def _on_clock(self, time_s: float) -> None:
        gap_s = time_s - self._fit.stamp_s
        lost = self._fit.add(time_s, may_jump=self._is_armed)
        if self._is_armed:
            self._place = self._resume
            self._is_rolling = self._is_playing = True
        elif self._place is not None:
            self._place = None if gap_s > LOST_S else self._place + 1 + lost
        self._is_armed = False
        if self._is_rolling and self._place is not None:
            self._resume = self._place + 1

    def _follow(self, start: float | None) -> None:
        fit, machine = self._fit, self._machine
        if self._fold != folding(fit.bpm, SLACK if fit.span >= SURE else UNSURE_SLACK):
            self._fold = folding(fit.bpm, RETURN_SLACK)
        if self._place is None:
            if fit.span < SURE:
                return
            # A bare clock tells no place. We have kept the count meanwhile, and so the bar.
            if (beat := machine.beat_at(fit.time_s + self.offset_s)) is not None:
                self._place, self._start = round(beat / self._fold * CLOCKS_PER_BEAT), 0
        if self._place is None or not self._is_playing:
            machine.timeline.run_free(fit.bpm * self._fold)
        else:
            self._anchor(self._place / CLOCKS_PER_BEAT, fit.time_s, fit.bpm, start)
        if self._is_missed:
            notices.say("The MIDI clock is back.")
        self._has_clock, self._is_missed = True, False

    def _on_play(self) -> None:
        """Come in on a running master's next bar line, or else at once."""
        fit, bar = self._fit, self._beats_per_bar
        if not (self._is_rolling and self._has_clock and self._place is not None):
            self._place = None
            self._machine.timeline.run_free(self._machine.bpm)
        elif self._is_playing:
            beat = self._place / CLOCKS_PER_BEAT
            ahead = (self._machine.horizon_s - self.offset_s - fit.time_s) * fit.bpm / 60
            self._anchor(beat, fit.time_s, fit.bpm, math.ceil((beat + ahead) / bar) * bar)

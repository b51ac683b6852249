"""The instrument as its drivers see it: commands go in, and state and notices come out."""

import threading
import time
from collections import deque
from functools import partial

from .. import notices
from ..inputs.controls import Note
from ..inputs.inputs import Listener
from ..outputs.output import Phase
from ..preferences import Preferences
from ..score import Score
from ..sessions import Session
from ..tree.hand import EditError
from .commands import COMMANDS, EDITS, SWITCH, Command
from .core import MESSAGE_S, Core
from .question import Asker, Question
from .remote import Remote
from .rig import Routing

IDLE_S = 0.25
SOON_S = 0.01
TAIL_S = 1.1  # after the last of a given number of bars
CLOSING_S = 0.3
MOST_POSTED = 256
LEAVING = ("open", "quit", "quit_now")
SWITCHING = ("open", "cue_", "listen", "take_over")  # or begin so
TYPED = EDITS | {"undo", "redo", "step_back"}
PAUSE_S = 1.0  # that ends a run of edits


class Instrument(Core):
    """One thread drives it, with `do` and `tick`. Any other may `post` and `close`."""

    def __init__(self, session: Session, routing: Routing, preferences: Preferences) -> None:
        super().__init__(session, routing, preferences)
        self.awaiting = ""  # the command that the next symbol is for, if not `write`
        self._asker = Asker()
        self.editor.settle()
        self._posted: deque[Command] = deque(maxlen=MOST_POSTED)
        self._typed_ahead: list[tuple[Score, Command, float]] = []
        self._typing = self.session, 0.0  # where the last run of edits went, and when it ends
        self._closing, self._is_closed = threading.Lock(), False
        self.remote = remote = Remote(self, self.post)
        remote.on_note = self._hear
        self.rig.inputs.open(Listener(remote.hear_midi, remote.hear_osc, remote.play))

    @property
    def question(self) -> Question | None:
        return self._asker.question

    @property
    def cued(self) -> Session | None:
        """The session that starts at the next bar line."""
        return cued.session if (cued := self.switch.cued) else None

    @property
    def opening_s(self) -> float:
        """Since when another session has been opening, or 0."""
        return self.switch.opening_s

    @property
    def has_played(self) -> bool:
        return self.rig.output.is_started

    @property
    def has_failed(self) -> bool:
        return self.rig.output.state.phase is Phase.FAILED

    def prepare(self) -> None:
        """Get ready to sound, in the background. Play would, too."""
        self.rig.prepare()

    def stop(self) -> None:
        """Fall silent for good, from any thread. Link's peers play on."""
        self.rig.inputs.close()
        self.play(False)

    def do(self, command: Command | None, now_s: float | None = None) -> None:
        """Carry out a command that came at that time. None is any act of the driver's own."""
        now_s = now_s or time.monotonic()
        is_for_a_score = command and not COMMANDS[command.name].is_remote
        if command and self.coming and is_for_a_score and command.name not in LEAVING:
            self._typed_ahead.append((self.coming, command, now_s))
            return
        self._asker.interrupt(command.name if command else "", now_s)
        is_late = self.cued and command and command.name in TYPED
        self.say(f"That edit stays in {self.session.title}." if is_late else "")
        self.remote.learning = None
        awaiting, self.awaiting = self.awaiting, ""
        if command and self._has_strayed(command, now_s):
            self.say(f"{self.session.title} came in as you typed. Pause, to write in it.")
        elif command and awaiting and command.name == "write":
            self._run(command._replace(name=awaiting))
        elif command and command.value is None and COMMANDS[command.name].awaits:
            self.awaiting = command.name
        elif command and not command.is_confirmed and (text := self.asks(command)):
            self._asker.ask(command.name, text, partial(self._run, command), now_s)
        elif command:
            self._run(command)

    def post(self, command: Command) -> None:
        """From any thread. A remote command is carried out at once, any other at the next tick."""
        if not COMMANDS[command.name].is_remote:
            self._posted.append(command)
        elif (command.layer or 0) < len(self.settings.layers):
            self._carry_out(command)
        self.wake()

    def asks(self, command: Command) -> str | None:
        """The question that a command would ask now, if any."""
        return COMMANDS[command.name].asks(self)

    def tick(self) -> float:
        """Let time pass. Returns how many seconds may go by before the next call."""
        while self._posted:
            self._run(self._posted.popleft())
        now_s, waits = time.monotonic(), [IDLE_S]
        heard_s = time.perf_counter() - self.preferences.ear_delay_ms / 1000
        if (due_s := self.trace.release(heard_s)) is not None:
            waits.append(max(due_s - heard_s, SOON_S * (due_s <= heard_s)))
        elif self.is_playing and self.machine.rate:
            waits.append(SOON_S)
        self._asker.settle(now_s)
        if self.question:
            waits.append(self.question.ends_s - now_s)
        waits += self._follow_player()
        last = self.trace.last
        if self.switch.settle(last.deck if last else None):
            if self.awaiting:  # its symbol may be long in coming
                self._typing = self._typing[0], now_s + MESSAGE_S
            self._asker.question, self.awaiting = None, ""
            if self.session is self.editor.session:
                self.say(f"Staying in {self.session.title}.")
            else:
                self._take_up()
                if self.listening and self.listening.score is self.score:
                    self.play(True)
                else:
                    self.listening = None

        if not (self.opening_s or self.cued):
            self._catch_up()
        if last and last.number == self.rig.last_cell:
            self.has_ended |= heard_s > last.due_s + max(TAIL_S, last.length_s)
        while self.deck.notices:
            notices.say(self.deck.notices.pop(0))
        if follower := self.rig.inputs.follower:
            follower.tick()
        self.figures.follow(self.score)
        self.analyzer.follow(self.heard_score)
        self.machine.tidy()
        return min(waits)

    def close(self) -> None:
        """Save first, then fade out. Raises if the session could not be saved."""
        with self._closing:
            if self._is_closed:
                return
            self._is_closed = True
            self.stop()
            try:
                self.stop_listening()
                self.session.close()
            finally:
                self.analyzer.close()
                self.switch.close(CLOSING_S)
                self.rig.close()

    def _hear(self, note: Note) -> None:
        if listening := self.listening:
            listening.hear(note)

    def _follow_player(self) -> list[float]:
        """Learn what has been played. Returns the wait for the end of the bar, if that is near."""
        if not (listening := self.listening):
            return []
        is_here, is_switching = listening.score is self.score, bool(self.opening_s or self.cued)
        if is_here == is_switching:  # its session is being left, or will never come
            self.stop_listening()
        elif is_here:
            now_s, delay_s = time.perf_counter(), self.preferences.ear_delay_ms / 1000
            if listening.follow(self.deck.serial, now_s, delay_s):
                self.editor.follow_trees()
            if end_s := listening.next_end_s:
                return [end_s + delay_s - now_s]
        return []

    def _has_strayed(self, command: Command, now_s: float) -> bool:
        """Whether it goes on with a run of edits that began in the session before this one."""
        session, ends_s = self._typing
        if command.name.startswith(SWITCHING):
            self._typing = self.session, 0.0
        if command.name not in TYPED:
            return False
        self._typing = session if now_s < ends_s else self.session, now_s + PAUSE_S
        return self._typing[0] is not self.session

    def _catch_up(self) -> None:
        """What is typed while a new score waits for its bar line is meant for that score."""
        self.coming, typed, self._typed_ahead = None, self._typed_ahead, []
        for score, command, time_s in typed:
            if score is self.score:
                self.do(command, time_s)

    def _run(self, command: Command) -> None:
        if command.name in EDITS:
            self.stop_listening()
        self._carry_out(command)
        self.editor.settle()

    def _carry_out(self, command: Command) -> None:
        with notices.reporting(f'the command "{command.name}"'):
            rule, value = COMMANDS[command.name], command.value
            if command.is_step:
                value += rule.read(self, command.layer)
            elif value is None and rule.range is SWITCH:
                value = not rule.read(self, command.layer)
            try:
                rule.run(self, command._replace(value=value))
            except EditError as refusal:
                self.say(str(refusal))

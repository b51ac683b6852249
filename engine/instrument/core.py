"""The instrument's parts, and what can be done with them. `commands` names each of those things."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from .. import notices, threads
from ..inputs.tapping import Tapper
from ..kit.kit import Kit, displaced, kit_of, labels
from ..machine import Deck
from ..preferences import Preferences
from ..score import Layer, Score, Settings
from ..sessions import Session, assign_cue, cues
from ..tree import ROOT, Tree
from ..words import counted
from .analyzer import Analyzer
from .editor import Editor
from .figures import Figures
from .opening import Target, open_target
from .rig import Rig, Routing
from .switching import Opened, Switch
from .trace import Trace

if TYPE_CHECKING:
    from .listening import Listening

MESSAGE_S = 4.0
KEPT_EDITORS = 6  # the cue keys' sessions, and one more


class Core:
    def __init__(self, session: Session, routing: Routing, preferences: Preferences) -> None:
        self.on_change: Callable[[], object] = lambda: None  # asks, from any thread, for a `tick`
        deck = Deck(session.score)
        self.rig = Rig(deck, session.name, routing, preferences)
        self.machine = self.rig.machine
        self.switch = Switch(self.machine, Opened(session, deck), self.wake)
        self.trace, self.editor = Trace(self.machine.rings), self._new_editor()
        self.figures, self.analyzer = Figures(self.wake), Analyzer(self.wake)
        self.cues = cues()
        self.listening: Listening | None = None
        self.has_ended = False  # it has been told to quit, or has played its bars
        self.coming: Score | None = None  # a new score that has been asked for, until it is here
        self._message: tuple[str, float] = "", 0.0
        self._homed_at_cell = 0
        self._tapper = Tapper()
        self._left: dict[str, Editor] = {}  # by session, oldest first
        notices.say(*session.notices)

    @property
    def session(self) -> Session:
        return self.switch.current.session

    @property
    def score(self) -> Score:
        return self.session.score

    @property
    def settings(self) -> Settings:
        return self.score.settings

    @property
    def deck(self) -> Deck:
        return self.switch.current.deck

    @property
    def heard_score(self) -> Score:
        """With any samples that it is lent. It is only for reading."""
        return Score(self.score.trees, self.deck.settings) if self.deck.kit else self.score

    @property
    def heard_layer(self) -> Layer:
        """The focused one, with any samples that it is lent."""
        return self.deck.settings.layers[self.editor.focus]

    @property
    def preferences(self) -> Preferences:
        return self.rig.preferences

    @property
    def is_playing(self) -> bool:
        return self.machine.playing

    @property
    def message(self) -> str:
        text, ends_s = self._message
        return text if time.monotonic() < ends_s else ""

    def say(self, message: str) -> None:
        """Show a line for a few seconds."""
        self._message = message, time.monotonic() + MESSAGE_S

    def wake(self) -> None:
        self.on_change()

    def ring(self, tree: Tree) -> int:
        """The node that the machine stands on, as the ear has it."""
        if (cell := self.trace.last) and cell.number > self._homed_at_cell:
            for said in cell.layers:
                if said.tree == tree.serial and tree.holds(said.node):
                    return said.node
        return ROOT

    def get(self, name: str, symbol: int | None = None, layer: int | None = None) -> Any:
        """A setting as it is heard. After a switch the tempo may not be the session's own."""
        if name == "bpm":
            return round(self.machine.bpm, 1) if self.rig.inputs.follower else self.machine.bpm
        if name == "bias" and layer is not None:
            return self.settings.bias_of(layer)
        return self.settings.get(name, symbol, self._layer_for(name, symbol, layer))

    def set(
        self,
        name: str,
        value: Any,
        symbol: int | None = None,
        layer: int | None = None,
        *,
        is_edit: bool = False,
    ) -> None:
        follower = self.rig.inputs.follower
        if (
            name == "bpm"
            and follower
            and not follower.set_tempo(self.settings.set(name, value).bpm)
        ):
            self.say(follower.TEMPO_WORDS)
            return
        editor, layer = self.editor, self._layer_for(name, symbol, layer)
        sheet = None if layer is None else editor.sheets[layer]
        (editor.edit if is_edit else editor.set)(name, value, symbol, sheet)

    def point_at_last_phrase(self) -> None:
        tree = self.editor.tree
        ends = [self.ring(tree), *reversed(self.trace.phrase_ends.get(tree.serial, ()))]
        if leaf := next((end for end in ends if tree.size(end) == 1 and tree.holds(end)), ROOT):
            self.editor.point(leaf)
        else:
            self.say("No whole phrase of this layer has been heard yet.")

    def tap(self) -> None:
        if bpm := self._tapper.tap(time.perf_counter()):
            self.set("bpm", bpm)
        else:
            self.say("Tap again, on the beat.")

    def listen(self) -> None:
        """Open a session that grows from the MIDI input's notes, or stop its growing."""
        from .listening import Listening

        if self.listening:
            self.stop_listening()
        elif not self.rig.inputs.midi:
            self.say("Listening needs a MIDI input: choose one, or give --midi-in PORT.")
        else:
            present = self.settings.set("bpm", self.get("bpm"))
            self.listening = listening = Listening(present, self.machine.rings)
            self.switch.begin(lambda _: Session.adopt(listening.score, "live"))

    def stop_listening(self) -> None:
        listening, self.listening = self.listening, None
        if listening:
            listening.recent.close()
        if listening and listening.score is not self.score:
            self.switch.begin(lambda held: held[0])  # in place of the session that was to come
        elif listening:
            self.editor.follow_trees()
            self.say(f"Stopped listening, and kept {counted(len(listening.recent.bars), 'bar')}.")

    def keep_take(self, most_bars: int | None = None) -> None:
        self.say(self.rig.takes.keep(self.session.title, most_bars))

    def play(self, playing: bool) -> None:
        if playing != self.is_playing:
            (self.rig.play if playing else self.rig.stop)()

    def go_home(self) -> None:
        self.machine.go_home()
        if self.is_playing:
            self.say("The machine goes home at the next bar line.")
        else:
            self._homed_at_cell = int(self.machine.rings.header["cells"])
            self.say("The machine is home, at the top of the count.")

    def quit(self) -> None:
        self.has_ended = True

    def open(self, target: Target) -> None:
        self.coming = target if isinstance(target, Score) else None
        self.switch.begin(partial(self._open, target))

    def cue(self, key: int) -> None:
        def opener(held: list[Session]) -> Session | None:
            self.cues = cues()  # a command may have changed them
            if name := self.cues.get(key):
                return self._open(name, held)
            assign = self.preferences.keys.get(f"assign_{key}", f"f{key}")
            keys = assign if isinstance(assign, list) else [assign]
            fix = f" Press {keys[0]} to put this one there." if keys else ""
            self.say(f"No session is on key {key}.{fix}")
            return None

        kit = {**self.deck.kit, **kit_of(self.deck.settings)}  # with voices that this one lacks
        self.coming = None
        self.switch.begin(opener, kit if self.preferences.keep_kit else None)

    def lend(self, kit: Kit) -> None:
        """Have a kit heard in place of the session's own samples, which stay as they are."""
        if kit != self.deck.kit:
            self.deck.kit = kit
            self._follow_score("sample")

    def take_over(self) -> None:
        if self.session.copy_of:
            self.switch.begin(lambda held: held[0].take_over())
        else:
            self.say("No other window holds this session.")

    def assign(self, key: int, name: str | None) -> None:
        """Put a session on a cue key, or clear it. Until the disk has it, so does `cues`."""
        self.cues = {k: n for k, n in (self.cues | {key: name}).items() if n}
        self.switch.first(partial(assign_cue, key, name))
        self.say(f"Key {key} now cues {name or 'nothing'}.")

    def _open(self, target: Target, held: list[Session]) -> Session:
        """A session that is as we left it gets its old trees back, with its fingers and undo."""
        session = open_target(target, held)
        score, editor = session.score, self._left.get(session.name)
        if editor and session not in held and _are_alike(editor.score, score):
            score.replace(editor.score.trees, score.settings)
        return session

    def _layer_for(self, name: str, symbol: int | None, layer: int | None) -> int | None:
        if symbol is None and name not in ("bias", "mute", "name"):
            return None
        return self.editor.focus if layer is None and name != "bias" else layer

    def _new_editor(self) -> Editor:
        return Editor(self.session, self._follow_score, self.say)

    def _follow_score(self, changed: str) -> None:
        self.deck.update(self.settings, self.score.trees)
        if changed == "bpm":
            self.machine.bpm = self.settings.bpm
        if changed in ("", "voice", "sample") and self.deck.needs_load:
            threads.start("loading a voice", self.machine.load, self.deck)

    def _take_up(self) -> None:
        """The switch has brought another session."""
        old, session = self.editor, self.session
        kept = self._left.pop(session.name, None)
        self._left = dict([*self._left.items(), (old.session.name, old)][-KEPT_EDITORS:])
        self.editor = kept if kept and kept.score.trees == self.score.trees else self._new_editor()
        self.editor.session, self.editor.clipboard = session, old.clipboard
        self.editor.fit(old.window_rows)
        self.rig.tap.announce(session.name)
        if self.get("bpm") != self.settings.bpm:
            self.say(f"The tempo runs on; {session.title} has {self.settings.bpm:g} bpm.")
        if own := labels(displaced(self.settings, self.deck.kit)):
            notices.say(f"The kept kit plays in place of {session.title}'s own {own}.")
        if self.editor is not kept:  # or else they were said at the last visit
            notices.say(*session.notices)


def _are_alike(one: Score, other: Score) -> bool:
    if one.stamp[1:] != other.stamp[1:]:
        return False
    return all(a.motifs() == b.motifs() for a, b in zip(one.trees, other.trees, strict=True))

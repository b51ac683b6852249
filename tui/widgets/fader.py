"""Faders: a label, a track and a value, of which a small one keeps only the track."""

from textual import events

from ...engine.instrument.commands import Command, strip_command
from ...engine.score import RANGES
from ...engine.score.faces import REST, Face, faces
from ...engine.tree import Symbol
from ...engine.words import leaning
from ..acts import ACTS, MIX, PLAY, Act, setting_name
from ..inks import FAINT, SOFT, Inks
from .canvas import Canvas, Line

SHORTEST_TRACK = 5


class Fader(Canvas, can_focus=True):
    is_control, group = True, MIX
    grain = 0.01  # what the mouse rounds to
    small = large = ""  # the suffixes of the acts for left and right, and for down and up

    def __init__(self, name: str, sound: Symbol | None = None, label: str = "") -> None:
        super().__init__(classes=name)
        self.setting, self.sound, self.label = name, sound, label
        stem = setting_name(name, sound)
        self.arrows = {
            "right": f"{stem}_up{self.small}",
            "left": f"{stem}_down{self.small}",
            "up": f"{stem}_up{self.large}",
            "down": f"{stem}_down{self.large}",
            "home": f"{stem}_reset",
        }
        self._track = range(0)

    @property
    def value(self) -> float:
        return float(self.instrument.get(self.setting, self.sound))

    @property
    def hint(self) -> str:  # type: ignore[override]
        owner = "" if self.sound is None else f"{self._face.label} "
        return (
            f"{owner}{self.label} {self.readings()[0].strip()}: the arrows move it, home resets it"
        )

    def state(self) -> object:
        return self.value, self._is_muted, self._face

    @property
    def _face(self) -> Face:
        return REST if self.sound is None else faces(self.instrument.editor.layer)[self.sound]

    @property
    def _is_muted(self) -> bool:
        return self.sound is not None and any(
            self.instrument.get("mute", s) for s in (self.sound, None)
        )

    def readings(self) -> list[str]:
        """Ways to write the value, the fullest first."""
        if self.setting == "pan":
            side = "C" if not self.value else f"{'LR'[self.value > 0]}{abs(self.value) * 100:.0f}"
            return [f"{side:>4}"]
        return [f"{self.value:.2f}"]

    def layouts(self) -> list[tuple[str, str]]:
        """Labels and readings to stand around the track, the fullest first."""
        label, reading = (
            f"{self.label:<{6 if self.sound is None else 5}} ",
            f" {self.readings()[0]}",
        )
        if self.sound is None:
            return [(label, reading), (label, "")]
        bare = ("L", "R") if self.setting == "pan" and self.columns >= SHORTEST_TRACK else ("", "")
        return [(label, reading), bare]

    def draw(self, ink: Inks) -> list[Line]:
        layouts = self.layouts()
        room = self.columns - SHORTEST_TRACK
        label, reading = next((pair for pair in layouts if len("".join(pair)) <= room), layouts[-1])
        self._track = range(len(label), self.columns - len(reading))
        on = "focus" if self.is_focused else None
        return [
            [
                ink(label, strength=SOFT, on=on),
                *self._draw_track(ink, on),
                ink(reading, strength=1 if " " in reading else SOFT, on=on),
            ]
        ]

    def _draw_track(self, ink: Inks, on: str | None) -> Line:
        (low, high), last = RANGES[self.setting], len(self._track) - 1
        if last < 1:
            return []
        knob = round((self.value - low) / (high - low) * last)
        zero = round(last / 2) if low < 0 else 0
        start, end = min(knob, zero), max(knob, zero)
        hue = "text" if self.sound is None else self._face.hue
        strength = FAINT if self._is_muted else 1
        return [
            ink("─" * start, strength=FAINT, on=on),
            ink("━" * (knob - start), hue, strength * 0.8, on=on),
            ink("●", hue, strength, on=on),
            ink("━" * (end - knob), hue, strength * 0.8, on=on),
            ink("─" * (last - end), strength=FAINT, on=on),
        ]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x in self._track:
            self.capture_mouse()
            self._slide(event.x)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._slide(event.x)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_mouse_scroll_up(self) -> None:
        self.app.perform(ACTS[self.arrows["right"]].as_edit())

    def on_mouse_scroll_down(self) -> None:
        self.app.perform(ACTS[self.arrows["left"]].as_edit())

    def _slide(self, x: int) -> None:
        low, high = RANGES[self.setting]
        along = (x - self._track.start) / max(len(self._track) - 1, 1)
        value = round((low + along * (high - low)) / self.grain) * self.grain
        slide = Command(strip_command(self.setting, self.sound), value)
        self.app.perform(Act("slide", self.label.title(), self.group, command=slide).as_edit())


class TempoFader(Fader):
    group, grain, large = PLAY, 1, "_far"

    def __init__(self) -> None:
        super().__init__("bpm", label="tempo")

    def readings(self) -> list[str]:
        return [f"{round(self.value, 1):>3g} bpm"]

    def layouts(self) -> list[tuple[str, str]]:
        reading = f" {self.readings()[0]}"
        return [("tempo ", reading), ("", reading)]


class BiasFader(Fader):
    group, small = PLAY, "_fine"

    def __init__(self) -> None:
        super().__init__("bias", label="bias")

    def readings(self) -> list[str]:
        return [f"{self.value:+.2f} {leaning(self.value):<9}", f"{self.value:+.2f}"]

    def layouts(self) -> list[tuple[str, str]]:
        return [("bias ", f" {reading}") for reading in self.readings()]

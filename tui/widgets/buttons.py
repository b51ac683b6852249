"""Buttons. A click or Enter presses one, and the arrows do it or its opposite."""

from ...engine.tree import Symbol
from ..acts import ACTS
from ..inks import SOFT, Inks
from .canvas import Canvas, Line, width


class Button(Canvas, can_focus=True):
    is_control = True
    FOCUS_ON_CLICK = False  # the arrows stay with the tree

    def __init__(self, act: str, more: str = "", less: str = "") -> None:
        super().__init__()
        self.act, more, less = act, more or act, less or act
        self.arrows = {"enter": act, "right": more, "up": more, "left": less, "down": less}

    def state(self) -> object:
        return None

    def face(self, ink: Inks, on: str) -> Line:
        """What is written on it."""
        return []

    def draw(self, ink: Inks) -> list[Line]:
        on = "focus" if self.is_focused else "button"
        face = self.face(ink, on)
        spare = max(self.columns - width(face), 0)
        return [[ink(" " * (spare // 2), on=on), *face, ink(" " * (spare - spare // 2), on=on)]]

    def keyed(self, ink: Inks, on: str, face: Line) -> Line:
        """A face with the act's key before it, if there is room."""
        key = self.app.keymap.key(self.act)
        keyed = [ink(f"{key} ", on=on, bold=True), *face]
        return keyed if key and width(keyed) <= self.columns else face

    def on_click(self) -> None:
        self.app.perform(ACTS[self.act])


class PlayButton(Button):
    hint = "enter or an arrow plays and stops"

    def __init__(self) -> None:
        super().__init__("play")

    def state(self) -> bool:
        return self.instrument.is_playing

    def face(self, ink: Inks, on: str) -> Line:
        if self.state():
            return [ink("▶ playing", "good", on=on, bold=True)]
        return [ink("■ stopped", on=on)]


class WeighButton(Button):
    hint = "→ heavier, ← lighter: the branch under the finger"

    def __init__(self, act: str) -> None:
        super().__init__(act, "heavier", "lighter")

    def state(self) -> bool:
        question = self.instrument.question
        return question is not None and question.act == self.act

    def face(self, ink: Inks, on: str) -> Line:
        if self.state():
            return self.keyed(ink, on, [ink("cut?", "alarm", on=on, bold=True)])
        return self.keyed(ink, on, [ink(self.act, "finger", on=on)])


class MuteButton(Button):
    hint = "enter or an arrow mutes and opens this strip"

    def __init__(self, sound: Symbol) -> None:
        super().__init__(f"mute_{sound.word}")
        self.sound = sound

    def state(self) -> bool:
        return bool(self.instrument.get("mute", self.sound))

    def face(self, ink: Inks, on: str) -> Line:
        word = "mute" if self.columns >= len("mute") else "m"
        if self.state():
            return self.keyed(ink, on, [ink(word.upper(), "alarm", on=on, bold=True)])
        return self.keyed(ink, on, [ink(word, strength=SOFT, on=on)])

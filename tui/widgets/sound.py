"""The sound panel."""

from .canvas import Canvas


class SoundPanel(Canvas):
    def toggle(self) -> None:
        self.screen.toggle_class("describing")

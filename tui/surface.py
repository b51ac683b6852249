"""The one screen: where each widget stands. The stylesheet rearranges it for each size."""

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget

from ..engine.score import MAX_LAYERS
from ..engine.tree import SOUNDS
from .acts import MASTER_LABELS
from .base import Component
from .widgets.buttons import PlayButton, WeighButton
from .widgets.canvas import Canvas, Panel
from .widgets.fader import BiasFader, Fader, TempoFader
from .widgets.figures import FiguresView
from .widgets.finger import FingerLine
from .widgets.hints import Hints, Invitation
from .widgets.outline import OutlineView
from .widgets.sound import SoundPanel
from .widgets.status import StatusLines
from .widgets.strips import Strips, sample_mark
from .widgets.title import CueKeys, Title
from .widgets.trace import TraceView

TEASER_COLUMNS, TEASER_LINES = 60, 12
FULL_COLUMNS, FULL_LINES = 80, 20
ROOMY_COLUMNS, ROOMY_LINES = 110, 38
SPACIOUS_COLUMNS = 132  # for the tree, the sound panel and the side all at once


class Surface(Screen[None], Component):
    AUTO_FOCUS = None

    def __init__(self) -> None:
        super().__init__(id="surface")
        self._canvases: list[Canvas] = []
        self._shown: object = None

    def compose(self) -> ComposeResult:
        self.fit(*self.app.size)
        with Panel(id="header"):
            yield from (Title(), PlayButton(), TempoFader(), BiasFader())
        yield CueKeys()
        with Panel(id="middle"):
            yield _titled(OutlineView(), "tree")
            yield _titled(SoundPanel(), "sound")
            with Panel(id="side"):
                with _titled(Panel(id="weigh"), "weight"):
                    yield from (WeighButton("lighter"), WeighButton("heavier"))
                yield _titled(FiguresView(), "odds")
                with _titled(Panel(id="master"), "master"):
                    for name, label in MASTER_LABELS.items():
                        yield Fader(name, label=label)
        yield from (FingerLine(), Strips())
        yield _titled(TraceView(), "trace")
        yield from (Invitation(), StatusLines(), Hints())

    def on_mount(self) -> None:
        self._canvases, self._strips = list(self.query(Canvas)), self.query_one(Strips)
        self.focus_tree()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles &= self.app.has_painted  # at the start they have just been worked out

    def on_resize(self, event: events.Resize) -> None:
        self.fit(*event.size)

    def fit(self, columns: int, lines: int) -> None:
        was_teaser = self.app.is_teaser
        self.app.is_teaser = teaser = columns < TEASER_COLUMNS or lines < TEASER_LINES
        classes = {
            "teaser": teaser,
            "narrow": not teaser and columns < FULL_COLUMNS,
            "short": lines < (TEASER_LINES if teaser else FULL_LINES),
            "wide": not teaser and columns >= ROOMY_COLUMNS,
            "spacious": columns >= SPACIOUS_COLUMNS,
            "roomy": columns >= ROOMY_COLUMNS and lines >= ROOMY_LINES,
        }
        self.update_classes(classes)
        if self.is_mounted and teaser != was_teaser:
            self.focus_tree()

    def focus_tree(self) -> None:
        """The teaser has no tree, and gives the arrows to bias."""
        self.set_focus(self.query_one(BiasFader if self.app.is_teaser else OutlineView))

    def redraw(self) -> None:
        if not self._canvases:  # not mounted yet
            return
        instrument, editor = self.instrument, self.instrument.editor
        shown = (
            (instrument.settings, editor.focus, editor.by_runs, instrument.analyzer.is_open),
            (instrument.is_playing, instrument.get("bpm"), instrument.question, instrument.cues),
            (self.focused, self.app.inks, self.size, [sample_mark(instrument, s) for s in SOUNDS]),
        )
        if has_changed := shown != self._shown:
            self._shown = shown
            self._rearrange()
        for canvas in self._canvases:
            if has_changed or not canvas.is_control:
                canvas.redraw()

    def _rearrange(self) -> None:
        instrument, focused = self.instrument, self.focused
        classes = {
            f"layers-{n}": n == len(instrument.score.trees) for n in range(2, MAX_LAYERS + 1)
        }
        classes |= {"describing": instrument.analyzer.is_open, "cues": bool(instrument.cues)}
        classes["runs"] = instrument.editor.by_runs
        if any(self.has_class(name) != is_on for name, is_on in classes.items()):
            self.update_classes(classes)
        if not (focused and all(node.display for node in focused.ancestors_with_self)):
            self.focus_tree()  # it was put away
        self._strips.retitle()


def _titled(widget: Widget, title: str) -> Widget:
    widget.border_title = title
    return widget.add_class("panel")

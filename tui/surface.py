"""The one screen: where each widget stands. The stylesheet rearranges it for each size."""

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget

from .acts import MASTER_LABELS
from .widgets.buttons import PlayButton, WeighButton
from .widgets.canvas import Canvas, Desk, Still
from .widgets.fader import BiasFader, Fader, TempoFader
from .widgets.figures import FiguresView
from .widgets.finger import FingerLine
from .widgets.hints import Hints, Invitation
from .widgets.outline import OutlineView
from .widgets.sound import SoundPanel
from .widgets.status import StatusLines
from .widgets.strips import Strips
from .widgets.title import Title
from .widgets.trace import TraceView

TEASER_COLUMNS, TEASER_LINES = 60, 12
FULL_COLUMNS, FULL_LINES = 80, 20
ROOMY_COLUMNS, ROOMY_LINES = 110, 38
SPACIOUS_COLUMNS = 132  # for the tree, the sound panel and the side all at once


class Surface(Screen[None]):
    AUTO_FOCUS = None

    def __init__(self, desk: Desk) -> None:
        super().__init__(id="surface")
        self._desk = desk
        self.sound_panel = SoundPanel(desk)
        self._canvases: list[Canvas] = []

    def compose(self) -> ComposeResult:
        desk = self._desk
        self.fit(*self.app.size)
        with Still(id="header"):
            yield from (Title(desk), PlayButton(desk), TempoFader(desk), BiasFader(desk))
        with Still(id="middle"):
            yield _titled(OutlineView(desk), "tree")
            yield _titled(self.sound_panel, "sound")
            with Still(id="side"):
                with _titled(Still(id="weigh"), "weight"):
                    yield from (WeighButton(desk, "lighter"), WeighButton(desk, "heavier"))
                yield _titled(FiguresView(desk), "odds")
                with _titled(Still(id="master"), "master"):
                    for name, label in MASTER_LABELS.items():
                        yield Fader(desk, name, label=label)
        yield from (FingerLine(desk), Strips(desk))
        yield _titled(TraceView(desk), "trace")
        yield from (Invitation(desk), StatusLines(desk), Hints(desk))

    def on_mount(self) -> None:
        self._canvases = list(self.query(Canvas))
        self.focus_tree()

    def on_resize(self, event: events.Resize) -> None:
        self.fit(*event.size)

    def fit(self, columns: int, lines: int) -> None:
        was_teaser = self._desk.is_teaser
        self._desk.is_teaser = teaser = columns < TEASER_COLUMNS or lines < TEASER_LINES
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
        self.set_focus(self.query_one(BiasFader if self._desk.is_teaser else OutlineView))

    def redraw(self) -> None:
        if not self._canvases:  # not mounted yet
            return
        if not (isinstance(self.focused, Canvas) and self.focused.columns):  # it was put away
            self.focus_tree()
        self._desk.focused = self.focused
        for canvas in self._canvases:
            canvas.redraw()


def _titled(widget: Widget, title: str) -> Widget:
    widget.border_title = title
    return widget.add_class("panel")

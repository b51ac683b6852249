"""The lines above the browser's rows: the layer, strip, folder, order and filter."""

from rich.cells import set_cell_size
from textual import events

from ... import printable
from ...engine.kit.sample import Order
from ...engine.score.faces import faces
from ...engine.tree import SOUNDS
from ...engine.words import counted
from ..inks import SOFT, Inks
from ..widgets.canvas import Canvas, Line, bar, clipped, width
from ..widgets.strips import FALLEN_BACK, sample_mark
from .sample_folder import shortened
from .sample_list import SampleList, name_cell

Span = tuple[Line, str]  # what is drawn, and the browser's action for a click on it
PROGRESS_COLUMNS = 10


class Beside(Canvas):
    """Something that stands beside the rows, and draws from them."""

    def __init__(self, rows: SampleList) -> None:
        super().__init__()
        self.list, self.shelf = rows, rows.shelf


class Controls(Beside):
    def spans(self, ink: Inks, y: int) -> list[Span]:
        return []

    def draw(self, ink: Inks) -> list[Line]:
        lines = (self.spans(ink, y) for y in range(self.lines))
        return [[segment for face, _ in spans for segment in face] for spans in lines]

    async def on_click(self, event: events.Click) -> None:
        if at := event.get_content_offset(self):
            x = at.x
            for face, action in self.spans(self.app.inks, at.y):
                if 0 <= x < width(face) and action:
                    await self.screen.run_action(action)
                x -= width(face)


def _keyed(ink: Inks, key: str, word: str) -> Line:
    return [ink(f" {key} ", "finger"), ink(word, strength=SOFT)]


def _tab(ink: Inks, word: str, is_open: bool) -> Line:
    word = f" {word} "
    return [ink(word, "finger", on="button", bold=True) if is_open else ink(word, strength=SOFT)]


class CloseButton(Controls):
    def spans(self, ink: Inks, y: int) -> list[Span]:
        return [([ink(" esc ", on="button", bold=True), ink("close ", on="button")], "dismiss")]


class LayerTabs(Controls):
    def spans(self, ink: Inks, y: int) -> list[Span]:
        layers, key = self.instrument.settings.layers, self.app.keymap.key("next_layer")
        spans = [(_keyed(ink, printable(key), "layer  "), "")]
        most = max((self.columns - width(spans[0][0])) // len(layers) - 2, 1)
        for number, layer in enumerate(layers):
            name = clipped(printable(layer.name), most)
            spans.append(
                (_tab(ink, name, number == self.instrument.editor.focus), f"layer({number})")
            )
        return spans


class VoiceTabs(Controls):
    """Each voice, over what it is playing."""

    def spans(self, ink: Inks, y: int) -> list[Span]:
        spans, columns = [], max((self.columns + 1) // len(SOUNDS) - 1, 1)
        for sound in SOUNDS:
            strip, is_open = self.instrument.heard_layer.strips[sound], sound is self.list.sound
            on, mark = "focus" if is_open else "button", sample_mark(self.instrument, sound)
            its = faces(self.instrument.editor.layer)[sound]
            if y == 0:
                name = f" {its.glyph} {its.label}" + " muted" * strip.mute
                face = ink(set_cell_size(name, columns), its.hue, on=on, bold=is_open)
            else:
                name = f" {mark} {printable(strip.sample.stem)}" if strip.sample else "   built-in"
                hue = "alarm" if mark == FALLEN_BACK else "text"
                face = ink(name_cell(name, columns), hue, 1 if mark or is_open else SOFT, on=on)
            spans.append(([face, ink(" ")], f"voice({sound:d})"))
        return spans


class FolderLine(Controls):
    def spans(self, ink: Inks, y: int) -> list[Span]:
        scan, label = self.shelf.scan, _keyed(ink, "f", "folder  ")
        if not scan.folder:
            return [([*label, ink("" if scan.is_finding else "none yet")], "folder")]
        done, found = scan.progress
        if scan.ended.is_set():
            state = [ink(f"{counted(len(scan.vetted), 'sample')} ", strength=SOFT)]
        elif found:
            state = [ink(f"{done:,} of {found:,} ", "finger")]
            state = [*bar(ink, done / found, PROGRESS_COLUMNS, "finger", "─"), ink(" "), *state]
        else:
            state = [ink("looking… ", "finger")]
        room = max(self.columns - width(label) - width(state), 3)
        path = ink(set_cell_size(shortened(scan.folder, room - 2), room))
        return [([*label, path, *state], "folder")]


class OrderLine(Controls):
    def spans(self, ink: Inks, y: int) -> list[Span]:
        rows, count = self.list, len(self.shelf.scan.refused)
        word = "back to the samples" if rows.shows_refused else f"{count:,} left out"
        last = _keyed(ink, "x", f"{word} ") if count or rows.shows_refused else []
        for orders in (list(Order), [self.shelf.order]):
            spans = [(_keyed(ink, "s", "sort   "), "next_order")]
            spans += [
                (_tab(ink, order.value, order is self.shelf.order), f"order({order.value!r})")
                for order in orders
            ]
            if (spare := self.columns - width(last) - sum(width(face) for face, _ in spans)) >= 0:
                break
        return [*spans, ([ink(" " * spare)], ""), (last, "refused")]


class FilterLine(Controls):
    is_typing = False

    def spans(self, ink: Inks, y: int) -> list[Span]:
        text, key = printable(self.shelf.filter), printable(self.app.keymap.key("fill_kit"))
        fill = _keyed(ink, key, "fill every strip ")
        line = _keyed(ink, "/", "filter  ")
        room = max(self.columns - width(line) - width(fill) - 2, 1)
        line.append(
            ink(name_cell(text, room + 1).rstrip() if len(text) > room else text, bold=True)
        )
        if self.is_typing:
            line += [
                ink(" ", on="focus"),
                ink(" enter keeps, esc clears" * (not text), strength=SOFT),
            ]
        line.append(ink(" " * (self.columns - width(line) - width(fill))))
        return [(line, "filter"), (fill, "fill")]

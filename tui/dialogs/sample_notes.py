"""What the browser says of the sample under the cursor, and of what will be heard."""

from textwrap import wrap

from ... import printable
from ...analysis.words import traits
from ...dsp.voices import VOICES
from ...engine.instrument.status import State, status
from ...engine.kit.sample import Order
from ..inks import SOFT, Inks
from ..widgets.canvas import Line, bar, clipped
from ..widgets.strips import FALLEN_BACK, sample_mark
from .sample_controls import Beside
from .sample_folder import shortened
from .sample_list import length

LABEL_COLUMNS, WORD_COLUMNS = 13, 13


class Portrait(Beside):
    """What is heard of it, in a window that has the room."""

    def draw(self, ink: Inks) -> list[Line]:
        if not (sample := self.list.sample):
            return []
        lines = [[ink(clipped(sample.name, self.columns), bold=True)]]
        if not (timbre := sample.report.timbre):
            return lines + [[ink(line)] for line in wrap(sample.report.detail, self.columns)]
        pitch = f" · {timbre.pitch_hz:.0f} Hz" if timbre.pitch_hz else ""
        facts = f"{sample.kind}{pitch} · {length(sample)}"
        lines += [[ink(facts)], [ink(sample.character, strength=SOFT)], []]
        columns, hue = self.columns - LABEL_COLUMNS - WORD_COLUMNS, self.shelf.voice
        for each in traits(timbre):
            is_telling = each.word in (each.axis.low, each.axis.high)
            track = bar(ink, each.position or 0, columns, hue, "─")
            label = ink(each.axis.label.ljust(LABEL_COLUMNS), strength=SOFT)
            lines.append([label, *track, ink(f" {each.word}", strength=1 if is_telling else SOFT)])
        return lines


class SampleNotes(Beside):
    is_filling = False

    def draw(self, ink: Inks) -> list[Line]:
        columns, sample = max(self.columns - 2, 1), self.list.sample
        text, hue = self._advice()
        lines = [[ink(f" {line}", hue)] for line in wrap(text, columns)]
        if len(lines) < self.lines:
            place = shortened(sample.path, columns) if sample and sample.path else ""
            lines.insert(0, [ink(f" {place}", strength=SOFT)])
        return lines

    def _advice(self) -> tuple[str, str]:
        """The most urgent thing to know, and its hue."""
        instrument, shelf, sample = self.instrument, self.shelf, self.list.sample
        scan = shelf.scan
        if self.is_filling:
            return "Every strip will be filled when the scan ends.", "finger"
        if instrument.message:
            return printable(instrument.message), "finger"
        if sample and sample.report.detail:
            return f"{sample.report.detail[0].upper()}{sample.report.detail[1:]}.", "alarm"
        if shelf.filter and not self.list.rows:
            return "No name has those words. Press / to change them, or esc to clear.", "finger"
        if self.list.shows_refused:
            return "No file has been left out.", "text"
        if scan.trouble:
            return f"{scan.trouble}.", "alarm"
        if sample_mark(instrument, self.list.sound) == FALLEN_BACK:
            return f"The {self._voice}'s sample cannot be used, so the built-in one plays.", "alarm"
        if not (scan.folder or scan.is_finding):
            return "Press f to choose a folder of samples.", "finger"
        if scan.ended.is_set() and not scan.vetted:
            return "This folder has no sample that can be played. Press f for another.", "finger"
        return self._what_is_heard()

    @property
    def _voice(self) -> str:
        return VOICES[self.instrument.editor.layer.strips[self.list.sound].voice].label

    def _what_is_heard(self) -> tuple[str, str]:
        instrument, shelf, sound, voice = self.instrument, self.shelf, self.list.sound, self._voice
        key, is_swapped_in = self.app.keymap.key("play"), self.list.source == self.list.chosen
        if (figures := instrument.figures.of(instrument.editor.tree)) and not figures.shares[sound]:
            return f"The tree never plays this strip: write its {voice} to hear it.", "finger"
        if not instrument.editor.layer.level(sound):
            return f"The {voice} is muted or at level 0, so it will not be heard.", "finger"
        if (now := status(instrument, key)).state is State.STOPPED:
            first = (
                f"Press {key} to hear it" if is_swapped_in else f"Enter swaps it in, {key} plays"
            )
            return f"{first}: only the machine makes sound.", "finger"
        if now.state is not State.SOUNDING:
            return now.text, "finger"
        if is_swapped_in:
            return f"This is the {voice} that you hear.", "text"
        if (like := shelf.ranking.like) and shelf.order is Order.LIKENESS:
            return (
                f"Enter swaps it in. Its own kind first, most like {clipped(like.name, 28)}.",
                "text",
            )
        return f"Enter swaps it in, from the {voice}'s next hit.", "text"

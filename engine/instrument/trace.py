"""What the machine has said, released as it is heard."""

from collections import deque

from ..machine import Cell, Rings

BARS = 4


class Trace:
    def __init__(self, rings: Rings) -> None:
        self.bars: deque[list[Cell]] = deque(maxlen=BARS)
        self.last: Cell | None = None
        self.phrase_ends: dict[int, deque[int]] = {}  # by tree, the last nodes before a seam
        self._rings = rings

    def release(self, now_s: float) -> float | None:
        """Take in the cells that have been heard by now. Returns when the next is expected."""
        for cell in self._rings.cells_after(self.last.number if self.last else 0):
            if cell.due_s > now_s:
                return cell.due_s
            if not self.last or cell.bar != self.last.bar or cell.slot <= self.last.slot:
                self.bars.append([])
            self.bars[-1].append(cell)
            self._note_seams(cell)
            self.last = cell
        if self.last and self._rings.header["audible"]:
            return self.last.due_s + self.last.length_s
        return None

    def _note_seams(self, cell: Cell) -> None:
        before = {said.tree: said.node for said in self.last.layers} if self.last else {}
        self.phrase_ends = {
            said.tree: self.phrase_ends.get(said.tree) or deque(maxlen=BARS) for said in cell.layers
        }
        for said in cell.layers:
            if said.seam and said.tree in before:
                self.phrase_ends[said.tree].append(before[said.tree])

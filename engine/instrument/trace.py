"""What the machine has said, released as it is heard."""

from collections import deque

from ..machine import Cell, Rings

BARS = 4


class Trace:
    def __init__(self, rings: Rings) -> None:
        self.bars: deque[list[Cell]] = deque(maxlen=BARS)
        self.last: Cell | None = None
        self._rings = rings

    def release(self, now_s: float) -> float | None:
        """Take in the cells that have been heard by now. Returns when the next is expected."""
        for cell in self._rings.cells_after(self.last.number if self.last else 0):
            if cell.due_s > now_s:
                return cell.due_s
            if not self.last or cell.bar != self.last.bar or cell.slot <= self.last.slot:
                self.bars.append([])
            self.bars[-1].append(cell)
            self.last = cell
        if self.last and self._rings.header["audible"]:
            return self.last.due_s + self.last.length_s
        return None

"""A tree as nested JSON nodes: `s` is the symbol, `k` the weight, and `c` the branches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..tree import MAX_DEPTH, MAX_WEIGHT, ROOT, Motifs
from ..tree.symbols import SYMBOLS
from ..tree.tree import TOO_DEEP
from .errors import ScoreError
from .remarks import Remarks
from .values import Place, is_number, place_of, whole, wrong

NODE_KEYS = frozenset("skc")


def branches_json(motifs: Motifs) -> NDArray[np.uint8]:
    """The text between the brackets of the root's `c`, from motifs in outline order.

    It is laid out as one padded row for each opening of a node and each closing of a list. A few
    whole-array operations do that without the interpreter's lock, so a save holds up no key.
    """
    if not len(motifs):
        return np.zeros(0, np.uint8)
    digits = len(str(motifs.count[1:].max()))
    openings = [
        b'%b{"s":%d,"k":%b%b' % (before, symbol, bytes(digits), after)
        for symbol in SYMBOLS
        for before in (b",\n", b"\0\0")
        for after in (b"}", b',"c":[')
    ]
    table = np.array([*openings, b"]}"]).view(np.uint8).reshape(len(openings) + 1, -1)

    is_first = motifs.parent[1:] == np.arange(len(motifs))
    has_branches = np.append(is_first[1:], False)
    lists_closed = np.cumsum(is_first) - motifs.depth()[1:]
    row = np.arange(len(motifs)) + lists_closed
    kind = np.full(len(motifs) + np.count_nonzero(has_branches), len(openings))
    kind[row] = 4 * motifs.symbol[1:] + 2 * is_first + has_branches
    rows = table.take(kind, axis=0)

    units, left = openings[0].rindex(0), motifs.count[1:]
    for column in range(units, units - digits, -1):
        rows[row, column] = (left % 10 + ord("0")) * (left > 0)
        left = left // 10
    text: NDArray[np.uint8] = rows[rows != 0]
    return text


class NodeReader:
    """Reads nested nodes a level at a time. A node's place is worked out only to be reported."""

    def __init__(
        self, root: dict[str, Any], path: Place, voices: Sequence[str], remarks: Remarks
    ) -> None:
        self._words = (*voices, "rest")
        self._nodes, self._parents = [root], [ROOT]
        self._root_path, self._remarks = path, remarks
        if root.get("s") is not None:
            raise wrong(self._place(ROOT, "s"), root["s"], "null, as the root has no symbol")

    def motifs(self) -> Motifs:
        nodes, parents, symbols, counts = self._nodes, self._parents, [0], [0]
        depth, level_end, ways = 0, 1, len(SYMBOLS)
        for above, node in enumerate(nodes):  # the list grows as it is read
            if above == level_end:
                depth, level_end = depth + 1, len(nodes)
                if depth > MAX_DEPTH:
                    raise ScoreError(f"{self._place(above)} is too deep; {TOO_DEEP}")
            if not NODE_KEYS.issuperset(node):
                self._remarks.node_keys |= node.keys() - NODE_KEYS
            if (branches := node.get("c")) is None:
                continue
            if type(branches) is not list:
                raise wrong(self._place(above, "c"), branches, "a list of nodes")
            taken = 0
            for branch in branches:
                nodes.append(branch)
                parents.append(above)
                if type(branch) is not dict:
                    raise wrong(self._place(), branch, "a node, in braces")
                symbol, count = branch.get("s"), branch.get("k", 1)
                if type(symbol) is not int or not 0 <= symbol < ways:
                    symbol = self._odd_symbol(branch)
                if type(count) is not int or not 1 <= count <= MAX_WEIGHT:
                    count = self._odd_count(count)
                if taken & 1 << symbol:
                    twice = f"is a second {self._words[symbol]} under one node"
                    raise ScoreError(f"{self._place()} {twice}; merge the two")
                taken |= 1 << symbol
                symbols.append(symbol)
                counts.append(count)
        return Motifs(
            np.array(parents, np.int32), np.array(symbols, np.int8), np.array(counts, np.int32)
        )

    def count_keys(self) -> int:
        """In the nodes under the root, once they are read."""
        return sum(map(len, self._nodes[1:]))

    def _odd_symbol(self, node: dict[str, Any]) -> int:
        wanted = "one of " + ", ".join(f"{s} ({word})" for s, word in enumerate(self._words))
        if "s" not in node:
            raise ScoreError(f"{self._place(key='s')} is missing; it must be {wanted}")
        if not is_number(node["s"]) or node["s"] not in SYMBOLS:
            raise wrong(self._place(key="s"), node["s"], wanted)
        return int(node["s"])

    def _odd_count(self, count: Any) -> int:
        if is_number(count) and count < 1:
            if not self._remarks.light_weights:
                self._remarks.first_light_weight = self._place(key="k")
            self._remarks.light_weights += 1
            return 1
        if is_number(count) and count <= MAX_WEIGHT and count % 1 == 0:
            return int(count)
        return whole(self._place(key="k"), count, 1, MAX_WEIGHT)

    def _place(self, node: int = -1, key: str = "") -> str:
        """The path to a node, by default the last one met, as `tree.root.c[0].c[2].k`."""
        path: list[str | int] = [key] if key else []
        node %= len(self._nodes)
        while node != ROOT:
            above = self._parents[node]
            path[:0] = "c", self._parents[max(node - len(SYMBOLS), 1) : node].count(above)
            node = above
        return place_of([*self._root_path, *path])

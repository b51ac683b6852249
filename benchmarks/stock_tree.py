"""The peer for keys: a score in Textual's stock Tree, which neither plays nor saves."""

import sys
from pathlib import Path

from textual.app import App
from textual.widgets import Tree

from possibles.engine.score import read_score
from possibles.engine.tree import ROOT, Symbol
from possibles.engine.tree.odds import menu


class Motifs(Tree):
    """Labels are made on demand, so that only rows in sight cost anything to relabel."""

    def render_label(self, node, base_style, style):
        label, tree = super().render_label(node, base_style, style), self.app.motifs
        if node.data:
            odds = menu(tree, tree.parent(node.data), self.app.bias)[node.data]
            label.append(
                f"  {'▆' * min(tree.count(node.data), 8)} {tree.count(node.data)} {odds:.1%}"
            )
        return label


class Stock(App):
    def __init__(self, path):
        super().__init__()
        self.motifs, self.bias, self.view = read_score(path).tree, 0.0, Motifs("root", ROOT)

    def compose(self):
        waiting = [self.view.root.expand()]
        while waiting:
            node = waiting.pop()
            waiting += [self._add(node, child) for child in self.motifs.children(node.data)]
        yield self.view

    def _add(self, node, child):
        return node.add(self.motifs.symbol(child).word, child, expand=True)

    def on_key(self, event):
        node = self.view.cursor_node
        if event.character in ("j", "k"):
            self.view.cursor_line += 1 if event.character == "j" else -1
        elif event.character in tuple("asdfg"):
            symbol = Symbol("asdfg".index(event.character))
            if not (child := self.motifs.child(node.data, symbol)):
                self._add(node, child := self.motifs.plant(node.data, symbol))
            next_node = next(each for each in node.children if each.data == child)
            self.call_after_refresh(self.view.move_cursor, next_node)
        elif event.character == "p" and node.parent:
            self.motifs.bump(node.data)
            for sibling in node.parent.children:
                sibling.refresh()
        elif event.character in ("[", "]"):
            self.bias += 0.05 if event.character == "]" else -0.05
            self.view.root.expand()  # the public way to have every label made again


if __name__ == "__main__":
    Stock(Path(sys.argv[1])).run()

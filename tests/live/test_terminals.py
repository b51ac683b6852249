"""What really reaches a terminal, at each depth of colour."""

import random
import re
from unicodedata import east_asian_width

import pytest

from support.components import until

SGR = re.compile(rb"\x1b\[([0-9;]*)m")


@pytest.mark.parametrize(
    ("env", "has", "lacks"),
    [
        ({}, rb"38;2;224;164;60", rb"38;5;"),
        ({"COLORTERM": ""}, rb"38;5;", rb"38;2;"),
        ({"COLORTERM": "", "TERM": "xterm"}, rb"\b33\b", rb"[34]8;"),
        ({"NO_COLOR": "1"}, rb"\b2\b", rb"\b([34][0-8]|9[0-7]|10[0-7])\b"),
    ],
)
def test_it_keeps_to_the_colours_that_the_terminal_has(terminal, env, has, lacks):
    window = terminal("--device", "none", env=env)
    window.wait_for("q quit")
    window.press("tab ?")
    window.wait_for("esc closes")
    codes = b" ".join(SGR.findall(window.received))
    assert re.search(has, codes)
    assert not re.search(lacks, codes)


@pytest.mark.parametrize("cells", [1, 2])
def test_a_terminal_that_draws_ambiguous_glyphs_wide_is_sent_none(terminal, cells):
    def ambiguous():
        return {glyph for glyph in window.text if east_asian_width(glyph) == "A"}

    window = terminal("--device", "none", size=(140, 40))
    window.wait_for("q quit")
    assert "\x1b[2H○\x1b[6n".encode() in window.received
    window.type(f"\x1b[2;{1 + cells}Rf")
    window.wait_for("16 motifs")
    until(lambda: bool(ambiguous()) == (cells == 1), what=ambiguous)


def test_sending_only_changes_leaves_the_same_screen_as_a_full_repaint(terminal):
    window = terminal("--device", "none", "--session", "鼓 é", size=(120, 40))
    window.wait_for("set to none")
    window.press("space space")
    window.press(
        " ".join(
            random.Random(0).choices(
                ["a", "s", "d", "f", "g", "left", "left", "up", "p", "]", "1", "tab", "u"], k=80
            )
        )
    )
    window.press("escape", 0.3)
    window.wait_for("Stopped")
    window.wait_for(" saved")
    before = window.text
    for size in ((90, 30), (120, 40)):
        window.resize(*size)
        window.read(0.6)
    window.wait_for(before)


def test_layers_painted_while_playing_leave_the_same_cells_and_colours_as_a_full_repaint(terminal):
    def cells():
        window.read()
        shown = (window.screen.buffer[y][x] for y in range(24) for x in range(80))
        return [(c.data, c.bg, c.fg if c.data != " " else None) for c in shown]

    window = terminal("--device", "none")
    window.wait_for("set to none")
    window.type("\x0fhouse\r")
    window.wait_for("congas")
    keys = ["right", "right", "left", "down", "up", "J", "P", "]", "m", "enter", "a", "u", "w"]
    window.press(" ".join(["space", *random.Random(1).choices(keys, k=60), "space"]), 0.05)
    window.wait_for("Stopped")
    window.wait_for(" saved")
    window.read(0.3)
    before = cells()
    window.press("?")
    window.wait_for("esc closes")
    window.press("?")
    until(lambda: cells() == before, what=lambda: window.text)


def test_quitting_from_another_session_says_how_to_come_back_to_it(terminal):
    window = terminal("--device", "none")
    window.wait_for("q quit")
    window.press("ctrl+n enter")
    window.wait_for("Nothing is written")
    window.press("a q")
    assert window.wait_for_exit() == 0
    assert b'possibles --session "untitled"' in window.received

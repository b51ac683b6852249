"""Escape is also how arrows and Alt begin, and only the reads' timing tells them apart."""

import pytest

pytest.importorskip("termios", reason="needs a POSIX terminal")

from textual import constants

from possibles.tui.terminal import Decoder


@pytest.mark.parametrize(
    ("reads", "gap_s", "keys"),
    [
        ([b"\x1b", b"m"], 0.001, ["escape", "m"]),
        ([b"a\x1b", b"fg"], 0.06, ["a", "escape", "f", "g"]),
        ([b"\x1b", b"O"], 0.06, ["escape", "O"]),
        ([b"\x1b", b"\x1b[A"], 0.06, ["escape", "up"]),
        ([b"\x1b", b"[A"], 0.06, ["up"]),
        ([b"\x1b", b"[", b"A"], 0.005, ["up"]),
        ([b"\x1bf"], 0.06, ["ctrl+right"]),
    ],
)
def test_a_key_soon_after_escape_is_kept_and_a_split_arrow_is_whole(
    reads, gap_s, keys, monkeypatch
):
    monkeypatch.setattr(constants, "ESCAPE_DELAY", 3600)
    decoder = Decoder()
    events = [event for n, data in enumerate(reads) for event in decoder.events(data, n * gap_s)]
    assert [event.key for event in events] == keys

"""Moving a kit: from another session or score, and out to a folder."""

import os
from functools import cache, partial
from pathlib import Path

from ...engine import notices
from ...engine.kit.kit import Kit, kit_of
from ...engine.score import SCORE_SUFFIX
from ...engine.sessions import find_score, list_sessions
from ...engine.sessions.bundle import write_bundle
from ..base import BaseApp
from .files import IS_A_PATH
from .paths import path_choices, typed_path
from .picker import Choice, Picker, matching


def borrow(app: BaseApp) -> None:
    session, sessions = app.instrument.session, cache(list_sessions)

    @app.for_this_session
    def put(name: str, kit: Kit) -> None:
        app.do("kit", (kit, name))

    def read(path: Path | None, name: str) -> None:
        app.in_background(lambda: kit_of(find_score(path, name).settings), partial(put, name))

    def read_file(path: Path) -> None:
        read(path, path.name)

    def offer(text: str) -> list[Choice]:
        others = [other.name for other in sessions() if not session.answers_to(other.name)]
        known = [Choice(name, "session", partial(read, None, name)) for name in others]
        choices = matching(known, text) + path_choices(text, [SCORE_SUFFIX], read_file)
        if not choices and IS_A_PATH.search(text):
            return [Choice(text.strip(), "file", partial(read_file, typed_path(text)))]
        return choices or [Choice("No other session or score has that name", completion=text)]

    keys = "↑↓ choose · tab completes · enter takes its kit · esc"
    Picker("Take the kit from", offer, "A session, or the path of a score", keys).open()


def bundle(app: BaseApp) -> None:
    instrument = app.instrument

    def done(folder: Path, unread: list[Path]) -> None:
        instrument.say(f"Saved {folder}")
        for sample in unread:
            notices.say(f"{sample} cannot be read, so in {folder.name} the built-in voice plays.")

    @app.for_this_session
    def write(folder: Path) -> None:
        snapshot = instrument.heard_score.snapshot()
        app.in_background(lambda: write_bundle(snapshot.score(), folder), partial(done, folder))

    def offer(text: str) -> list[Choice]:
        near, folder = path_choices(text, (), write), typed_path(text)
        if text.strip() and not os.path.lexists(folder):
            completion = near[0].completion if near else text
            where = f"a new folder in {folder.parent}"
            return [Choice(folder.name, where, partial(write, folder), completion), *near]
        taken = Choice("That is there already: name a new folder", completion=text)
        return near if near and text.endswith(("/", os.sep)) else [*near, taken]

    title = instrument.session.title
    keys = "tab completes · enter saves · esc"
    start = title.removesuffix(SCORE_SUFFIX)
    Picker(f"Save {title} with samples", offer, "A new folder's path", keys, start).open()

"""Open and Save."""

import os
import re
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar

from textual.binding import Binding

from ...engine.instrument import Instrument
from ...engine.instrument.opening import SUFFIXES
from ...engine.score import SCORE_SUFFIX, Score
from ...engine.score.gallery import EXAMPLES
from ...engine.sessions import CUE_KEYS, Session, list_sessions
from ..base import BaseApp
from .dialog import Confirm
from .paths import path_choices, typed_path, unquoted
from .picker import Choice, Picker, matching

IS_A_PATH = re.compile(r"^~|[/\\]")


class Open(Picker):
    """Sessions, examples and files. F5 to F9 put the chosen session on a cue key, or off it."""

    BINDINGS: ClassVar[list[Any]] = [Binding(f"f{key}", f"assign({key})") for key in CUE_KEYS]

    def __init__(self, app: BaseApp) -> None:
        prompt = "A session, a new name, or the path of a score or MIDI file"
        keys = "↑↓ choose · tab completes · enter opens · f5…f9 put on a key · esc"
        offer = partial(self._choices_for, app.instrument, partial(app.do, "open"))
        super().__init__("Open", offer, prompt, keys)
        self._sessions = cache(list_sessions)

    def _choices_for(self, instrument: Instrument, open_it: Any, text: str) -> list[Choice]:
        known = []
        for session in self._sessions():
            facts = [f"key {key}" for key, name in instrument.cues.items() if name == session.name]
            is_here = instrument.session.answers_to(session.name)
            facts += ["open here" if is_here else "open in another window"] * session.is_open
            facts = ["session", *facts, *[str(session.path)] * bool(session.path)]
            known.append(Choice(session.name, " · ".join(facts), partial(open_it, session.name)))
        name = text.strip()
        is_new = name and all(choice.label.casefold() != name.casefold() for choice in known)
        known.append(
            Choice("empty", "a new session with nothing written", lambda: open_it(Score()))
        )
        known += [
            Choice(e.name, f"example: {e.description}", partial(open_it, e)) for e in EXAMPLES
        ]
        known, files = matching(known, text), path_choices(text, SUFFIXES, open_it)
        if IS_A_PATH.search(name) or unquoted(name).lower().endswith(SUFFIXES):
            whole = [Choice(name, "file", partial(open_it, typed_path(name)))] * (not files)
            return [choice for choice in known if choice.label == name] + files + whole
        new = Choice(name, "start a new session", partial(open_it, name))
        begun = [choice for choice in known if choice.label.casefold().startswith(name.casefold())]
        return begun + files + [new] * bool(is_new) + known[len(begun) :]

    async def action_assign(self, key: int) -> None:
        if (choice := await self.choice()) and choice.detail.startswith("session"):
            is_there = self.instrument.cues.get(key) == choice.label
            self.app.do("assign_other", (key, None if is_there else choice.label))
            self.relist()


def load(app: BaseApp) -> None:
    Open(app).open()


def save(app: BaseApp) -> None:
    session = app.instrument.session

    @app.for_this_session
    def write(path: Path) -> None:
        saving = partial(session.save_as, path)
        app.in_background(saving, lambda _: app.instrument.say(f"Saved {path}"))

    def save_to(path: Path, question: str | None = None) -> None:
        if question:
            Confirm("Replace", question).open(partial(write, path))
        else:
            write(path)

    def save_over(path: Path) -> None:
        app.in_background(partial(_question, session, path), partial(save_to, path))

    def offer(text: str) -> list[Choice]:
        """The name as typed comes first, so that Enter never saves over one that merely fits it."""
        near, path = path_choices(text, [SCORE_SUFFIX], save_over), typed_path(text)
        if not text.strip() or text.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112 (never raises)
            return sorted(near, key=lambda choice: bool(choice.run))
        if path.suffix.lower() != SCORE_SUFFIX:
            path = Path(f"{path}{SCORE_SUFFIX}")
        run = partial(save_to, path, _question(session, path))
        typed = Choice(
            path.name, f"save in {path.parent}", run, near[0].completion if near else text
        )
        return [typed, *(choice for choice in near if choice.label != path.name)]

    start = str(session.saved_as or session.path or session.name + SCORE_SUFFIX)
    keys = "↑↓ choose · tab completes · enter saves · esc"
    Picker(f"Save {session.title}", offer, "A file's path", keys, start).open()


def _question(session: Session, path: Path) -> str | None:
    if session.would_upgrade(path):
        return f"{path} will become format 2, which the browser instrument cannot open. Replace it?"
    if os.path.lexists(path) and not session.is_own_unchanged_file(path):
        return f"{path} exists. Replace it?"
    return None

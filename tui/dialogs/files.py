"""Open and Save."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.binding import Binding

from ...engine.instrument import opening
from ...engine.score.gallery import EXAMPLES
from ...engine.sessions import CUE_KEYS, Listing, assign_cue, cues, list_sessions
from .dialog import Confirm
from .paths import path_choices, typed_path
from .picker import Choice, Picker, matching

if TYPE_CHECKING:
    from ..app import Possibles

SCORE_SUFFIX = ".json"
IS_A_PATH = re.compile(r"^~|[/\\]")


class Open(Picker):
    """Sessions, examples and files. F5 to F9 put the chosen session on a cue key, or off it."""

    BINDINGS: ClassVar[list[Any]] = [Binding(f"f{key}", f"assign({key})") for key in CUE_KEYS]

    def __init__(self, app: "Possibles") -> None:
        prompt = "A session, a new name, or the path of a score or MIDI file"
        keys = "↑↓ choose · tab completes · enter opens · f5…f9 put on a key · esc"
        super().__init__("Open", self._choices_for, prompt, keys)
        self._attempt, self._instrument = app.attempt, app.instrument
        self._sessions = list_sessions()

    def _choices_for(self, text: str) -> list[Choice]:
        instrument, assigned = self._instrument, cues()
        examples = [
            Choice(
                e.name, f"example: {e.description}", partial(opening.open_example, instrument, e)
            )
            for e in EXAMPLES
        ]
        empty = Choice(
            "empty", "a new session with nothing written", partial(opening.open_empty, instrument)
        )
        known = matching(
            [*(self._session(s, assigned) for s in self._sessions), empty, *examples], text
        )
        open_file, name = partial(opening.open_file, instrument), text.strip()
        files = path_choices(text, opening.SUFFIXES, open_file)
        if IS_A_PATH.search(name) or name.lower().endswith(opening.SUFFIXES):
            whole = [Choice(name, "file", partial(open_file, typed_path(name)))] * (not files)
            return [choice for choice in known if choice.label == name] + files + whole
        is_new = name and all(s.name.casefold() != name.casefold() for s in self._sessions)
        new = Choice(name, "start a new session", partial(opening.open_session, instrument, name))
        begun = [choice for choice in known if choice.label.casefold().startswith(name.casefold())]
        return begun + files + [new] * bool(is_new) + known[len(begun) :]

    def _session(self, session: Listing, assigned: dict[int, str]) -> Choice:
        facts = [
            "session",
            *(f"key {key}" for key, name in assigned.items() if name == session.name),
        ]
        if self._instrument.session.answers_to(session.name):
            facts.append("open here")
        elif session.is_open:
            facts.append("open in another window")
        if session.path:
            facts.append(str(session.path))
        run = partial(opening.open_session, self._instrument, session.name)
        return Choice(session.name, " · ".join(facts), run)

    def action_assign(self, key: int) -> None:
        if (choice := self.choice) and choice.detail.startswith("session"):
            name = None if cues().get(key) == choice.label else choice.label
            self._attempt(lambda: assign_cue(key, name))
            self.relist()


def load(app: "Possibles") -> None:
    Open(app).open(app)


def save(app: "Possibles") -> None:
    session = app.instrument.session

    def write(path: Path) -> None:
        app.in_background(
            lambda: session.save_as(path), lambda _: app.instrument.say(f"Saved {path}")
        )

    def write_or_ask(path: Path) -> None:
        path = path.absolute()
        if os.path.lexists(path):
            confirm = Confirm("Replace", f"{path} exists. Replace it?")
            app.push_screen(confirm, lambda yes: write(path) if yes else None)
        else:
            write(path)

    start = str(session.saved_as or session.path or session.name + SCORE_SUFFIX)
    keys = "↑↓ choose · tab completes · enter saves · esc"
    offer = partial(_save_choices, write_or_ask)
    Picker(f"Save {session.title}", offer, "A file's path", keys, start).open(app)


def _save_choices(write: Callable[[Path], None], text: str) -> list[Choice]:
    """The name as typed comes first, so that Enter never saves over a file that merely fits it."""
    near, path = path_choices(text, [SCORE_SUFFIX], write), typed_path(text)
    if not text.strip() or text.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112 (never raises)
        return sorted(near, key=lambda choice: bool(choice.run))
    if path.suffix.lower() != SCORE_SUFFIX:
        path = Path(f"{path}{SCORE_SUFFIX}")
    completion = near[0].completion if near else text
    typed = Choice(path.name, f"save in {path.absolute().parent}", partial(write, path), completion)
    return [typed, *(choice for choice in near if choice.label != path.name)]

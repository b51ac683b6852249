"""The short lists: a command, the grid, a theme."""

import re
from functools import partial
from typing import TYPE_CHECKING

from ...engine.preferences import keep_preference
from ...engine.score import RANGES
from ..acts import ACTS, Act
from .dialog import Confirm
from .picker import Choice, Picker, matching

if TYPE_CHECKING:
    from ..app import Possibles

CELL_NAMES = {2: "eighths", 3: "triplets", 4: "sixteenths"}
QUARTERS_BY_METRE = {"4/4": 4, "3/4": 3, "2/4": 2, "5/4": 5, "6/8": 3, "7/8": 3.5, "5/8": 2.5}


def command(app: "Possibles") -> None:
    def perform(act: Act) -> None:
        """An act that asks for its key again is asked about in words: it came without a key."""
        app.perform(act)
        editor, question = app.editor, app.instrument.asker.question
        if not question:
            return

        def answer(yes: bool | None) -> None:
            if yes and app.editor is not editor:
                app.tell("That was asked of the session before this one, so nothing was done.")
            elif yes:
                app.attempt(question.on_yes)

        app.instrument.asker.close()
        app.push_screen(Confirm(act.title, question.text), answer)

    keymap, acts = app.desk.keymap, [act for act in ACTS.values() if act.name != "palette"]
    choices = [
        Choice(act.title, "  ".join(keymap.keys(act.name)) or " ", partial(perform, act))
        for act in acts
        if app.offers(act)
    ]
    Picker("Commands", partial(matching, choices)).open(app)


def grid(app: "Possibles") -> None:
    settings = app.instrument.settings

    def choice(label: str, per_beat: int, per_bar: int) -> Choice:
        def run() -> None:
            app.instrument.set("cells_per_beat", per_beat)
            app.instrument.set("cells_per_bar", per_bar)
            app.instrument.say(f"The grid is {CELL_NAMES[per_beat]}, {per_bar} to the bar.")

        now = (per_beat, per_bar) == (settings.cells_per_beat, settings.cells_per_bar)
        return Choice(label, f"{per_beat} cells a beat, {per_bar} a bar" + " (now)" * now, run)

    def offer(text: str) -> list[Choice]:
        low, high = RANGES["cells_per_bar"]
        if re.fullmatch(r"\s*[0-9]{1,2}\s*", text) and low <= (cells := int(text)) <= high:
            return [choice(f"{cells} {name}", beat, cells) for beat, name in CELL_NAMES.items()]
        return matching(metres, text)

    metres = [
        choice(f"{metre} in {name}", per_beat, int(quarters * per_beat))
        for metre, quarters in QUARTERS_BY_METRE.items()
        for per_beat, name in CELL_NAMES.items()
        if quarters * per_beat % 1 == 0
    ]
    Picker("Grid", offer, "A metre, or the number of cells in a bar (1 to 64)").open(app)


def theme(app: "Possibles") -> None:
    def choose(name: str) -> None:
        app.wear(name)
        keep_preference("theme", name)

    names = sorted(app.available_themes, key=lambda name: (name not in ("dark", "light"), name))
    choices = [Choice(name, "(now)" * (name == app.theme), partial(choose, name)) for name in names]
    Picker("Theme", partial(matching, choices)).open(app)

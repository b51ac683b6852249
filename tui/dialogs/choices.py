"""The short lists: a command, the grid, a theme."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...engine.score import RANGES, Score, Settings
from ..acts import ACTS, Act
from ..base import BaseApp
from .dialog import Confirm
from .picker import Choice, Picker, matching

CELL_NAMES = {4: "sixteenths", 2: "eighths", 3: "triplets"}
QUARTERS_BY_METRE = {"4/4": 4, "3/4": 3, "2/4": 2, "5/4": 5, "6/8": 3, "7/8": 3.5, "5/8": 2.5}


def command(app: BaseApp) -> None:
    def perform(act: Act) -> None:
        """An act that asks for its key again is asked about in words: it came without a key."""
        if act.command and (question := app.instrument.asks(act.command)):
            confirmed = replace(act, command=act.command._replace(is_confirmed=True))
            confirm = partial(app.for_this_session(app.perform), confirmed)
            Confirm(app.title_of(act), question).open(confirm)
        else:
            app.perform(act)

    keymap, acts = app.keymap, [act for act in ACTS.values() if act.name != "palette"]
    choices = [
        Choice(app.title_of(act), "  ".join(keymap.keys(act.name)) or " ", partial(perform, act))
        for act in acts
        if app.offers(act)
    ]
    Picker("Commands", partial(matching, choices)).open()


def grid(app: BaseApp) -> None:
    settings = app.instrument.settings

    @app.for_this_session
    def choose(per_beat: int, per_bar: int) -> None:
        @app.for_this_session
        def run(adds_rests: bool) -> None:
            app.do("grid", (per_beat, per_bar, adds_rests))
            done = f"The grid is {CELL_NAMES[per_beat]}, {per_bar} to the bar."
            app.instrument.say(app.instrument.message or done)  # unless it was refused

        if per_beat == 2 * settings.cells_per_beat and app.instrument.score.motifs:
            question = "Put a rest after every cell, so that the groove keeps its speed?"
            Confirm("Sixteenths", question).open(partial(run, True), partial(run, False))
        else:
            run(False)

    _ask_for_grid("Grid", choose, (settings.cells_per_beat, settings.cells_per_bar))


def new(app: BaseApp) -> None:
    def choose(per_beat: int, per_bar: int) -> None:
        settings = Settings(
            app.instrument.get("bpm"), cells_per_beat=per_beat, cells_per_bar=per_bar
        )
        app.do("open", Score(None, settings))

    _ask_for_grid("New empty score: its grid", choose)


def _ask_for_grid(
    title: str, choose: Callable[[int, int], None], now: tuple[int, int] | None = None
) -> None:
    def choice(label: str, per_beat: int, per_bar: int) -> Choice:
        detail = f"{per_beat} cells a beat, {per_bar} a bar" + " (now)" * (
            (per_beat, per_bar) == now
        )
        return Choice(label, detail, partial(choose, per_beat, per_bar))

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
    Picker(title, offer, "A metre, or the number of cells in a bar (1 to 64)").open()


def theme(app: BaseApp) -> None:
    def choose(name: str) -> None:
        app.use_theme(name)
        app.do("prefer", ("theme", name))

    names = sorted(app.available_themes, key=lambda name: (name not in ("dark", "light"), name))
    choices = [Choice(name, "(now)" * (name == app.theme), partial(choose, name)) for name in names]
    Picker("Theme", partial(matching, choices)).open()

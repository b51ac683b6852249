"""What an empty score says."""

from ...engine.score.faces import faces
from ...engine.tree import Symbol
from ..base import BaseApp
from ..inks import SOFT
from .canvas import Line
from .columns import GUTTER


def lesson(app: BaseApp) -> list[Line]:
    ink, key, margin = app.inks, app.keymap.key, " " * GUTTER
    keys = [key(f"write_{symbol.word}") for symbol in Symbol]
    example = " ".join(keys[s] for s in (Symbol.KICK, Symbol.REST, Symbol.SNARE, Symbol.REST))
    return [
        [],
        [ink(f"{margin}Nothing is written. Type a phrase:")],
        [],
        *(
            [ink(f"{margin}  {its}  ", bold=True), ink(f"{face.glyph} {face.label}", face.hue)]
            for its, face in zip(keys, faces(app.instrument.editor.layer), strict=True)
        ),
        [],
        [ink(f"{margin}Try "), ink(example, bold=True), ink(f", then {key('play')}.")],
        [ink(f"{margin}To branch, go ← and type another.", strength=SOFT)],
    ]

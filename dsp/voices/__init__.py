"""The built-in voices, in one table. Each is printed once for the rate it will be played at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import cowbell, crash, hands, kick, metal, snare, struck
from .hit import Signal

Kind = Literal["kick", "snare", "clap", "tom", "hat", "cymbal", "percussion"]


class Colours(NamedTuple):
    dark: str  # on a dark ground
    light: str
    ansi: str  # among the terminal's own sixteen


@dataclass(frozen=True)
class Voice:
    name: str  # as in score files
    short_label: str  # at most 7 columns
    kind: Kind
    note: int  # General MIDI
    glyph: str
    soft_glyph: str  # for a strip of low velocity
    colours: Colours
    sound: Callable[[int], Signal]  # from a rate
    chokes: tuple[str, ...] = ()  # the voices that a hit of this one cuts short

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


# fmt: off
_KIT = (
    Voice("kick", "kick", "kick", 36, "●", "•", Colours("#e0a43c", "#a86400", "yellow"),
          kick.sound),
    Voice("snare", "snare", "snare", 38, "◆", "◇", Colours("#e8e2d0", "#4a463c", "default"),
          snare.sound),
    Voice("cowbell", "cowbell", "percussion", 56, "▲", "△", Colours("#5ad1a5", "#0b7a55", "green"),
          cowbell.sound),
    Voice("crash", "crash", "cymbal", 49, "✱", "∗", Colours("#b8c6ff", "#3f51c4", "cyan"),
          crash.sound, chokes=("crash",)),
    Voice("clap", "clap", "clap", 39, "≡", "=", Colours("#ee7a6c", "#b5382b", "red"),
          partial(hands.clap, gain=2.2, decay_s=0.34)),
    Voice("rim", "rim", "percussion", 37, "▰", "▱", Colours("#c49a6c", "#80552b", "yellow"),
          partial(struck.sound, struck.RIM, 460, gain=0.15, decay_s=0.19)),
    Voice("hat", "hat", "hat", 42, "×", "ˣ", Colours("#9fb8c4", "#456573", "cyan"),
          partial(metal.sound, metal.HATS, gain=0.18, decay_s=0.29, hiss_s=0.19),
          chokes=("open_hat",)),
    Voice("open_hat", "op hat", "hat", 46, "⊗", "¤", Colours("#6fd0e6", "#086f87", "cyan"),
          partial(metal.sound, metal.HATS, gain=0.105, decay_s=1.19, hiss_s=0.99),
          chokes=("open_hat",)),
    Voice("pedal_hat", "pd hat", "hat", 44, "✚", "+", Colours("#7fa6a3", "#3d6b68", "blue"),
          partial(metal.sound, metal.SHUT_HATS, gain=0.15, decay_s=0.29, hiss_s=0.19),
          chokes=("open_hat",)),
    Voice("ride", "ride", "cymbal", 51, "★", "☆", Colours("#8fa9d8", "#3a5f9f", "blue"),
          partial(metal.sound, metal.RIDE, gain=0.07, decay_s=3.19, hiss_s=0.19)),
    Voice("high_tom", "hi tom", "tom", 50, "◤", "◸", Colours("#b5d67a", "#55730f", "green"),
          partial(struck.sound, struck.TOM, 131, gain=0.31, decay_s=1.0)),
    Voice("mid_tom", "mid tom", "tom", 47, "▼", "▽", Colours("#7fae6a", "#3d7527", "green"),
          partial(struck.sound, struck.TOM, 104, gain=0.3, decay_s=1.2)),
    Voice("low_tom", "low tom", "tom", 43, "◢", "◿", Colours("#5fa57e", "#226b45", "green"),
          partial(struck.sound, struck.TOM, 78, gain=0.29, decay_s=1.4)),
    Voice("high_conga", "hi cong", "percussion", 63, "◖", "⊂",
          Colours("#eb9bc8", "#a8327a", "magenta"),
          partial(struck.sound, struck.CONGA, 330, gain=0.32, decay_s=0.27)),
    Voice("low_conga", "lo cong", "percussion", 64, "◗", "⊃",
          Colours("#c58fe0", "#8040a6", "magenta"),
          partial(struck.sound, struck.CONGA, 247, gain=0.32, decay_s=0.33)),
    Voice("clave", "clave", "percussion", 75, "▬", "▭", Colours("#c9a227", "#806400", "yellow"),
          partial(struck.sound, struck.CLAVE, 2100, gain=0.22, decay_s=0.17)),
    Voice("shaker", "shaker", "percussion", 70, "∷", "∶", Colours("#c8b48f", "#75623a", "default"),
          partial(hands.shaker, gain=0.55, decay_s=0.24)),
)
# fmt: on
VOICES = {voice.name: voice for voice in _KIT}


def print_voice(name: str, rate: int) -> NDArray[np.float32]:
    """A voice's tables, shaped (variants, channels, frames). The variants differ in their noise."""
    variants = np.atleast_2d(VOICES[name].sound(rate))
    return np.ascontiguousarray(variants[:, np.newaxis], dtype=np.float32)

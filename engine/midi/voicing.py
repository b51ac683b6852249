"""Which voice speaks for each note of a kit."""

import numpy as np
from numpy.typing import NDArray

# General MIDI 2, with the hi-hat edges (22, 26) and floor tom rim (58) of Roland's kits.
# Of two hits in one cell of a layer, the earlier row wins.
NOTES_OF_VOICE = {
    "snare": (38, 40),
    "kick": (35, 36),
    "clap": (28, 39),
    "crash": (49, 52, 55, 57),
    "rim": (27, 37),
    "high_tom": (48, 50, 65),
    "mid_tom": (45, 47, 66),
    "low_tom": (41, 43, 58, 86, 87),
    "cowbell": (56, 67, 68),
    "clave": (31, 75, 76, 77, 85),
    "high_conga": (60, 62, 63, 78),
    "low_conga": (61, 64, 79),
    "ride": (51, 53, 59, 80, 81),
    "open_hat": (26, 46),
    "hat": (22, 42),
    "pedal_hat": (44,),
    "shaker": (54, 69, 70, 73, 74, 82, 83),
}
VOICE_NAMES = tuple(NOTES_OF_VOICE)
NO_VOICE = len(VOICE_NAMES)
VOICE_OF_NOTE = np.full(256, NO_VOICE, np.uint8)  # a row of the table
for row, notes in enumerate(NOTES_OF_VOICE.values()):
    VOICE_OF_NOTE[list(notes)] = row

# Voices that one limb plays in turn. Layers are named and ordered by these.
FAMILIES = {
    "kick": ("kick",),
    "snare": ("snare", "rim", "clap"),
    "toms": ("high_tom", "mid_tom", "low_tom"),
    "cymbals": ("hat", "open_hat", "ride", "crash"),
    "pedal": ("pedal_hat",),
    "percussion": ("cowbell", "clave", "high_conga", "low_conga", "shaker"),
}
FAMILY_OF_VOICE = {voice: family for family, voices in FAMILIES.items() for voice in voices}


def is_voice(note: NDArray[np.uint8], *voices: str) -> NDArray[np.bool_]:
    wanted = np.isin(VOICE_OF_NOTE, [VOICE_NAMES.index(voice) for voice in voices])
    return wanted[note]

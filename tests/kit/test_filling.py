"""Which samples suit a voice, and the kit that is picked from them."""

import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from possibles.analysis.phrase import PHRASE
from possibles.analysis.report import Report
from possibles.analysis.timbre import hear
from possibles.dsp.voices import VOICES, print_voice
from possibles.engine.kit.filling import pick_kit
from possibles.engine.kit.sample import Order, Sample, arrange

RATE = 44_100
NAMES = {
    "kick": "Kicks/01",
    "snare": "SD 2",
    "cowbell": "Cow Bell",
    "crash": "Crash18",
    "clap": "HandClap",
    "rim": "SideStick",
    "hat": "Hats/Closed/01",
    "open_hat": "808 OH",
    "pedal_hat": "HiHatFoot",
    "ride": "Cymbals/ride_02",
    "high_tom": "tom-hi",
    "mid_tom": "TomMid",
    "low_tom": "Floor Tom",
    "high_conga": "CongaHi",
    "low_conga": "conga low",
    "clave": "Claves",
    "shaker": "maracas",
}


@cache
def timbre_of(sound):
    """Of a built-in voice, or of a tone at that pitch."""
    if sound in VOICES:
        return hear(print_voice(sound, RATE)[0, 0], RATE)
    t = np.arange(RATE // 2) / RATE
    return hear(np.sin(2 * np.pi * sound * t) * np.exp(-9 * t), RATE)


def sample(name, sound):
    source = name if name in VOICES and name == sound else str(Path("/pack", f"{name}.wav"))
    return Sample(source, Report(PHRASE.tag, None, "", timbre=timbre_of(sound)))


def picked(voices, *samples):
    kit = pick_kit(voices, samples, {voice: sample(voice, voice) for voice in VOICES})
    return {voice: path.stem for voice, path in kit.items()}


@pytest.mark.parametrize("voice", VOICES)
def test_a_list_starts_with_what_is_named_as_the_voice_however_the_others_sound(voice):
    pack = [sample(name, 300 if own == voice else voice) for own, name in NAMES.items()]
    listed, _ = arrange(pack, Order.LIKENESS, voice, sample(voice, voice))
    assert listed[0].path == Path("/pack", f"{NAMES[voice]}.wav")


@pytest.mark.parametrize("voice", VOICES)
def test_without_names_a_list_starts_with_the_sound_of_the_voice(voice):
    pack = {own: sample(f"{k:02}", own) for k, own in enumerate(VOICES)}
    listed, _ = arrange([*pack.values()], Order.LIKENESS, voice, sample(voice, voice))
    assert listed[0] is pack[voice]


def test_a_pack_named_open_has_no_open_hats_for_that():
    hats = [sample("Open Source Drums/hat", "open_hat"), sample("Open Hats/1", "hat")]
    assert picked(["open_hat"], *hats) == {"open_hat": "1"}


def test_names_sort_as_people_count():
    pack = [sample(name, 200) for name in ("b/Kick 10", "c/kick 2", "z/Clap")]
    listed, _ = arrange([sample("clap", "clap"), *pack], Order.NAME, "kick", None)
    assert [s.name for s in listed] == ["Clap.wav", "kick 2.wav", "Kick 10.wav", "built-in clap"]


def test_a_whole_pack_fills_every_voice_with_its_own():
    pack = [sample(name, voice) for voice, name in NAMES.items()]
    assert picked(VOICES, *pack) == {voice: Path(name).name for voice, name in NAMES.items()}


def test_toms_go_by_pitch_and_not_three_strokes_of_one():
    pitches = {"a": 110, "b": 70, "c": 160}
    toms = [sample(f"tom {n} {k}", hz + k) for n, hz in pitches.items() for k in range(4)]
    kit = picked(["high_tom", "mid_tom", "low_tom"], *toms)
    assert [kit[f"{height}_tom"][4] for height in ("high", "mid", "low")] == ["c", "a", "b"]
    two = picked(["high_tom", "mid_tom", "low_tom"], toms[0], toms[4])
    assert two == {"high_tom": "tom a 0", "low_tom": "tom b 0"}


def test_a_plain_stroke_is_taken_before_a_likelier_soft_one():
    snares = sample("snare soft", "snare"), sample("snare rimshot", "snare"), sample("snare", 200)
    assert picked(["snare"], *snares) == {"snare": "snare"}


def test_a_voice_takes_nothing_that_is_named_as_another():
    pack = sample("open hat", "hat"), sample("Conga", "cowbell"), sample("perc 1", "shaker")
    assert picked(["hat", "cowbell", "kick"], *pack) == {}


@pytest.mark.parametrize("seed", range(10))
def test_no_file_is_picked_twice_and_their_order_is_nothing(seed):
    rng = random.Random(seed)
    names = [*NAMES.values(), "hihat", "cymbal", "perc", "tom", "x"]
    pack = [sample(f"{rng.choice(names)} {k}", rng.choice([*VOICES])) for k in range(seed * 4)]
    voices = rng.sample([*VOICES], 10)
    kit = picked(voices, *pack)
    assert len(set(kit.values())) == len(kit) and set(kit) <= set(voices)
    assert picked(voices[::-1], *pack[::-1]) == kit

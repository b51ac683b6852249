"""A voice, vetted and printed for one sample rate."""

import io
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ... import PossiblesError
from ...dsp.cache import cache_path, read_cached, write_cached
from ...dsp.voices import VOICES, print_voice
from ..tree import Symbol

KEPT_SAMPLES = 32  # two scores with one on every strip
KEPT_FILES = 4 * len(VOICES)  # the whole kit at four rates


@dataclass(frozen=True)
class LoadedVoice:
    table: NDArray[np.float32]  # (variants, channels, frames), C-contiguous
    trouble: str | None = None  # why this is the built-in voice and not the sample asked for
    sample: Path | None = None  # the one asked for


def load_voice(voice: str | Symbol, sample: Path | None, rate: int) -> LoadedVoice:
    """A sample fitted to the place of a built-in voice or, failing that, the built-in voice."""
    name = voice.word if isinstance(voice, Symbol) else voice
    if name not in VOICES:
        raise PossiblesError(f'"{name}" is not a voice; there are {", ".join(VOICES)}')
    if sample is None:
        return built_in(name, rate)
    return _sampled(name, sample, identity(sample), rate)


def identity(path: Path) -> str:
    """Text that changes whenever the file at `path` does; empty if there is none."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@lru_cache(maxsize=2 * len(VOICES))
def built_in(name: str, rate: int) -> LoadedVoice:
    """Printed and vetted once, and from then on read from the cache."""
    path = _cache_stem().with_name(f"{_cache_stem().name}-{name}-{rate}")
    if stored := read_cached(path):
        return LoadedVoice(np.load(io.BytesIO(stored)))
    from ...analysis.phrase import vet_voice

    table = print_voice(name, rate)
    if (verdict := vet_voice(table[0], rate)).quarantine:
        raise PossiblesError(
            f"the built-in {VOICES[name].label} fails at {rate} Hz: {verdict.detail}"
        )
    np.save(file := io.BytesIO(), table)
    write_cached(path, file.getvalue(), KEPT_FILES)
    return LoadedVoice(table)


@cache
def _cache_stem() -> Path:
    root = Path(__file__).parents[2]
    gate = [root / "analysis" / name for name in ("phrase.py", "vetting.py")]
    return cache_path("voices", np.__version__, [*sorted(root.glob("dsp/voices/*.py")), *gate])


@lru_cache(maxsize=KEPT_SAMPLES)
def _sampled(name: str, sample: Path, _identity: str, rate: int) -> LoadedVoice:
    from .fitting import fit  # late: the built-in voices need no decoder

    own = built_in(name, rate).table
    try:
        return LoadedVoice(fit(sample, own[0], rate)[np.newaxis], None, sample)
    except PossiblesError as error:
        return LoadedVoice(own, f"The built-in {VOICES[name].label} stands in for {error}.", sample)

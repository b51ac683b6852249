"""The names of a mix's stems, and what becomes of those that an earlier render left."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...dsp.voices import VOICES
from ..kit.kit import samples_of
from ..score import Settings


def stem_path(mix: Path, voice: str) -> Path:
    return mix.with_stem(f"{mix.stem}-{voice}")


def strays(mix: Path, stems: list[Path], settings: Settings) -> dict[Path, bool]:
    """Files under the stems' names that this render will not write, and whether each is a stem.

    A name proves nothing. A stem lines up with the mix or a stem that is about to be replaced.
    """
    names = {stem_path(mix, voice) for voice in VOICES} - set(stems)
    samples = {sample.resolve() for sample in samples_of(settings)}
    found = [path for path in sorted(names) if _shape(path) and path.resolve() not in samples]
    replaced = {_shape(path) for path in (mix, *stems) if found}
    return {path: _shape(path) in replaced for path in found}


def remove_stems(found: dict[Path, bool], *, may: bool) -> Iterator[str]:
    """Remove the stems among `strays`, and give a notice for each of them all."""
    for path, is_stem in found.items():
        notice = f"{path} is not of this render, and was left as it is."
        if may and is_stem:
            with suppress(OSError):
                path.unlink()
                notice = f"Removed {path}, a stem of the earlier render."
        yield notice


def _shape(path: Path) -> tuple[object, ...] | None:
    with suppress(OSError, RuntimeError):
        if path.is_file():
            import soundfile

            from ...analysis.audio import sndfile_name

            info = soundfile.info(sndfile_name(path))
            return info.samplerate, info.frames, info.channels, info.subtype
    return None

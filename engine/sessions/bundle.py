"""A folder that holds a score and its samples, and so plays on any machine."""

import os
import secrets
import shutil
from pathlib import Path

from ...analysis.audio import AudioFile
from ...analysis.blocks import AudioError
from ..files import DRAFT, FileError, replacing, writing
from ..kit.kit import changed, samples_of, strips_of
from ..score import SCORE_SUFFIX, Score, write_score
from .names import key, names_near

SAMPLES = "samples"


def write_bundle(score: Score, folder: Path) -> list[Path]:
    """Make the folder, whole or not at all. Returns the samples that could not be read.

    Their strips go with the built-in voice, which is what stood in for them here.
    """
    target = Path(os.path.realpath(folder))
    draft = target.parent / f"{DRAFT}{secrets.token_hex(4)}"
    try:
        with writing(folder):
            if target.exists() and not (target.is_dir() and not any(target.iterdir())):
                raise FileError(f"{folder} exists; name a new folder")
            draft.mkdir()
            samples = samples_of(score.settings)
            copies = _copy(list(filter(_is_audio, samples)), draft / SAMPLES)
            changes = {
                place: {"sample": strip.sample and copies.get(strip.sample)}
                for place, strip in strips_of(score.settings)
            }
            bundled = Score(score.trees, changed(score.settings, changes))
            write_score(bundled, draft / (next(names_near(target.name)) + SCORE_SUFFIX))
            if target.exists():
                target.rmdir()  # Windows renames onto nothing else
            draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return [sample for sample in samples if sample not in copies]


def _is_audio(sample: Path) -> bool:
    """A score from elsewhere may name any file, and only sounds are to be given away."""
    try:
        AudioFile(sample)
    except AudioError:
        return False
    return True


def _copy(samples: list[Path], folder: Path) -> dict[Path, Path]:
    """Under names that every file system takes, and tells apart."""
    copies: dict[Path, Path] = {}
    for sample in samples:
        taken = {key(copy.name) for copy in copies.values()}
        suffix = sample.suffix if sample.suffix[1:].isalnum() else ""
        names = (stem + suffix for stem in names_near(sample.stem))
        copies[sample] = folder / next(name for name in names if key(name) not in taken)
        folder.mkdir(exist_ok=True)
        with replacing(copies[sample]) as draft:
            shutil.copyfile(sample, draft)
    return copies

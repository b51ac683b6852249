"""Reading audio files, in every format that libsndfile knows."""

import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from .. import printable
from .blocks import BLOCK_FRAMES, AudioError, check_limits, find_onset, within
from .phrase import PHRASE_VOICES
from .stimulus import Samples
from .vetting import Tally, VetReport

_SUFFIXES = (  # libsndfile also reads .mat, but few such files hold audio
    ".8svx .aif .aifc .aiff .au .avr .bwf .caf .flac .htk .iff .ircam .mp2 .mp3 .mpc .nist .oga "
    ".ogg .opus .paf .pvf .rf64 .sd2 .sds .sf .snd .sph .svx .voc .w64 .wav .wave .wavex .wve .xi"
)
SUFFIXES = frozenset(_SUFFIXES.split())
KEPT_SAMPLES = 1 << 21  # a file up to this size (8 MB) is decoded only once
UNKNOWN_FRAMES = 2**63 - 1  # what libsndfile reports for a file that was written to a pipe
BAD_FILE = 7  # libsndfile's "file does not exist", which it also says of a false MP3


class _Forward(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after every read of a seekable file, which corrupts the next MP3 frames."""

    def seekable(self) -> bool:
        return False


class AudioFile:
    """A file's header, checked against the limits, and its samples on demand.

    Every failure is an AudioError that begins with the path.
    """

    def __init__(self, path: Path) -> None:
        self.path = Path(path)
        self._kept: list[Samples] | None = None
        with self._open() as file:
            self.rate: int = file.samplerate
            self.channels: int = file.channels
            self.frames: int = 0 if file.frames == UNKNOWN_FRAMES else file.frames
            """As the header has it; 0 if it does not say."""
            check_limits(self.rate, self.channels, self.frames)

    def blocks(self) -> Iterable[Samples]:
        """The samples from the start, as float32 blocks of shape (channels, frames)."""
        if not 0 < self.frames * self.channels <= KEPT_SAMPLES:
            return self._decode()
        if self._kept is None:
            self._kept = list(self._decode())
        return self._kept

    def _decode(self) -> Iterator[Samples]:
        frames = 0
        with self._open() as file:
            while len(block := file.read(BLOCK_FRAMES, "float32", always_2d=True)):
                frames += len(block)
                check_limits(self.rate, self.channels, frames)
                yield np.ascontiguousarray(block.T)
            if file.format == "FLAC" and frames < self.frames:  # other headers only estimate
                raise AudioError(
                    f"the file breaks off at {frames / self.rate:.2f} s; copy it again"
                )

    @contextmanager
    def _open(self) -> Iterator[soundfile.SoundFile]:
        name = str(self.path)
        try:
            _check_file(self.path)
            with _Forward(sndfile_name(self.path)) as file:
                yield file
        except OSError as error:
            raise AudioError(f"{printable(name)}: {error.strerror}; check the path") from error
        except soundfile.LibsndfileError as error:
            cause = printable(error.error_string.removeprefix("Error : ").rstrip("."))
            if error.code == BAD_FILE:
                cause = "Format not recognised"
            raise AudioError(
                f"{printable(name)}: not readable as audio ({cause}); export it as WAV or FLAC"
            ) from error
        except AudioError as error:
            raise AudioError(f"{printable(name)}: {error}") from None


def sndfile_name(path: Path) -> str | bytes:
    """soundfile cannot encode a name that is not Unicode, and Windows needs any other as text."""
    return str(path) if str(path).isprintable() else os.fsencode(path)


def _check_file(path: Path) -> None:
    """Name the causes that libsndfile would hide, and never wait on a pipe."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise AudioError("this is not a regular file; give an audio file")
    if not status.st_size:
        raise AudioError("the file is empty; export it again")
    if path.suffix.lower() == ".raw":
        raise AudioError("raw audio does not say its rate or encoding; export it as WAV or FLAC")
    path.open("rb").close()


@dataclass(frozen=True)
class OneShot:
    """The start of a file, without its leading silence."""

    table: Samples
    """float32, of shape (channels, frames)."""
    rate: int
    whole: VetReport
    """The gate's verdict on all of the file, under the phrase's ceiling; no `pinned_fraction`."""


def read_one_shot(path: Path, max_s: float) -> OneShot:
    """Up to `max_s` of a file, from the first frame that reaches a thousandth of its peak."""
    file, tally = AudioFile(path), Tally()
    for block in file.blocks():
        tally.feed(block)
    onset = find_onset(file.blocks(), tally.channel_peak)
    span = range(onset, onset + int(max_s * file.rate))
    parts: list[Samples] = [np.empty((file.channels, 0), np.float32)]
    start = 0
    for block in file.blocks():
        if (part := within(block, start, span)).size:
            parts.append(part)
        if (start := start + block.shape[1]) >= span.stop:
            break
    return OneShot(np.concatenate(parts, axis=1), file.rate, tally.report(PHRASE_VOICES))


def audio_files(folder: Path, suffixes: frozenset[str] = SUFFIXES) -> list[Path]:
    """What `nearest_audio_files` finds, sorted by path."""
    found = map(Path, nearest_audio_files(str(folder), suffixes))
    return sorted(found, key=lambda path: ([part.casefold() for part in path.parts], path))


def nearest_audio_files(top: str, suffixes: frozenset[str] = SUFFIXES) -> Iterator[str]:
    """The audio files under a folder, known by their suffix, as they are found: the nearest first.

    Hidden files and folders are skipped. Links are followed, but no folder is entered twice.
    A folder inside that cannot be listed is passed over; if `top` cannot, that is an AudioError.
    """
    folders, entered = deque([top]), set()
    while folders:
        if (real := os.path.realpath(folder := folders.popleft())) in entered:
            continue
        entered.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in listing if not entry.name.startswith(".")]
        except OSError as error:
            if folder == top:
                raise AudioError(f"{printable(top)}: {error.strerror}; give a folder") from error
            continue
        for entry in sorted(entries, key=lambda entry: entry.name):
            with suppress(OSError):
                if entry.is_dir():
                    folders.append(entry.path)
                elif entry.name[entry.name.rfind(".") :].lower() in suffixes:
                    yield entry.path

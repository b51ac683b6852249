"""Reading audio files, in every format that libsndfile knows."""

import io
import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from .. import printable
from .blocks import BLOCK_FRAMES, AudioError, check_limits, find_onset, within
from .mending import LONGEST_HISS_S, mend
from .phrase import PHRASE_VOICES, hidden_fault
from .stimulus import Samples
from .vetting import Tally, VetReport

_SUFFIXES = (  # libsndfile also reads .mat, but few such files hold audio
    ".8svx .aif .aifc .aiff .au .avr .bwf .caf .flac .htk .iff .ircam .mp2 .mp3 .mpc .nist .oga "
    ".ogg .opus .paf .pvf .rf64 .sd2 .sds .sf .snd .sph .svx .voc .w64 .wav .wave .wavex .wve .xi"
)
# These cannot be read. They are found all the same, so that a folder's listing can say why.
FOREIGN = {
    **dict.fromkeys((".aac", ".m4a"), "AAC or Apple Lossless"),
    **dict.fromkeys((".rex", ".rx2"), "ReCycle"),
    ".ac3": "Dolby Digital",
    ".alac": "Apple Lossless",
    ".ape": "Monkey's Audio",
    ".ncw": "Kontakt",
    ".wma": "Windows Media",
    ".wv": "WavPack",
}
SUFFIXES = frozenset([*_SUFFIXES.split(), *FOREIGN])
KEPT_SAMPLES = 1 << 21  # a file up to this size (8 MB) is decoded only once
UNKNOWN_FRAMES = 2**63 - 1  # what libsndfile reports for a file that was written to a pipe
MP3_RATE_RANGE = 40  # the highest bit rate over the lowest
BAD_FILE = 7  # libsndfile's "file does not exist", which it also says of a false MP3


class _Forward(soundfile.SoundFile):  # type: ignore[misc]
    """soundfile seeks after every read of a seekable file, which corrupts the next MP3 frames."""

    def seekable(self) -> bool:
        return False


class _Uncounted(io.FileIO):
    """An MP3 that does not state its length, passed off as far longer than it is.

    libsndfile guesses the length from the first frame's bit rate, and reads no further than that.
    """

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        further = MP3_RATE_RANGE * os.fstat(self.fileno()).st_size * (whence == os.SEEK_END)
        return super().seek(offset + further, whence)

    def readinto(self, buffer: Any) -> int:
        """Zeros stand for the tag at the false end, and for the rest of a frame that breaks off."""
        if self.tell() == os.fstat(self.fileno()).st_size:
            return 0
        buffer[:] = self.read(len(buffer)).ljust(len(buffer), b"\0")
        return len(buffer)


class AudioFile:
    """A file's header, checked against the limits, and its samples on demand.

    Every failure is an AudioError that begins with the path.
    """

    def __init__(self, path: Path) -> None:
        self.path = Path(path)
        self._kept: list[Samples] | None = None
        self._is_uncounted = False
        with self._open() as file:
            self._is_uncounted = file.format == "MP3" and not _has_length_header(self.path)
            self.rate: int = file.samplerate
            self.channels: int = file.channels
            self.frames: int = (
                0 if file.frames == UNKNOWN_FRAMES or self._is_uncounted else file.frames
            )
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
            named = _Uncounted(name) if self._is_uncounted else nullcontext(sndfile_name(self.path))
            with named as source, _Forward(source) as file:
                yield file
        except OSError as error:
            raise AudioError(f"{printable(name)}: {error.strerror}; check the path") from error
        except soundfile.LibsndfileError as error:
            cause = printable(error.error_string.removeprefix("Error : ").rstrip("."))
            if error.code == BAD_FILE:
                cause = "Format not recognised"
            if foreign := FOREIGN.get(self.path.suffix.lower()):
                cause = f"possibles has no decoder for {foreign}"
            raise AudioError(
                f"{printable(name)}: not readable as audio ({cause}); export it as WAV or FLAC"
            ) from error
        except AudioError as error:
            raise AudioError(f"{printable(name)}: {error}") from None


def sndfile_name(path: Path) -> str | bytes:
    """soundfile cannot encode a name that is not Unicode, and Windows needs any other as text."""
    return str(path) if os.name == "nt" else os.fsencode(path)


def _has_length_header(path: Path) -> bool:
    """Whether an MP3's first frame, after any ID3 tag, is a Xing header."""
    with path.open("rb") as file:
        if (tag := file.read(10)).startswith(b"ID3"):
            file.seek(sum(byte << 7 * k for k, byte in enumerate(tag[:5:-1])), os.SEEK_CUR)
        head = file.read(4096)
    return b"Xing" in head or b"Info" in head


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
    """The start of a file, mended."""

    table: Samples
    """float32, of shape (channels, frames)."""
    rate: int
    whole: VetReport
    """The gate's verdict on all of the file, under the phrase's ceiling; no `pinned_fraction`."""


def read_one_shot(path: Path, max_s: float) -> OneShot:
    """Up to `max_s` of a file, from where its hit starts and without any offset."""
    file, tally = AudioFile(path), Tally()
    for block in file.blocks():
        tally.feed(block)
    onset = find_onset(file.blocks(), tally.channel_peak)
    span = range(onset, onset + int((LONGEST_HISS_S + max_s) * file.rate))
    parts: list[Samples] = [np.empty((file.channels, 0), np.float32)]
    start = 0
    for block in file.blocks():
        if (part := within(block, start, span)).size:
            parts.append(part)
        if (start := start + block.shape[1]) >= span.stop:
            break
    table, whole = np.concatenate(parts, axis=1), tally.report(PHRASE_VOICES)
    if table.size and not hidden_fault(whole):
        table = mend(table, file.rate)
    return OneShot(table[:, : int(max_s * file.rate)], file.rate, whole)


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

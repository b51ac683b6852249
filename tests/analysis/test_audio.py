import os
import re
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile

from possibles.analysis import audio
from possibles.analysis.audio import AudioFile, audio_files, read_one_shot
from possibles.analysis.blocks import AudioError
from possibles.analysis.pipeline import analyze, analyze_file, analyze_voice, analyze_voice_file
from support.probes import RATE, noise

HIT = (0.5 * noise(2 * RATE) * np.exp(-np.arange(2 * RATE) / RATE / 0.3)).astype(np.float32)
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and pipes")


def write(path, samples=HIT, rate=RATE, subtype="FLOAT"):
    soundfile.write(path, samples, rate, subtype)
    return path


@pytest.mark.parametrize("suffix", ["wav", "aiff", "flac", "ogg", "mp3", "caf", "w64", "au"])
def test_a_file_read_in_blocks_is_the_file_read_whole(tmp_path, suffix):
    path = write(tmp_path / f"hit.{suffix}", np.stack([HIT, HIT[::-1]], axis=1), subtype=None)
    blocks = list(AudioFile(path).blocks())
    assert len(blocks) > 1
    np.testing.assert_allclose(np.hstack(blocks), soundfile.read(path)[0].T, atol=1e-6)


@pytest.mark.parametrize("kept_samples", [0, audio.KEPT_SAMPLES])
def test_a_file_gets_the_reports_of_its_samples(tmp_path, monkeypatch, kept_samples):
    monkeypatch.setattr(audio, "KEPT_SAMPLES", kept_samples)
    path = write(tmp_path / "hit.wav")
    assert analyze_file(path) == analyze(HIT, RATE)
    assert analyze_voice_file(path) == analyze_voice(HIT[None], RATE)


def test_leading_silence_does_not_change_a_voice(tmp_path):
    path = write(tmp_path / "late.wav", np.pad(HIT, (3 * RATE, 0)))
    assert np.array_equal(read_one_shot(path, 1.0).table, HIT[None, :RATE])
    assert analyze_voice_file(path) == analyze_voice(HIT[None], RATE)


@pytest.mark.parametrize("analyse", [analyze_file, analyze_voice_file])
@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (np.zeros((0, 2)), "silent"),
        (np.zeros(999), "silent"),
        (np.stack([HIT, -HIT], axis=1), "silent"),
        (np.r_[HIT, HIT, np.nan], "non_finite"),
        (32_768 * HIT, "overlevel"),
        (np.array([0.9]), None),
        (np.tile(HIT[:9, None], 5), None),
    ],
)
def test_odd_audio_gets_a_result_or_a_quarantine(tmp_path, analyse, samples, reason):
    assert analyse(write(tmp_path / "odd.wav", samples)).quarantine == reason


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("none.wav", None, "check the path"),
        ("empty.wav", b"", "empty"),
        ("text.wav", b"not a sound\n" * 9, "not readable as audio"),
        ("cut.wav", b"RIFF\x24\0\0\0WAVEfmt ", "not readable as audio"),
        ("text.mp3", b"not a sound\n" * 9, "not recognised"),
        ("bare.raw", b"\1\2" * 99, "rate or encoding"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(AudioError, match=f"{re.escape(name)}: .*{cause}"):
        analyze_file(tmp_path / name)


def test_a_file_that_breaks_off_in_decoding_is_an_error(tmp_path):
    path = write(tmp_path / "cut.flac", subtype=None)
    path.write_bytes(path.read_bytes()[:30_000])
    with pytest.raises(AudioError, match=r"cut\.flac: the file breaks off"):
        analyze_file(path)


def test_the_header_alone_refuses_a_file_past_a_limit(tmp_path):
    with pytest.raises(AudioError, match="1,234 Hz"):
        AudioFile(write(tmp_path / "slow.wav", rate=1234))
    long = write(tmp_path / "long.flac", np.zeros(4000 * 7201, np.int16), 4000, None)
    with pytest.raises(AudioError, match="longer than 2 hours"):
        AudioFile(long)


def test_a_long_file_takes_far_less_memory_than_its_samples(tmp_path):
    samples = np.tile(HIT[:, None], (120, 2))
    path = write(tmp_path / "long.wav", samples, subtype="PCM_16")
    analyze_file(write(tmp_path / "warm.wav"))
    tracemalloc.start()
    try:
        assert analyze_file(path).quarantine is None
        assert tracemalloc.get_traced_memory()[1] < samples.nbytes / 5
    finally:
        tracemalloc.stop()


def test_threads_get_the_same_reports(tmp_path):
    paths = [write(tmp_path / f"{k}.wav", HIT[k * 999 :]) for k in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(analyze_voice_file, paths)) == list(map(analyze_voice_file, paths))


@posix
def test_a_pipe_is_refused_and_a_name_cannot_drive_the_terminal(tmp_path):
    os.mkfifo(pipe := tmp_path / "\x1b[2J.wav")
    with pytest.raises(AudioError, match=r"\\x1b\[2J.wav: this is not a regular file"):
        analyze_file(pipe)


@posix
def test_a_folder_is_listed_in_order_without_hidden_files_or_loops(tmp_path):
    shown = ["a.WAV", "B/deep/x.flac", "B/y.aif", "c.mp3"]
    for name in [*shown, "._a.wav", ".git/z.wav", "notes.txt", "folder.wav/read.me"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "B/deep/loop").symlink_to(tmp_path)
    assert audio_files(tmp_path) == [tmp_path / name for name in shown]


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(AudioError, match="give a folder"):
        audio_files(tmp_path / "none")


@pytest.mark.parametrize("tag", [b"", b"ID3\3\0\0\0\0\x40\0" + bytes(8192)], ids=["bare", "ID3"])
@pytest.mark.parametrize("cut", [0, 7])
def test_an_mp3_with_no_length_header_is_read_to_its_end(tmp_path, capfd, tag, cut):
    sound, path = np.zeros(6 * RATE), tmp_path / "stream.mp3"
    sound[: RATE // 2] = np.random.default_rng(0).uniform(-0.5, 0.5, RATE // 2)
    soundfile.write(path, sound, RATE, bitrate_mode="VARIABLE", compression_level=0.1)
    coded = path.read_bytes()
    headless = coded[coded.index(coded[:2], coded.index(b"LAME")) : len(coded) - cut]
    path.write_bytes(tag + headless)
    assert soundfile.info(path).duration < 4
    assert np.hstack(list(AudioFile(path).blocks())).size / RATE == pytest.approx(6, abs=0.1)
    assert not capfd.readouterr().err


def test_a_format_with_no_decoder_is_found_and_refused_by_name(tmp_path):
    (path := tmp_path / "kick.M4A").write_bytes(b"\0\0\0\x18ftypM4A " + bytes(500))
    assert audio.audio_files(tmp_path) == [path]
    with pytest.raises(AudioError, match=r"no decoder for AAC.*export it as WAV"):
        AudioFile(path)

import numpy as np
import pyloudnorm
import pytest
import soundfile

from possibles.engine.files import FileError
from possibles.engine.render.export import QuarantineError, export_samples

RATE, STEP = 48_000, 2**-23


def noise(level):
    return level * np.random.default_rng(0).standard_normal((2 * RATE, 2), np.float32)


@pytest.mark.parametrize("name", ["a.wav", "a.FLAC"])
def test_an_export_is_the_buffer_at_one_gain_and_reads_minus_18_lufs(folder, name):
    samples = noise(0.01)
    export = export_samples(samples, RATE, folder / name)
    written, rate = soundfile.read(name)
    assert (rate, soundfile.info(name).subtype) == (RATE, "PCM_24")
    assert abs(written - samples * export.level.factor).max() < 2 * STEP
    lufs = pyloudnorm.Meter(RATE, filter_class="DeMan").integrated_loudness(written)
    assert lufs == pytest.approx(-18, abs=0.01) == export.level.integrated_lufs


@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
@pytest.mark.parametrize("peak", [0.3, 0.7071, 0.9, 1.0, 3.3])
def test_a_peak_is_pulled_down_to_minus_1_dbtp(folder, name, peak):
    samples = noise(0.002)
    samples[1000] = peak, -peak
    level = export_samples(samples, RATE, folder / name).level
    assert level.peak_reduction_db > 0
    assert soundfile.read(name)[0][1000] == pytest.approx([0.8912, -0.8912], abs=1e-4)


@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (noise(0)[:0], "silent"),
        (noise(1e-6), "silent"),
        (noise(np.nan), "non_finite"),
        (noise(9), "overlevel"),
        (noise(0.01) + 0.5, "dc_dominated"),
    ],
)
def test_a_quarantined_buffer_leaves_the_old_file_alone(folder, samples, reason):
    (path := folder / "a.wav").write_text("old")
    with pytest.raises(QuarantineError) as refusal:
        export_samples(samples, RATE, path)
    assert refusal.value.reason == reason
    assert [file.read_text() for file in folder.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
@pytest.mark.parametrize("missing_bytes", [1, 3000, 200_000])
def test_a_disk_that_fills_at_any_point_leaves_nothing(folder, name, missing_bytes):
    resource = pytest.importorskip("resource", reason="needs POSIX limits")
    export_samples(noise(0.1), RATE, path := folder / name)
    room, before = path.stat().st_size - missing_bytes, resource.getrlimit(resource.RLIMIT_FSIZE)
    path.unlink()
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        with pytest.raises(FileError, match="cannot write"):
            export_samples(noise(0.1), RATE, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list(folder.iterdir())

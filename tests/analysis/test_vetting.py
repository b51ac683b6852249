import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from possibles.analysis.vetting import vet

SINE = np.sin(2 * np.pi * np.arange(4000) / 400)


def test_a_sine_has_its_textbook_figures():
    report = vet(0.5 * SINE)
    assert report.quarantine is None
    assert (report.peak, report.rms, report.dc_ratio) == pytest.approx((0.5, 0.5 / 2**0.5, 0))
    assert report.pinned_fraction == pytest.approx(2 * np.arccos(0.98) / np.pi, abs=0.005)


@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (np.zeros(0), "silent"),
        (np.zeros((2, 0)), "silent"),
        (np.array([0, np.nan]), "non_finite"),
        (np.array([[0, np.inf], [0, -np.inf]]), "non_finite"),
        (1.4e-4 * SINE, "silent"),
        (1.5e-4 * SINE, None),
        (np.full(9, 9e-5), "silent"),
        (2 * SINE, None),
        (2.01 * SINE, "overlevel"),
        (1e200 * SINE, "overlevel"),
        (np.full(9, 3.0), "overlevel"),
        (0.52 + SINE, None),
        (0.54 + SINE, "dc_dominated"),
        (np.sign(SINE), None),
    ],
)
def test_the_first_fault_in_order_is_the_verdict(samples, reason):
    report = vet(samples)
    assert report.quarantine == reason
    assert bool(report.detail) == bool(reason)


@pytest.mark.parametrize(("voices", "ceiling"), [(1, 2), (2, 3.5), (4, 6.5)])
def test_the_ceiling_rises_with_polyphony(voices, ceiling):
    assert vet(ceiling * SINE, voices).quarantine is None
    assert vet(1.001 * ceiling * SINE, voices).quarantine == "overlevel"


def test_channels_that_cancel_are_silent_and_say_why():
    report = vet(np.stack([SINE, -SINE]))
    assert report.quarantine == "silent"
    assert "out of phase" in report.detail
    assert "out of phase" not in vet(np.zeros((2, 9))).detail


@pytest.mark.parametrize(("hidden", "reason"), [(50 * SINE, "overlevel"), (0.8, "dc_dominated")])
def test_a_fault_cannot_hide_by_cancelling_in_mono(hidden, reason):
    report = vet(np.stack([0.1 * SINE + hidden, 0.1 * SINE - hidden]))
    assert (report.quarantine, report.peak) == (reason, pytest.approx(0.1))


@pytest.mark.filterwarnings("error")
@given(arrays(np.float32, st.tuples(st.integers(1, 3), st.integers(0, 9))))
def test_whatever_passes_is_finite_and_under_the_ceiling(samples):
    if vet(samples).quarantine is None:
        assert (np.abs(samples) <= 2).all()


def test_the_gate_reports_words_and_likeness_load_nothing_heavy():
    modules = ("vetting", "phrase", "report", "words", "likeness")
    code = "".join(f"import possibles.analysis.{name}\n" for name in modules)
    code += "import sys; print({'numba', 'scipy', 'soundfile'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

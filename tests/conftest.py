import os
import signal
import sys
from contextlib import ExitStack, closing

import pytest
from hypothesis import settings

from possibles.analysis.kernels import ANALYSIS_KERNELS
from possibles.engine import notices
from possibles.engine.machine.compiling import SOUND_FAMILIES
from support.components import SoundServer
from support.jack import Jack
from support.linking import WITHOUT_LINK
from support.terminal import Terminal

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def signals():
    """Under `nohup` or `&` some are ignored, which the programs under test would inherit."""
    for name in ("SIGINT", "SIGHUP", "SIGQUIT", "SIGTERM"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)  # unlike SIG_IGN, a handler ends at exec


@pytest.fixture(autouse=True, scope="session")
def compiled():
    """Once, or else every instrument that a test opens would start a compiler of its own."""
    for family in (*SOUND_FAMILIES, ANALYSIS_KERNELS):
        family.load()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the user's own sessions, settings and terminal."""
    folder = tmp_path / "home"
    monkeypatch.setenv("POSSIBLES_HOME", str(folder))
    for name in ("SSH_CONNECTION", "SSH_TTY", "TMUX", "STY", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm-256color")
    return folder


@pytest.fixture(autouse=True)
def bugs(home):
    """The instrument plays on through a bug, in any process, but a test must not pass over one.

    A test that plants one calls `bugs()`, which gives the log's text and excuses it.
    """
    log = home / "state" / "possibles.log"

    def excuse():
        text = log.read_text("utf-8") if os.access(log, os.R_OK) else ""
        if text:
            log.unlink()
        notices.bugs.clear()
        return text

    yield excuse
    found, text = list(notices.bugs.values()), excuse()
    list(notices.take())
    assert not found and "Traceback" not in text, text


@pytest.fixture(autouse=True)
def no_speakers(tmp_path_factory, monkeypatch):
    """Without `sound_server`, a test finds no sound device."""
    if sys.platform != "linux":  # where no setting hides the speakers, PortAudio itself is hidden
        (folder := tmp_path_factory.getbasetemp() / "no-portaudio").mkdir(exist_ok=True)
        (folder / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    nothing = tmp_path_factory.getbasetemp() / "no-sound"
    nothing.write_text("pcm.nothing { type hw card 31 }\n")
    for name in ("ALSA_CONFIG_PATH", "PULSE_SERVER", "PIPEWIRE_REMOTE"):
        monkeypatch.setenv(name, str(nothing))
    monkeypatch.setenv("JACK_DEFAULT_SERVER", "no-sound")
    monkeypatch.setenv("JACK_NO_START_SERVER", "1")


@pytest.fixture
def sound_server(no_speakers, monkeypatch):
    """A private PulseAudio, which every program that the test starts will find."""
    with closing(SoundServer()) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def jack(no_speakers, monkeypatch):
    """A private JACK server, which every program that the test starts will find."""
    with closing(Jack()) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(autouse=True)
def no_link(monkeypatch):
    """Not even a monkey at the palette may join a session on the real network."""
    monkeypatch.setitem(sys.modules, "link", None)
    monkeypatch.setenv("PYTHONPATH", WITHOUT_LINK, prepend=os.pathsep)


@pytest.fixture
def terminal():
    """`terminal(*arguments)` starts the program on a pty, which is closed after the test."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(closing(Terminal(*args, **options)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every real component, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("POSSIBLES_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped: {report.longrepr[-1]}"
    return report

import ctypes
import time
import tomllib
from pathlib import Path

from possibles.engine.system import native_clock, native_sleep

ROOT = Path(__file__).parents[2]


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    layers = [ROOT / layer for layer in ("cli", "tui", "engine", "analysis", "dsp")]
    folders = [
        init.parent.relative_to(ROOT) for layer in layers for init in layer.rglob("__init__.py")
    ]
    assert set(listed) == {"possibles", *(".".join(("possibles", *f.parts)) for f in folders)}


def test_the_callbacks_clock_and_sleep_are_this_pythons_own():
    now_ns = ctypes.c_int64()
    read = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(native_clock())
    address, lock = native_sleep()
    sleep = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int)(address)
    before_ns = time.perf_counter_ns()
    assert [sleep(lock, 50_000, 0) for _ in range(2)] == [1, 0]  # it takes the lock, then waits
    assert read(ctypes.byref(now_ns), None) == 0
    assert before_ns + 30_000_000 < now_ns.value <= time.perf_counter_ns()

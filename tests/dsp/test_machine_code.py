import importlib
import os
import subprocess
import sys

import numpy as np
import pytest

from possibles.dsp import machine_code
from possibles.dsp.machine_code import Family, compile_family
from possibles.engine.machine.compiling import MACHINE_KERNELS

SOURCE = """
import math, pathlib, numpy as np
from possibles.dsp.machine_code import Family
FAMILY = Family(__name__, [pathlib.Path(__file__)])

@FAMILY.kernel(int, int)
def add(a, b):
    return a + b

@FAMILY.kernel((np.float32, 2), int, (np.float64, 1))
def grow(rows, column, out):
    for k in range(len(rows)):
        out[k] = math.expm1(rows[k, column])
"""


def imported(folder, name, source):
    (folder / f"{name}.py").write_text(source)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return importlib.import_module(name)


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    module = imported(tmp_path_factory.mktemp("toy"), "toy_kernels", SOURCE)
    module.code = compile_family("toy_kernels")
    return module


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("possibles.dsp.cache.user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


def compiles(toy, sources=()):
    """Whether a fresh start has to compile the family, which must work either way."""
    family, asked = Family("toy_kernels", sources), []
    expected = not family.is_compiled()
    family.load(lambda *call: asked.append(call) or toy.code)
    assert family.function("add", 2)(2**40, -1) == 2**40 - 1
    assert family.is_compiled() and bool(asked) == expected
    return expected


def test_a_kernel_takes_arrays_and_refuses_the_wrong_ones(toy, cache):
    toy.FAMILY.adopt(toy.code)
    rows, out = np.arange(6, dtype=np.float32).reshape(2, 3), np.zeros(2)
    toy.grow(rows, 1, out)
    assert out == pytest.approx(np.expm1([1, 4]))
    for wrong in (rows.T, rows[0], rows.astype(float)):
        with pytest.raises(TypeError, match="contiguous"):
            toy.grow(wrong, 1, out)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda b: b[:-1], lambda b: b[:99] + bytes([b[99] ^ 1]) + b[100:]]
)
def test_a_damaged_file_is_compiled_again_once(toy, cache, damage):
    assert [compiles(toy), compiles(toy)] == [True, False]
    path = Family("toy_kernels", ()).path
    path.write_bytes(damage(path.read_bytes()))
    assert [compiles(toy), compiles(toy)] == [True, False]


def test_with_nowhere_to_store_it_code_is_compiled_at_each_start(toy, cache):
    cache.touch()
    assert [compiles(toy), compiles(toy)] == [True, True]


def test_an_edit_or_another_processor_has_its_own_file_and_few_are_kept(toy, cache, monkeypatch):
    source = cache.with_name("source.py")
    for edit in range(12):
        source.write_text(str(edit))
        assert compiles(toy, [source])
    family = Family("toy_kernels", [source])
    assert len(list(family.path.parent.iterdir())) == machine_code.KEPT_FILES
    triple, cpu, features = machine_code._processor()
    monkeypatch.setattr(machine_code, "_processor", lambda: (triple, cpu, features + ",+new"))
    assert not Family("toy_kernels", [source]).is_compiled()


def test_a_kernel_that_can_raise_is_refused(tmp_path):
    source = SOURCE[: SOURCE.index("    return")] + "    assert a\n    return b"
    imported(tmp_path, "raising_kernels", source)
    with pytest.raises(TypeError, match="neither raise nor allocate"):
        compile_family("raising_kernels")


def test_the_instrument_compiles_in_a_child_even_with_no_cache_or_working_folder(toy, tmp_path):
    (file := tmp_path / "file").touch()
    (folder := tmp_path / "folder").mkdir()
    script = """
import os, sys, toy_kernels
from possibles.engine.machine.compiling import load_kernels
if os.name != "nt":  # which cannot delete it
    os.rmdir(os.getcwd())
load_kernels(toy_kernels.FAMILY)
assert toy_kernels.FAMILY.function("add", 2)(1, 2) == 3 and "numba" not in sys.modules
"""
    env = os.environ | {"PYTHONPATH": toy.__spec__.origin.removesuffix("toy_kernels.py")}
    env["XDG_CACHE_HOME"] = str(file)
    subprocess.run([sys.executable, "-P", "-c", script], env=env, cwd=folder, check=True)


def test_warm_commands_import_no_numba_in_any_process_and_a_walk_no_llvm(tmp_path):
    assert MACHINE_KERNELS.is_compiled()

    def run(*command):
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-P", "-m", "possibles", *command]
        subprocess.run(command, env=env, cwd=tmp_path, check=True, capture_output=True)

    def forbid(library):
        hook = f"lambda event, args: event == 'import' and args[0] == '{library}' and os._exit(9)"
        (tmp_path / "sitecustomize.py").write_text(f"import os, sys; sys.addaudithook({hook})")

    forbid("numba")
    run("render", "-o", "beat.wav", "--bars", "1")
    run("analyze", "beat.wav")
    forbid("llvmlite")
    run("walk")
    run("show")
    with pytest.raises(subprocess.CalledProcessError):
        run("analyze", "beat.wav")

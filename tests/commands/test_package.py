import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    layers = [ROOT / layer for layer in ("cli", "tui", "engine", "analysis", "dsp")]
    folders = [
        init.parent.relative_to(ROOT) for layer in layers for init in layer.rglob("__init__.py")
    ]
    assert set(listed) == {"possibles", *(".".join(("possibles", *f.parts)) for f in folders)}

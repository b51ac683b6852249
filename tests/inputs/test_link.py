"""Link, with a real peer in a network namespace."""

import subprocess
from importlib.metadata import PackageNotFoundError, version

import pytest

from support.linking import in_own_network
from support.terminal import run

PLAN = {
    "alone_and_then_joined": "BEATTIME-1 BEATTIME-2 TEMPO-5",
    "joining": "TEMPO-2 TEMPO-3 TEMPO-1 STARTSTOPSTATE-2 STARTSTOPSTATE-1 AUDIOENGINE-1 TEMPO-4",
}


@pytest.mark.parametrize("story", PLAN)
def test_each_case_of_links_own_test_plan(story):
    try:
        version("LinkPython-extern")
    except PackageNotFoundError:
        pytest.skip("needs the link extra; uv sync --extra link")
    if subprocess.run(**in_own_network("-c", ""), capture_output=True).returncode:
        pytest.skip("needs to be allowed a network namespace, as root is")
    command = in_own_network("-m", "tests.support.link_plan", story)
    done = subprocess.run(**command, capture_output=True, text=True, timeout=120)
    assert (done.stdout.split(), done.returncode) == (PLAN[story].split(), 0), done.stderr


def test_without_the_extra_one_line_has_the_fix_and_the_rest_plays(tmp_path):
    (score := tmp_path / "short.json").write_text(
        '{"params": {"cells_per_bar": 1}, "tree": {"root": {"c": [{"s": 0}]}}}'
    )
    done = run("play", score, "--bars=1", "--device=none", "--sync=link")
    assert done.returncode == 0 and done.stderr.count("uv sync --extra link") == 1

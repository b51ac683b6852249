import json
import re
import subprocess
import sys

from possibles.engine.score import read_score
from support.drumming import phrases, played, saved, track


def run(folder, *args):
    command = [sys.executable, "-m", "possibles", "learn", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_learn_saves_a_score_reports_and_replaces_only_with_force(tmp_path):
    hits = played("K.S.KKS." * 2) + played("h" * 16)
    saved(tmp_path / "a.mid", track(hits, tempos=[(0, 300)]))
    first = run(tmp_path, "a.mid", "-o", "a.json")
    assert "2 bars of 4/4 in eighths at 240 bpm" in first.stdout
    assert re.search(r"hats +16 hat +note 42, velocity 100", first.stdout)
    assert "300 bpm" in first.stderr
    again = run(tmp_path, "a.mid", "-o", "a.json", "--grid", "16")
    assert (again.returncode, "--force" in again.stderr) == (1, True)
    assert phrases(read_score(tmp_path / "a.json").tree) == {"K.S.KKS.": 2}
    assert run(tmp_path, "a.mid", "-o", "a.json", "--grid", "16", "--force").returncode == 0
    assert read_score(tmp_path / "a.json").settings.cells_per_bar == 16


def test_each_flag_reaches_the_score(tmp_path):
    kit = [played("K.K.K.K." * 3 + "KKKKKKKK" * 2, start=1), played("..S...S." * 5, start=1)]
    saved(tmp_path / "a.mid", *(track(hits, channel=n) for n, hits in enumerate(kit, 1)))
    flags = "--channel 1 --channel 2 --channel 3 --downbeat 1 --bars 3: --top 1 --one-layer"
    result = run(tmp_path, "a.mid", "-o", "a.json", *flags.split())
    assert result.stderr == "a.mid has no notes on channel 3\n"
    assert json.loads((tmp_path / "a.json").read_bytes())["format"] == 1
    assert phrases(read_score(tmp_path / "a.json").tree) == {"KKSKKKSK": 2}
    assert "such as 17:24" in run(tmp_path, "a.mid", "-o", "b.json", "--bars", "4:2").stderr


def test_a_mistake_is_one_line_and_writes_nothing(tmp_path):
    before = saved(tmp_path / "a.mid", track(played("K"), channel=3)).read_bytes()
    causes = {"a.json": "channel 3", "a.mid": "such as a.json", "a.wav": "such as a.json"}
    for output, cause in causes.items():
        result = run(tmp_path, "a.mid", "-o", output, "--force")
        (line,) = result.stderr.splitlines()
        assert result.returncode != 0
        assert cause in line
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]

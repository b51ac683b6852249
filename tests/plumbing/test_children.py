"""Child processes and threads: what comes back from them, and that none is left behind."""

import os
import subprocess
import sys
from concurrent.futures import wait

import pytest

from possibles.engine import children, notices, threads
from possibles.engine.children import Child, ChildError, HungError
from possibles.engine.score import OutOfRangeError
from possibles.engine.score.values import number
from support.components import is_running, until


def test_results_errors_and_notes_come_back_whatever_a_library_prints():
    with Child() as child:
        heard = []
        assert child.call(os.write, 1, b"chatter") == 7
        child.call(children.tell, "half way", hear=heard.append)
        with pytest.raises(OutOfRangeError, match="bpm is 9") as refusal:
            child.call(number, "bpm", 9, 40, 240)
        with pytest.raises(RuntimeError, match="ZeroDivisionError"):
            child.call(divmod, 1, 0)
        assert (heard, refusal.value.value, child.call(divmod, 7, 2)) == (["half way"], 9, (3, 1))
    assert notices.log_path().read_text() == "chatter"


def test_a_child_that_dies_or_hangs_with_the_gil_held_is_an_error():
    with pytest.raises(ChildError, match="died"):
        children.call(os._exit, 9)
    with pytest.raises(HungError), Child() as child:
        child.call(sum, range(10**15), within_s=0.2)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_busy_child_ends_when_its_parent_is_killed():
    program = """
from possibles.engine import children
job = "from possibles.engine.children import *; tell(1); time.sleep(600)"
child = children.Child()
child.call(exec, job, hear=lambda _: print(child.process.pid, flush=True))
"""
    with subprocess.Popen([sys.executable, "-P", "-c", program], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.kill()
    until(lambda: not is_running(pid))


def test_a_bug_in_a_thread_is_said_once_and_logged_and_its_worker_goes_on(bugs):
    worker = threads.Worker("the sums")
    jobs = [worker.submit(divmod, 1, 0), worker.submit(divmod, 1, 0), worker.submit(divmod, 7, 2)]
    wait([worker.close()])
    (notice,) = notices.take()
    assert notice.startswith("The sums failed (ZeroDivisionError")
    assert str(notices.log_path()) in notice
    assert (type(jobs[0].exception()), jobs[2].result()) == (ZeroDivisionError, (3, 1))
    assert bugs().count("Traceback") == 1

import math

from possibles.engine.instrument.question import Asker
from possibles.engine.instrument.trace import Trace
from support.machines import Offline
from support.trees import groove_and_fill


def test_a_cell_is_shown_when_it_is_heard_and_not_before():
    machine = Offline(groove_and_fill())
    trace, cells = Trace(machine.machine.rings), machine.cells(3)
    first_s = cells[0].due_s
    assert trace.release(first_s - 0.001) == first_s
    assert not trace.bars
    trace.release(math.inf)
    assert list(trace.bars) == [cells]


def test_the_trace_keeps_four_bars_and_shifts_a_bar_at_a_time():
    machine = Offline(groove_and_fill())
    trace = Trace(machine.machine.rings)
    machine.cells(35)
    trace.release(math.inf)
    assert [(bar[0].bar, len(bar)) for bar in trace.bars] == [(1, 8), (2, 8), (3, 8), (4, 3)]


def answers(*presses_s, until_s=99.0):
    asker, said = Asker(), []
    for press in presses_s:
        act, now_s = press if isinstance(press, tuple) else ("cut", press)
        asker.interrupt(act, now_s)
        if act == "cut":
            asker.ask(act, "Cut?", lambda: said.append("yes"), now_s)
    asker.settle(until_s)
    return said


def test_a_second_press_confirms_once_no_repeat_has_followed():
    assert answers(0, 0.5, until_s=0.55) == []
    assert answers(0, 0.5, until_s=0.61) == ["yes"]
    assert answers(0, 0.5, ("undo", 0.52), until_s=0.52) == ["yes"]


def test_a_held_key_never_confirms():
    for delay_s, repeat_s in ((0.25, 0.03), (0.66, 0.04), (0.5, 0.09)):
        assert answers(0, *(delay_s + n * repeat_s for n in range(200))) == []


def test_a_repeat_that_comes_late_does_not_confirm_but_a_fresh_press_does():
    assert answers(0, 0.03, 0.06, 0.24) == []
    assert answers(0, 0.03, 0.06, 0.5) == ["yes"]


def test_another_act_or_three_seconds_disarms():
    assert answers(0, ("write", 0.3), 0.6) == []
    assert answers(0, 3.1) == []
    assert answers(0, 2.9) == ["yes"]

"""When the machine says that its cells are heard, against a stand-in device that knows."""

import pytest

from support.machines import Offline
from support.trees import tree_of

RATE, PERIOD, PERIODS = 48_000, 480, 5


class Device:
    """As ALSA's: it takes a bufferful at once, starts, and then asks for each period it frees."""

    def __init__(self):
        self.offline, self.now_s, self.heard_s = Offline(tree_of([0]), rate=RATE), 100.0, []
        self.offline.use_clock(lambda: self.now_s)
        latency_s = (PERIODS - 1) * PERIOD / RATE
        self.offline.ticket.grant(self.offline.machine, latency_s, is_device=True)

    def run(self, waking_s, seconds=2):
        start_s = self.now_s + waking_s
        for call in range(seconds * RATE // PERIOD):
            if call >= PERIODS:
                self.now_s = start_s + (call - PERIODS + 1) * PERIOD / RATE
            before = int(self.offline.machine.rings.header["frames"])
            self.offline.ticket.pull(PERIOD)
            made = int(self.offline.machine.rings.header["frames"]) > before
            self.heard_s += [start_s + call * PERIOD / RATE] * made

    def errors_ms(self):
        """Of each cell since the last look."""
        return [
            (cell.due_s - self.heard_s[call] - frame / RATE) * 1e3
            for cell in self.offline.cells()
            for call, frame in [divmod(cell.frame, PERIOD)]
        ]


@pytest.mark.parametrize("waking_s", [0, 0.006, 0.04, 2])
def test_every_cell_is_timed_from_the_first_however_long_a_device_takes_to_start(waking_s):
    device = Device()
    device.run(waking_s)
    assert device.errors_ms() == pytest.approx([0] * 8, abs=0.05)
    assert not device.offline.machine.dropouts


@pytest.mark.parametrize("waking_s", [0, 0.006, 0.04, 2])
def test_a_stall_that_is_not_reported_is_one_dropout_and_the_time_is_soon_right(waking_s):
    device = Device()
    device.run(0)
    device.offline.cells()
    device.now_s += 0.3
    device.run(waking_s)
    assert device.errors_ms()[1:] == pytest.approx([0] * 7, abs=0.05)
    assert device.offline.machine.dropouts == 1


def test_a_long_call_just_after_the_first_sound_is_not_silent():
    ticket = Device().offline.ticket
    while not ticket.pull(PERIOD).any():
        pass
    assert ticket.pull(4 * PERIOD).any()

"""The rack, which the callback calls by address so that the two can be compiled side by side."""

from ...dsp.jit import record_at
from ...dsp.layout import MIX, RACK
from ...dsp.rack import render
from .compiling import RACK_KERNELS
from .layout import MACHINE


@RACK_KERNELS.kernel(int, int)
def run_rack(machine_address: int, mix_address: int) -> int:
    """Fill the machine's quantum, and say whether it is audible."""
    machine, mix = record_at(machine_address, MACHINE), record_at(mix_address, MIX)
    return render(record_at(machine.rack, RACK), mix, machine.walking, machine.quantum)

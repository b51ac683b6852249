"""OSC on UDP. A child parses the packets, so that no packet can hold up the instrument."""

import logging
import select
import socket
from collections.abc import Iterator
from contextlib import suppress

from .. import notices
from ..children import Child, ending, tell
from ..preferences import osc_address
from ..studio.ports import PortError
from .controls import latest
from .inlet import MOST_IN_BATCH, Inlet, hand_on

BUNDLE, BUNDLE_HEAD = b"#bundle\0", 16
MOST_BYTES, LONGEST_ADDRESS, DEEPEST = 65_536, 80, 8
WAKE_S = 0.25

Order = tuple[str, float | None]
"""An address and its first value: None if it has none, and NaN if that is not a number."""


class OscIn(Inlet[Order]):
    WHAT, FOUND, LOG = "OSC", "OSC is taken on {} now.", notices.LOG
    GONE = "OSC on {} has stopped, and is being started again."

    def _call(self, child: Child) -> None:
        child.call(_receive, *osc_address(self.name), hear=self._on_note)


def orders(packet: bytes, depth: int = 0) -> Iterator[Order]:
    """All that can be read in a packet. A bundle's time is ignored."""
    from pythonosc.osc_message import OscMessage, ParseError

    if packet.startswith(BUNDLE):  # python-osc loops for ever on a negative size
        at = BUNDLE_HEAD
        while at < len(packet) and depth < DEEPEST:
            start = at + 4
            at = start + int.from_bytes(packet[at:start])
            yield from orders(packet[start:at], depth + 1)
    elif packet.startswith(b"/"):
        with suppress(ParseError, ValueError):
            message = OscMessage(packet)
            value = next(iter(message), None)
            if value is not None:
                value = float(value if isinstance(value, int | float) else "nan")
            yield message.address[:LONGEST_ADDRESS], value


def _receive(host: str, port: int) -> None:
    logging.disable()  # python-osc would log each odd packet
    list(orders(b""))  # which imports it
    with _bound(host, port) as inlet:
        tell(f"{host}:{port}")
        while not ending.is_set():
            select.select([inlet], [], [], WAKE_S)
            batch: list[Order] = []
            packets = 0
            with suppress(OSError):  # there are no more
                while max(packets, len(batch)) < MOST_IN_BATCH:
                    batch += orders(inlet.recv(MOST_BYTES))
                    packets += 1
            hand_on(latest(batch, _kind), max(packets, len(batch)))


def _kind(order: Order) -> object:
    """A button's release does not cancel its press, nor a NaN the number before it."""
    address, value = order
    return address, value == 0, value != value


def _bound(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
        family, kind, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        inlet = socket.socket(family, kind)
        inlet.bind(address)
    except (OSError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or error
        raise PortError(f"{host}:{port} would not open ({why}); give --osc another") from error
    inlet.setblocking(False)
    return inlet

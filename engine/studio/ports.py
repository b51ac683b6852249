"""RtMidi's ports. It prints, and it can hang, so only child processes ever load it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

from ... import PossiblesError
from ..children import Child, ChildError, ending, tell, watchdog
from ..system import real_time_priority

VIRTUAL = "virtual"
INSTALL = """`uv sync --extra midi` or `pip install ".[midi]"`"""
RETRY_S, LOOK_S = 1.0, 0.5  # for a port that is missing, and at one that is open
HUNG_S = 5.0  # under a frozen JACK server, RtMidi spins for ever
# Two bindings of one library, and what each calls its list of systems.
BINDINGS = {"rtmidi": "get_compiled_api", "supriya_midi": "get_compiled_apis"}
DUMMY, JACK, WINDOWS = "dummy", "jack", "winmm"  # systems; the first sends nowhere
# What RtMidi adds to a name. ALSA's changes when that device is plugged in, Windows' when any is.
ADDRESSES = {"alsa": re.compile(r" \d+:\d+$"), WINDOWS: re.compile(r" \d+$")}


class PortError(PossiblesError):
    """There is no port."""


class HopelessError(PortError):
    """There is no use in looking again, as when the library is not installed."""


class Way(NamedTuple):
    client_class: str
    client: str  # its name, and its virtual port's
    port: str
    queue: tuple[int, ...] = ()  # how many messages may wait for us


OUT, IN = Way("MidiOut", "possibles", "out"), Way("MidiIn", "possibles-in", "in", (8192,))


@dataclass(frozen=True)
class Port:
    name: str
    system: str
    listed_as: str | None  # RtMidi's own name for it; a virtual port has none

    @property
    def detail(self) -> str:
        return self.system if self.listed_as else f"{self.system}, a new port for others to use"


@contextmanager
def connected(way: Way = OUT) -> Iterator[dict[str, Any]]:
    """A new client of each MIDI system that answers. RtMidi never starts a JACK server."""
    library, apis = _binding()
    with ExitStack() as stack:
        clients = {}
        for api in (api for api in apis if library.get_api_name(api) != DUMMY):
            with suppress(Exception):  # the bindings share no error class
                client = getattr(library, way.client_class)(api, way.client, *way.queue)
                stack.callback(client.delete)  # JACK stumbles over a client that just vanishes
                client.get_ports()
                clients[library.get_api_name(api)] = client
        if not clients:
            raise PortError("no MIDI system answers; load ALSA's (modprobe snd-seq) or start JACK")
        yield clients


def list_ports(clients: dict[str, Any]) -> list[Port]:
    """The ports that exist, and then the virtual ones that could."""
    ports = []
    for system, client in clients.items():
        listed = client.get_ports()
        short = [_short(name, system) for name in listed]
        for name, full in zip(short, listed, strict=True):
            ports.append(Port(name if short.count(name) == 1 else full, system, full))
    for number, system in enumerate(s for s in clients if s != WINDOWS):  # which has none
        ports.append(Port(f"{VIRTUAL}:{system}" if number else VIRTUAL, system, None))
    return ports


def choose(ports: list[Port], name: str) -> Port:
    """The port of that name, or the only one of its system with that in its name."""
    folded = name.casefold()
    for port in ports:
        if name == port.name or (not port.listed_as and folded in _virtual_names(port)):
            return port
    matches = [port for port in ports if port.listed_as and folded in port.listed_as.casefold()]
    names = [port.name for port in matches if port.system == matches[0].system]
    if len(names) == 1:
        return matches[0]
    if names:
        raise PortError(f'"{name}" fits several MIDI ports; name one of {"; ".join(names)}')
    raise PortError(f'there is no MIDI port "{name}"; `possibles devices` lists them')


def open_port(clients: dict[str, Any], name: str, way: Way = OUT) -> Port:
    """Open that port on the client of its system."""
    port = choose(list_ports(clients), name)
    client = clients[port.system]
    try:
        if port.listed_as:
            client.open_port(client.get_ports().index(port.listed_as), way.port)
        else:
            client.open_virtual_port(way.client)
    except Exception as error:
        raise PortError(f'"{port.name}" would not open; is it in use? ({error})') from error
    return port


def keep_open(way: Way, name: str, serve: Callable[[Port, Any], object]) -> None:
    """In a child: serve the port once it opens, and until then tell each reason why it does not."""
    while not ending.is_set():
        watchdog(HUNG_S)
        try:
            with connected(way) as clients, real_time_priority():
                port = open_port(clients, name, way)
                serve(port, clients[port.system])
                return
        except HopelessError:
            raise
        except PortError as error:
            tell(error)
            ending.wait(RETRY_S)


class Watch:
    """A child ends when its port goes: only a new one can reach a new JACK server."""

    def __init__(self, port: Port, client: Any) -> None:
        self._port, self._client, self._log_bytes = port, client, os.fstat(2).st_size
        self._alike = max(self._count(), 1)

    def has_gone(self) -> bool:
        """Ask every `LOOK_S`, or the watchdog ends the child."""
        watchdog(HUNG_S)
        port = self._port
        # A dead JACK server's ports stay listed. All that shows is a complaint in the log.
        if port.system == JACK and self._log_bytes != os.fstat(2).st_size and not _jack_answers():
            os._exit(0)  # closing a dead server's client can hang or crash
        self._log_bytes = os.fstat(2).st_size
        if has_gone := bool(port.listed_as) and self._count() < self._alike:
            tell(PortError("its port has gone"))
        return has_gone

    def _count(self) -> int:
        """On Windows an open port outlives its number, so all of its name are counted."""
        port, listed = self._port, self._client.get_ports()
        if port.system != WINDOWS or not port.listed_as:
            return int(port.listed_as in listed)
        return [_short(name, WINDOWS) for name in listed].count(_short(port.listed_as, WINDOWS))


def survey_ports(way: Way = OUT) -> list[Port]:
    """`list_ports` in another process."""
    try:
        with Child(log="midi") as child:
            return child.call(_survey, way, within_s=HUNG_S)
    except ChildError:
        raise PortError("the MIDI system does not answer; restart it") from None


def _survey(way: Way) -> list[Port]:
    with connected(way) as clients:
        return list_ports(clients)


def _jack_answers() -> bool:
    with suppress(PortError), connected() as clients:
        return JACK in clients
    return False


def _short(name: str, system: str) -> str:
    return ADDRESSES[system].sub("", name) if system in ADDRESSES else name


def _virtual_names(port: Port) -> tuple[str, str]:
    return port.name, f"{VIRTUAL}:{port.system}"


def _binding() -> tuple[Any, list[Any]]:
    for name, list_apis in BINDINGS.items():
        try:
            library = import_module(name)
            return library, getattr(library, list_apis)()
        except ModuleNotFoundError:
            continue
        except (ImportError, AttributeError) as error:
            raise HopelessError(f"{name} does not load ({error}); install it again") from error
    raise HopelessError(f"the midi extra is missing; in the checkout, run {INSTALL}")

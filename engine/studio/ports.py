"""RtMidi's output ports. It prints, and it can hang, so only child processes ever load it."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ... import PossiblesError
from ..children import Child, ChildError

VIRTUAL = "virtual"
INSTALL = """`uv sync --extra midi` or `pip install ".[midi]"`"""
CLIENT = "possibles"
HUNG_S = 5.0  # under a frozen JACK server, RtMidi spins for ever
# Two bindings of one library, and what each calls its list of systems.
BINDINGS = {"rtmidi": "get_compiled_api", "supriya_midi": "get_compiled_apis"}
DUMMY, WITHOUT_VIRTUAL_PORTS = "dummy", "winmm"  # systems; the first sends nowhere
ALSA_ADDRESS = re.compile(r" \d+:\d+$")  # it changes when a device is plugged in again


class PortError(PossiblesError):
    """There is no MIDI port to send to."""


class NoExtraError(PortError):
    """The library is not installed, so there is no use in looking again."""


@dataclass(frozen=True)
class Port:
    name: str
    system: str
    listed_as: str | None  # RtMidi's own name for it; a virtual port has none

    @property
    def detail(self) -> str:
        return self.system if self.listed_as else f"{self.system}, a new port for others to read"


@contextmanager
def connected() -> Iterator[dict[str, Any]]:
    """A new client of each MIDI system that answers. RtMidi never starts a JACK server."""
    library, apis = _binding()
    with ExitStack() as stack:
        clients = {}
        for api in (api for api in apis if library.get_api_name(api) != DUMMY):
            with suppress(Exception):  # the bindings share no error class
                client = library.MidiOut(api, CLIENT)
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
        short = [ALSA_ADDRESS.sub("", name) for name in listed]
        for name, full in zip(short, listed, strict=True):
            ports.append(Port(name if short.count(name) == 1 else full, system, full))
    for number, system in enumerate(s for s in clients if s != WITHOUT_VIRTUAL_PORTS):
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


def open_port(clients: dict[str, Any], name: str) -> Port:
    """Open that port on the client of its system."""
    port = choose(list_ports(clients), name)
    client = clients[port.system]
    try:
        if port.listed_as:
            client.open_port(client.get_ports().index(port.listed_as), "out")
        else:
            client.open_virtual_port(CLIENT)
    except Exception as error:
        raise PortError(f'"{port.name}" would not open; is it in use? ({error})') from error
    return port


def survey_ports() -> list[Port]:
    """`list_ports` in another process."""
    try:
        with Child(log="midi") as child:
            return child.call(_survey, within_s=HUNG_S)
    except ChildError:
        raise PortError("the MIDI system does not answer; restart it") from None


def _survey() -> list[Port]:
    with connected() as clients:
        return list_ports(clients)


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
            raise NoExtraError(f"{name} does not load ({error}); install it again") from error
    raise NoExtraError(f"the midi extra is missing; in the checkout, run {INSTALL}")

"""PortAudio's output devices. They are known by name, because their numbers change."""

import atexit
import sys
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from ... import PossiblesError
from ..children import Child, ChildError, HungError, tell, watchdog
from ..system import PORTAUDIO_FIX

NO_DEVICE = "none"  # the name that asks for the silent clock
SURVEY_WAIT_S = 5.0
LEAVING_S = 0.3
WASAPI = "Windows WASAPI"
# These list its devices again: late by 90 ms or more, or shutting other programs out.
OLDER_THAN_WASAPI = ("MME", "Windows DirectSound", "Windows WDM-KS")


class DeviceError(PossiblesError):
    """There is no sound to be had from a device."""


class NoPortAudioError(DeviceError):
    """The PortAudio library is not installed."""


class UnknownDeviceError(DeviceError):
    """No one device answers to a name."""


@dataclass(frozen=True)
class Device:
    name: str
    system: str  # PortAudio's host API
    index: int
    channels: int
    rate: int
    is_default: bool
    follows: Hashable = None  # what the system called its default, if it was found as that


def portaudio() -> Any:
    """sounddevice, initialised afresh: PortAudio looks for devices only then."""
    try:
        end_portaudio()
        import sounddevice

        if not sounddevice._initialized:
            sounddevice._initialize()
    except OSError as error:
        raise NoPortAudioError(f"PortAudio is missing; {PORTAUDIO_FIX}") from error
    except Exception as error:  # its PortAudioError, which a failed import leaves us no name for
        raise DeviceError(f"PortAudio did not start: {error}") from error
    atexit.unregister(sounddevice._exit_handler)  # it hangs for as long as a sound server does
    return sounddevice


def end_portaudio() -> None:
    """Take leave of the sound servers. JACK stalls for seconds over a client that does not."""
    if (sounddevice := sys.modules.get("sounddevice")) and sounddevice._initialized:
        sounddevice._terminate()


def list_devices() -> list[Device]:
    """The outputs there are now. No stream may be open in this process."""
    sounddevice = portaudio()
    systems, default = sounddevice.query_hostapis(), sounddevice.default.device[1]
    hidden: tuple[str, ...] = ()
    for system in systems:
        if system["name"] == WASAPI and system["default_output_device"] >= 0:
            default, hidden = system["default_output_device"], OLDER_THAN_WASAPI
    return [
        Device(
            found["name"],
            systems[found["hostapi"]]["name"],
            found["index"],
            found["max_output_channels"],
            round(found["default_samplerate"]),
            found["index"] == default,
        )
        for found in sounddevice.query_devices()
        if found["max_output_channels"] and systems[found["hostapi"]]["name"] not in hidden
    ]


def survey_devices() -> list[Device]:
    """`list_devices` in another process, where no open stream or frozen server holds us up.

    PortAudio aborts its process on some broken set-ups, and this one can be spared.
    """
    found: list[list[Device]] = []
    try:
        with Child(log="sound") as child:
            child.call(_survey, hear=found.append, within_s=SURVEY_WAIT_S)
    except ChildError as error:
        if not found and isinstance(error, HungError):
            raise DeviceError("the sound server does not answer") from None
        if not found:
            raise DeviceError("PortAudio crashed on this computer's sound configuration") from None
    return found[0]


def _survey() -> None:
    tell(list_devices())
    watchdog(LEAVING_S)  # JACK's close can deadlock
    end_portaudio()


def choose(devices: list[Device], name: str | None) -> Device:
    """The device of that name, or the only one with it in its name, or else the default."""
    if name is None:
        if default := next((device for device in devices if device.is_default), None):
            return default
        if devices:
            raise DeviceError("there is no default sound device; choose one with --device")
        raise DeviceError("there is no sound device; connect one, or start a sound server")
    matches = [device for device in devices if device.name == name] or [
        device for device in devices if name.casefold() in device.name.casefold()
    ]
    if len(names := sorted({device.name for device in matches})) == 1:
        return matches[0]
    if names:
        raise UnknownDeviceError(f'"{name}" fits several sound devices: {"; ".join(names)}')
    raise UnknownDeviceError(f'there is no sound device "{name}"; `possibles devices` lists them')

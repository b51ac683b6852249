"""PortAudio's output devices. They are known by name, because their numbers change."""

import atexit
import subprocess
import sys
from dataclasses import asdict, dataclass
from typing import Any

import orjson

from ... import PossiblesError
from ...dsp.layout import MAX_RATE, MIN_RATE
from ..system import PORTAUDIO_FIX, start_module

NO_DEVICE = "none"  # the name that asks for the silent clock
SURVEY_WAIT_S = 5.0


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


def portaudio() -> Any:
    """sounddevice, initialised afresh: PortAudio looks for devices only then."""
    known = "sounddevice" in sys.modules
    try:
        import sounddevice

        if known:
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
    except OSError as error:
        raise NoPortAudioError(f"PortAudio is missing; {PORTAUDIO_FIX}") from error
    except Exception as error:  # its PortAudioError, which a failed import leaves us no name for
        raise DeviceError(f"PortAudio did not start: {error}") from error
    atexit.unregister(sounddevice._exit_handler)  # it hangs for as long as a sound server does
    return sounddevice


def list_devices() -> list[Device]:
    """The outputs there are now. No stream may be open in this process."""
    sounddevice = portaudio()
    systems, default = sounddevice.query_hostapis(), sounddevice.default.device[1]
    return [
        Device(
            found["name"],
            systems[found["hostapi"]]["name"],
            found["index"],
            found["max_output_channels"],
            min(max(round(found["default_samplerate"]), MIN_RATE), MAX_RATE),
            found["index"] == default,
        )
        for found in sounddevice.query_devices()
        if found["max_output_channels"]
    ]


def survey_devices() -> list[Device]:
    """`list_devices` in another process, where no open stream or frozen server holds us up."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with start_module(__spec__.name, **pipes) as process:
        try:
            answer = orjson.loads(process.communicate(timeout=SURVEY_WAIT_S)[0] or "[]")
        except subprocess.TimeoutExpired:
            process.kill()
            answer = "the sound server does not answer"
    if isinstance(answer, str):
        raise DeviceError(answer)
    return [Device(**fields) for fields in answer]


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


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(orjson.dumps([asdict(device) for device in list_devices()]))
    except DeviceError as failure:
        sys.stdout.buffer.write(orjson.dumps(str(failure)))

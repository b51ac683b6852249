"""A stream to a device. Any PortAudio call may hang, so one thread makes them all."""

from contextlib import ExitStack
from dataclasses import replace

from ...dsp.layout import MAX_RATE, MIN_RATE
from ..machine import Ticket, callback_address
from ..system import real_time_priority
from .devices import WASAPI, Device, DeviceError, choose, list_devices, survey_devices
from .system_default import default_output


def find_device(name: str | None) -> Device:
    """PortAudio starts in this process only where it has just found the device in another."""
    choose(survey_devices(), name)
    follows = default_output() if name is None else None  # first, so that no change is missed
    device = choose(list_devices(), name)
    return replace(device, rate=min(max(device.rate, MIN_RATE), MAX_RATE), follows=follows)


class Speaker:
    """An open stream. It plays silence until its ticket is granted."""

    def __init__(self, device: Device, latency_s: float) -> None:
        import sounddevice

        self.device, self.ticket = device, Ticket(min(device.channels, 2))
        # Below its own figure a device runs dry.
        least_s = sounddevice.query_devices(device.index)["default_low_output_latency"]
        # Or WASAPI would refuse two channels on a device that is set to more.
        extra = sounddevice.WasapiSettings(auto_convert=True) if device.system == WASAPI else None
        try:
            self._stream = sounddevice._StreamBase(  # its route for a C callback with `userdata`
                "output",
                device=device.index,
                samplerate=device.rate,
                channels=self.ticket.channels,
                dtype="float32",
                latency=max(latency_s, least_s),
                extra_settings=extra,
                callback=callback_address(),
                userdata=sounddevice._ffi.cast("void *", self.ticket.address),
                wrap_callback=None,
            )
            # ALSA's callback thread takes after the one that starts it.
            with ExitStack() as on_failure, real_time_priority():
                on_failure.callback(self._stream.close)
                self._stream.start()
                on_failure.pop_all()
        except sounddevice.PortAudioError as error:
            raise DeviceError(f'"{device.name}" would not open: {error.args[0]}') from error
        self.rate: int = round(self._stream.samplerate)
        self.latency_s: float = self._stream.latency

    def close(self) -> None:
        self._stream.abort()
        self._stream.close()

"""`possibles devices`: where sound and MIDI can go, and where MIDI can come from."""

from concurrent.futures import ThreadPoolExecutor

import click

from .. import printable
from ..engine.outputs.devices import NO_DEVICE, DeviceError, survey_devices
from ..engine.studio.ports import IN, OUT, PortError, survey_ports
from . import options


@click.command("devices")
def command() -> None:
    """List the outputs and inputs that there are."""
    with ThreadPoolExecutor(2) as beside:
        surveys = [beside.submit(survey_ports, way) for way in (OUT, IN)]
        _list_sound()
    try:
        found = [survey.result() for survey in surveys]
    except PortError as error:
        options.say(f"No MIDI ports: {error}.")
        return
    for way, ports in zip((OUT, IN), found, strict=True):
        click.echo(f"MIDI (--midi-{way.port}):")
        for port in ports:
            click.echo(f"  {printable(port.name)}  ({port.detail})")


def _list_sound() -> None:
    try:
        devices = survey_devices()
    except DeviceError as error:
        devices = []
        options.say(f"No sound devices: {error}.")
    click.echo("Sound (--device):")
    for device in devices:
        channels = "mono" if device.channels == 1 else "stereo"
        default = ", the default" if device.is_default else ""
        facts = f"{device.system}, {device.rate} Hz, {channels}{default}"
        click.echo(f"  {printable(device.name)}  ({facts})")
    click.echo(f"  {NO_DEVICE}  (the silent clock)")

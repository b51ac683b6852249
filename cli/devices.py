"""`possibles devices`: where sound can go."""

import click

from .. import printable
from ..engine.outputs.devices import NO_DEVICE, DeviceError, survey_devices
from . import options


@click.command("devices")
def command() -> None:
    """List the outputs that there are."""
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

"""Where the machine's sound and cells go: a device, the silent clock, listeners, files, MIDI."""

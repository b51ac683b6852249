"""Where the machine's sound goes: a device, the system's player, listeners, or nowhere."""

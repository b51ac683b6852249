"""What other gear tells the instrument: MIDI, OSC and Link."""

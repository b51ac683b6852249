"""General MIDI's drum channel, and the bytes that files are spelt in."""

DRUM_CHANNEL = 10  # as musicians count, from 1; a status byte holds one less
VELOCITY = 100
SUFFIXES = (".mid", ".midi", ".smf", ".rmi", ".kar")

NOTE_OFF, NOTE_ON, SYSEX, ESCAPE, META = 0x80, 0x90, 0xF0, 0xF7, 0xFF
TEXT, TRACK_NAME, MARKER, END_OF_TRACK, TEMPO, TIME_SIGNATURE = 0x01, 0x03, 0x06, 0x2F, 0x51, 0x58
MINUTE_US = 60_000_000

"""Into the studio: the take, the recorder and live MIDI out. Each is imported on its own."""

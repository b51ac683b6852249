"""Buffer, spans and tag in, report out: vetting, loudness and descriptors.

Import from the modules themselves. Nothing is gathered here, so that vetting a voice before the
first sound never waits for soundfile.
"""

"""Voices, strips and the master chain: settings in, samples out."""

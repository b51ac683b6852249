"""A score as a file, and a score as an analysis.

Import from the modules themselves. Nothing is gathered here, so that the screen can watch a
score's sound without waiting for numba or soundfile.
"""

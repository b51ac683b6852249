"""A score as a file, and a score as an analysis.

Import from the modules themselves. Nothing is gathered here, so that a command loads no others.
"""

"""Pieces of awkward file names, as awkward as each system allows, and how they are to be shown."""

import sys

IS_WINDOWS = sys.platform == "win32"
CONTROL, CONTROL_SHOWN = ("\u202e", r"\u202e") if IS_WINDOWS else ("\x1b[2J", r"\x1b[2J")
NOT_TEXT, NOT_TEXT_SHOWN = ("\udcff", r"\udcff") if sys.platform == "linux" else ("\x85", r"\x85")
NO_FOLDER = "cannot find the path|Path not found" if IS_WINDOWS else "No such file"
NO_FILE = "cannot find the file|File not found" if IS_WINDOWS else "No such file"

"""What an SSH login means for the sound: how to bring it to the other end, and what stops it."""

import getpass
import os
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

PLAYER = "play -q --ignore-length -"  # or sox ends after 4 GB, which is six hours
SSH_PORT = "22"
CONTINUED = " \\"
HANG_UP = "A hang-up stops the music. To play on through one, start possibles inside tmux."


@dataclass(frozen=True)
class Login:
    ssh: tuple[str, ...]  # the words that reach this machine from the other end
    program: tuple[str, ...]  # and those that start this program here
    is_fragile: bool  # a hang-up ends it

    def stream_command(self, session: str | None, columns: int | None = None) -> str:
        """On one line or, if that is wider than `columns`, on several that a shell reads as one."""
        words = [*self.program, "stream", *(["--session", session] if session else [])]
        parts = [*map(_quoted_twice, words), f"| {PLAYER}"]
        lines = [shlex.join(self.ssh)]
        for part in parts:
            room = len(CONTINUED) * (part is not parts[-1])
            if columns and len(f"{lines[-1]} {part}") + room > columns:
                lines.append(part)
            else:
                lines[-1] += f" {part}"
        return f"{CONTINUED}\n".join(lines)


def ssh_login() -> Login | None:
    """The login that this process runs under, if it is one over SSH."""
    try:
        _, _, host, port = os.environ.get("SSH_CONNECTION", "").split()
        address = f"{getpass.getuser()}@{host}"
    except (ValueError, KeyError, OSError):
        return None
    ssh = ("ssh", address) if port == SSH_PORT else ("ssh", "-p", port, address)
    is_sheltered = os.environ.get("TMUX") or os.environ.get("STY") or not os.isatty(0)
    return Login(ssh, (*_settings(), *_executable()), not is_sheltered)


def _settings() -> list[str]:
    """A plain ssh command reads no profile, and would look for us in the wrong folder."""
    for name in ("POSSIBLES_HOME", "XDG_STATE_HOME"):
        if folder := os.environ.get(name):
            return ["env", f"{name}={Path(folder).absolute()}"]
    return []


def _executable() -> list[str]:
    for script in (Path(sys.argv[0]), Path(sys.executable).with_name("possibles")):
        if script.stem == "possibles" and script.is_file():
            return [str(script.absolute())]
    return [sys.executable, "-P", "-m", "possibles"]


def _quoted_twice(word: str) -> str:
    """For the shell at each end."""
    if (quoted := shlex.quote(word)) == word:
        return word
    return shlex.quote(quoted) if re.search(r'[$`"\\!]', quoted) else f'"{quoted}"'

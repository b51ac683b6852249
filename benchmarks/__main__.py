"""Every benchmark, or those named, each in its own process: `python -m benchmarks [NAME...]`."""

import os
import platform
import subprocess
import sys

ON_SCREEN = ["startup", "keys", "dropouts", "cost", "midi", "sync"]
COMPUTING = ["files", "render", "engine", "analysis", "kit", "learning", "commands"]
NAMES = [*ON_SCREEN, *COMPUTING, "soak", "monkey"]

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
print(platform.platform(), "Python", platform.python_version(), flush=True)
failed = []
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}", flush=True)
    failed += [name] * bool(subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]))
sys.exit(f"did not finish: {', '.join(failed)}" if failed else 0)

"""Every benchmark, or those named, each in its own process: `python -m benchmarks [NAME...]`."""

import platform
import subprocess
import sys

ON_SCREEN = ["startup", "keys", "dropouts", "cost", "midi", "sync"]
NAMES = [*ON_SCREEN, "files", "render", "analysis", "kit", "learning", "commands", "soak", "monkey"]

print(platform.platform(), "Python", platform.python_version(), flush=True)
failed = []
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}", flush=True)
    failed += [name] * bool(subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]))
sys.exit(f"did not finish: {', '.join(failed)}" if failed else 0)

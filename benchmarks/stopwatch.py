"""Prints the time and peak memory of the `pairsmith` command in its arguments.

It is a small process of its own, since a child's peak memory starts at the size of its parent.
"""

import json
import os
import subprocess
import sys
import time


def run_command(*words: object) -> dict[str, float]:
    """The time and peak memory of one `pairsmith` command, start-up included."""
    return json.loads(subprocess.check_output([sys.executable, __file__, *map(str, words)]))


def main() -> int:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "pairsmith", *sys.argv[1:]], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    kibibytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    figures = {
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "mib": round(kibibytes / 1024),
    }
    print(json.dumps(figures))
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())

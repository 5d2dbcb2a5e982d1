"""The examples, run as their own comments say."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pairsmith

EXAMPLES = Path(__file__).parent.parent / "examples"
MOST_CYCLES = {"bls_verify": 600_000, "committee": 1_500_000, "kzg_verify": 700_000}


def run(command, folder, **options):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_ethereum_on_vexriscv(tmp_path):
    # As a user types it, even under `make test-slow`.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    make = ["make", "-C", EXAMPLES / "litex", f"BUILD={tmp_path}"]
    output = run(make, tmp_path, env=environment)
    cycles = json.loads(output.splitlines()[-1])
    assert cycles.keys() == MOST_CYCLES.keys()
    # The core's own latency shows that the timer counts cycles.
    operations = pairsmith.read_manifest(tmp_path / "core").operations
    least = min(operations[name].latency for name in ("bls-verify", "kzg-verify"))
    assert all(least < cycles[name] <= most for name, most in MOST_CYCLES.items()), cycles
    assert 1000 < int(re.search(r"one verification: (\d+) bytes", output)[1]) <= 12_000
    assert re.findall(r": (\w+) in \d+ cycles", output) == 4 * ["accepted"] + 3 * ["rejected"]
    assert int(re.search(r"interrupts handled: (\d+)", output)[1]) >= 4

    inputs = tmp_path / "inputs.h"
    inputs.write_text(re.sub(r"(single_root.*\n)(0x..)", r"\1\2 ^ 1", inputs.read_text()))
    done = subprocess.run(make, env=environment, capture_output=True, text=True)
    assert done.returncode != 0
    assert done.stdout.endswith("FAILED: that verdict is wrong\n")


def test_own_curve_from_python(tmp_path):
    output = run([sys.executable, EXAMPLES / "own_curve.py", "mine"], tmp_path)
    assert output.endswith("e(5P, Q) = e(P, 5Q) on the simulated core\n")
    assert (tmp_path / "mine/core/pairing_mine.v").is_file()

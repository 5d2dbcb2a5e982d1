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


def outside_make():
    """The environment of a user who types the command, even under `make test-slow`."""
    return {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}


@pytest.mark.slow
def test_a_stream_of_signatures_keeps_every_engine_busy(tmp_path):
    make = [
        "make",
        "-C",
        EXAMPLES / "stream",
        f"BUILD={tmp_path}",
        f"PAIRSMITH={sys.executable} -m pairsmith",
    ]
    output = run(make, tmp_path, env=outside_make())
    assert "200 signatures: 182 valid, 12 invalid, 6 refused as malformed\n" in output
    verifier = pairsmith.read_manifest(tmp_path / "toy-small-4/core").operations["bls-verify"]
    cycles = int(re.search(r"(\d+) for each signature", output)[1])
    assert 0.95 * verifier.interval < cycles < 1.01 * verifier.interval < verifier.latency / 3


@pytest.mark.slow
def test_ethereum_on_vexriscv(tmp_path):
    environment = outside_make()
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


def test_the_walkthrough_shows_the_examples_own_code_and_output(tmp_path):
    page, example = (EXAMPLES.parent / "docs/walkthrough.md").read_text(), EXAMPLES / "walkthrough.py"
    sources = {"python": example.read_text(), "text": run([sys.executable, example], tmp_path)}
    for language, source in sources.items():
        blocks = re.findall(rf"(?s)```{language}\n(.*?)```", page)
        assert len(blocks) > 1
        assert [block for block in blocks if f"\n{block}" not in source] == []

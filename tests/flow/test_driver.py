"""The C driver of an AXI-Lite folder, against the simulated core and against faults."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

import pairsmith
from pairsmith import reference
from pairsmith.flow.driver import run_requests

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def toy(curve_file):
    return lambda name: pairsmith.load_curve(curve_file(name))


@pytest.fixture(scope="module")
def core(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("core")
    pairsmith.build(toy("eta2-11a"), folder, bus="axi-lite", name="toy")
    return folder


@pytest.mark.parametrize(
    ("name", "hdl", "simulator"),
    [
        ("eta3-5m", "verilog", "icarus"),
        ("eta2-7a", "vhdl", "ghdl"),
        ("eta2-7a", "verilog", "verilator"),
        pytest.param("bn-toy", "verilog", "verilator", marks=pytest.mark.slow),
        pytest.param("bls12-toy", "vhdl", "ghdl", marks=pytest.mark.slow),
    ],
)
def test_replies_through_the_driver(toy, name, hdl, simulator, tmp_path):
    curve, dice = toy(name), random.Random(1)
    arch = None if curve.family == "supersingular" else "small"
    manifest = pairsmith.build(curve, tmp_path, arch=arch, hdl=hdl, bus="axi-lite")
    requests = [reference.random_pair(curve, dice) for _ in range(2)]
    requests += reference.edge_requests(curve, manifest.checks, dice).values()
    power = int(manifest.gt_power or 1)
    expected = [
        reference.expected_reply(curve, r, manifest.pairing, manifest.checks, power) for r in requests
    ]
    assert run_requests(tmp_path, manifest, requests, simulator) == expected


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("driver/toy_driver.c", "word >>= 8", "word >>= 7", "differs from the reference"),
        ("driver/toy_driver.c", "difference == 0", "difference != 0", "check disagrees"),
        ("driver/toy_driver.c", "--transfer->unsent ?", "--transfer->unsent + 1 ?", "the design hangs"),
        ("driver/toy_driver.c", "uint32_t word = 0;", "uint32_t word = ;", "failed: .*error"),
        (
            "driver/toy_driver.c",
            "uint32_t word = 0;",
            "uint32_t word = 0; __builtin_trap();",
            "stopped early",
        ),
        ("driver/toy_driver.h", "TOY_REG_RESULT 0x800", "TOY_REG_RESULT 0x900", "refuses a read at 0x900"),
        ("driver/toy_driver.h", "TOY_VERSION_VALUE 0x0", "TOY_VERSION_VALUE 0x1", "is not the core"),
        ("toy.v", "s_axi_bvalid <= 1'b1", "s_axi_bvalid <= 1'b0", "the bus hangs on a write"),
        ("toy.v", "s_axi_rdata <= read_word", "s_axi_rdata <= 32'bx", "undefined"),
    ],
)
@pytest.mark.filterwarnings("ignore:edited since the build")
def test_verify_finds_damage(core, file, old, new, complaint, tmp_path):
    folder = shutil.copytree(core, tmp_path / "core")
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new))
    with pytest.raises(pairsmith.Fault, match=complaint):
        pairsmith.verify(folder, simulator="icarus", seed=1)


def test_verify_warns_of_an_edited_driver(command, core, tmp_path):
    folder = shutil.copytree(core, tmp_path / "core")
    for name in ("driver/toy_driver.c", "datasheet.md"):
        with (folder / name).open("a") as file:
            file.write("/* reviewed */\n")
    status, _, err = command("verify", folder, "--sim", "icarus", "--quick", "--count", 1)
    assert status == 0
    assert err == "warning: edited since the build: datasheet.md, driver/toy_driver.c\n"


def test_a_program_that_relies_on_checks_does_not_link_without_them(toy, tmp_path):
    settings = {"lanes": 2, "operands": 2, "terms": 1, "effort": 0}
    options = {"arch": "small", "settings": settings, "checks": "curve", "bus": "axi-lite", "name": "toy"}
    pairsmith.build(toy("bn-toy"), tmp_path, **options)

    def links(function):
        (tmp_path / "main.c").write_text(
            f'#include "toy_driver.h"\nint main(void) {{ {function}(0, 0, 0, 0); }}'
        )
        words = ["cc", "-Idriver", "main.c", "driver/toy_driver.c"]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, check=False).returncode == 0

    assert links("toy_check_trusted")
    assert not links("toy_check")


@pytest.mark.parametrize(
    ("compiler", "cause"), [("no-such-cc", "no-such-cc is not installed"), ('"cc', "CC is not a command")]
)
def test_a_missing_compiler_is_named(core, monkeypatch, compiler, cause):
    monkeypatch.setenv("CC", compiler)
    with pytest.raises(pairsmith.InputError, match=cause):
        pairsmith.verify(core, simulator="icarus")


def test_time_outs_and_error_codes(core, tmp_path):
    flags = ["-std=c99", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", f"-I{core}/driver"]
    sources = [HERE / "driver_faults.c", core / "driver/toy_driver.c"]
    subprocess.run(["cc", *flags, *sources, "-o", tmp_path / "faults"], check=True)
    subprocess.run([tmp_path / "faults"], check=True)

"""An output folder stands alone: its bench, its FuseSoC targets and its datasheet's commands work."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from tool_output import without_statistics

import pairsmith
from pairsmith.export.pins import pins
from pairsmith.gateware.bus.registers import register_map

TESTS = Path(__file__).parent.parent
LANGUAGES = ["verilog", "vhdl"]


@pytest.fixture(scope="module")
def toy(curve_file):
    return lambda name: pairsmith.load_curve(curve_file(name))


def shell(command, folder):
    done = subprocess.run(["sh", "-ec", command], cwd=folder, capture_output=True, text=True)
    return done.returncode, without_statistics(done.stdout + done.stderr)


def run_datasheet(folder):
    return shell(re.search("(?s)```sh\n(.*?)```", (folder / "datasheet.md").read_text())[1], folder)


def spoil_last_answer(folder):
    (bench,) = (folder / "bench").iterdir()
    text = bench.read_text()
    *_, last = re.finditer(r"""\d+(?:'h|x")[0-9a-f]*([0-9a-f])""", text)
    bench.write_text(f"{text[: last.start(1)]}{int(last[1], 16) ^ 1:x}{text[last.end(1) :]}")


def assert_bench_passes_and_can_fail(folder):
    assert run_datasheet(folder) == (0, "PASS\n")
    spoil_last_answer(folder)
    status, output = run_datasheet(folder)
    assert status != 0
    assert "is wrong" in output


@pytest.mark.parametrize("hdl", LANGUAGES)
@pytest.mark.parametrize("bus", ["stream", pytest.param("axi-lite", marks=pytest.mark.slow)])
def test_bench_of_a_core(toy, hdl, bus, tmp_path):
    manifest = pairsmith.build(toy("eta2-7a"), tmp_path, hdl=hdl, bus=bus)
    header = (tmp_path / manifest.files[-1]).read_text().partition("\n  );" if hdl == "vhdl" else "\n);")[0]
    declared = re.findall(r"(?m)^  (?:input|output) .*?(\w+),?$|^    (\w+) : (?:in|out) ", header)
    assert sorted(map("".join, declared)) == sorted(pin.name for pin in pins(manifest))
    assert_bench_passes_and_can_fail(tmp_path)


@pytest.mark.parametrize("hdl", LANGUAGES)
@pytest.mark.parametrize(
    ("curve", "arch"),
    [
        ("eta3-5m", "serial"),
        ("bn-small", "hmm"),
        pytest.param("bn-toy", "montgomery", marks=pytest.mark.slow),
    ],
)
def test_bench_of_a_multiplier(toy, hdl, curve, arch, tmp_path):
    pairsmith.multiplier(toy(curve).field, tmp_path, arch=arch, hdl=hdl)
    assert_bench_passes_and_can_fail(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("hdl", LANGUAGES)
@pytest.mark.parametrize(
    ("curve", "arch"),
    [
        *(("bls12-toy", arch) for arch in ("small", "medium", "large")),
        *(("bn-small", arch) for arch in ("hmm", "mipmm", "mipmm-serial")),
        *(("eta3-97", arch) for arch in ("karatsuba", "serial")),
    ],
)
def test_bench_of_every_architecture(toy, hdl, curve, arch, tmp_path):
    pairsmith.build(toy(curve), tmp_path, arch=arch, hdl=hdl)
    assert run_datasheet(tmp_path) == (0, "PASS\n")


@pytest.mark.parametrize("hdl", LANGUAGES)
def test_fusesoc_targets(toy, hdl, tmp_path):
    awkward = replace(toy("eta3-5m"), name='a "toy": */ #1 \\')
    pairsmith.build(awkward, tmp_path / "core", hdl=hdl, bus="axi-lite", name="Null_1")
    (tmp_path / "fusesoc.conf").write_text("[main]\ncache_root = cache\n")
    fusesoc = f"'{sys.executable}' -m fusesoc.main --config fusesoc.conf --cores-root core run --target"
    status, output = shell(f"{fusesoc} lint pairsmith:generated:Null_1", tmp_path)
    assert status == 0, output
    status, output = shell(f"{fusesoc} sim pairsmith:generated:Null_1", tmp_path)
    assert (status, "\nPASS\n" in output) == (0, True), output
    assert shell("cc -std=c99 -Wall -Wextra -Wconversion -pedantic -c core/driver/*.c", tmp_path) == (0, "")


@pytest.mark.parametrize(("hdl", "top"), [("verilog", "toy.v"), ("vhdl", "vivado/toy_wrapper.vhd")])
def test_interfaces_are_marked_for_vivado(toy, hdl, top, tmp_path):
    pairsmith.build(toy("eta2-7a"), tmp_path, hdl=hdl, bus="axi-lite", name="toy")
    text = (tmp_path / top).read_text()
    assert text.count('"xilinx.com:interface:aximm:1.0 s_axi ') == 19
    assert "ASSOCIATED_BUSIF s_axi, ASSOCIATED_RESET rst" in text
    assert "POLARITY ACTIVE_HIGH" in text


@pytest.mark.parametrize("kind", ["stream", "axi-lite", "multiplier"])
def test_the_wrapper_is_vhdl_93_and_passes_the_bench(toy, kind, tmp_path):
    if kind == "multiplier":
        pairsmith.multiplier(toy("eta2-7a"), tmp_path, hdl="vhdl", name="toy")
    else:
        pairsmith.build(toy("eta2-7a"), tmp_path, hdl="vhdl", bus=kind, name="toy")
    assert shell("ghdl -s --std=93 -Werror vivado/toy_wrapper.vhd", tmp_path) == (0, "")
    bench = tmp_path / "bench/toy_bench.vhd"
    wrapped, count = re.subn(r"entity work\.toy\b", "entity work.toy_wrapper", bench.read_text())
    assert count == 1
    bench.write_text(wrapped)
    with (tmp_path / "toy.f").open("a") as sources:
        sources.write("vivado/toy_wrapper.vhd\n")
    assert run_datasheet(tmp_path) == (0, "PASS\n")


@pytest.mark.parametrize("hdl", LANGUAGES)
def test_memories_are_marked_for_vivado_and_quartus(toy, hdl, tmp_path):
    manifest = pairsmith.build(toy("eta3-5m"), tmp_path, hdl=hdl)
    text = "".join((tmp_path / name).read_text() for name in manifest.files)
    found = set(re.findall(r'(r[ao]m_?style)\b[^"\n]*"(\w+)"', text))
    assert found == {
        ("ram_style", "block"),
        ("rom_style", "block"),
        ("ramstyle", "no_rw_check"),
        ("romstyle", "M20K"),
    }


@pytest.mark.parametrize("name", ["unused", "word_index", "rows", "core_reset", "u_core"])
def test_no_signal_hides_the_top_module(toy, name, tmp_path):
    pairsmith.build(toy("eta2-7a"), tmp_path, bus="axi-lite", name=name)
    assert shell(f"verilator --lint-only -Wall -f {name}.f", tmp_path) == (0, "")
    pairsmith.build(toy("eta2-7a"), tmp_path / "vhdl", hdl="vhdl", bus="axi-lite", name=name)
    assert shell(f"ghdl -a --std=08 -Werror -Whide $(cat {name}.f)", tmp_path / "vhdl") == (0, "")


@pytest.mark.parametrize("files", ["-f toy.f mine.v", "mine.v -f toy.f"])
def test_the_verilog_lints_beside_a_file_with_a_timescale(toy, files, tmp_path):
    pairsmith.build(toy("eta2-7a"), tmp_path, name="toy")
    (tmp_path / "mine.v").write_text("`timescale 1ns / 1ps\nmodule mine;\nendmodule\n")
    assert shell(f"verilator --lint-only -Wall -Wno-MULTITOP {files}", tmp_path) == (0, "")


def test_no_register_has_its_initial_value_in_its_declaration(toy, tmp_path):
    """Recent Verilators warn of that, as PROCASSINIT."""
    manifest = pairsmith.build(toy("eta2-7a"), tmp_path, bus="axi-lite")
    lines = [line for name in manifest.files for line in (tmp_path / name).read_text().splitlines()]
    registers = [line for line in lines if re.match(r" *(output )?reg ", line)]
    assert len(registers) > 20
    assert not [line for line in registers if "=" in line]


def test_ghdl_synthesises_the_vhdl_and_infers_its_memories(toy, tmp_path):
    manifest = pairsmith.build(toy("eta3-5m"), tmp_path, hdl="vhdl", bus="axi-lite")
    status, output = shell(f"ghdl --synth --std=08 --out=none $(cat *.f) -e {manifest.top}", tmp_path)
    assert status == 0, output
    assert 'found RAM "rows"' in output
    assert "found ROM" in output
    assert "pragma" not in output


def test_the_guide_has_the_register_map():
    guide = (TESTS.parent / "docs/integration.md").read_text()
    for register in register_map(8, 0, has_operations=True).values():
        row = re.search(rf"\| {register.offset:#05x} \| {register.name} \| {register.access} \|.*", guide)[0]
        assert all(f"{field.low} {field.name}" in row for field in register.fields)

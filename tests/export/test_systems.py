"""The LiteX module, the device trees and the UIO functions of an AXI-Lite folder."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import pairsmith

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples/litex"
STRICT = ["-std=c99", "-O2", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]
CURVES = {"toy": "eta2-7a", "other": "eta3-5m"}
BOARD = """/dts-v1/;
/ {{
    #address-cells = <{cells}>;
    #size-cells = <{cells}>;
    {controller}: controller {{ interrupt-controller; #interrupt-cells = <3>; #address-cells = <0>; }};
}};
"""


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def build(curve_file, tmp_path_factory):
    def build(name, **options):
        folder = tmp_path_factory.mktemp(name)
        curve = pairsmith.load_curve(curve_file(CURVES[name]))
        pairsmith.build(curve, folder, **{"bus": "axi-lite", "name": name, **options})
        return folder

    return build


@pytest.fixture(scope="module")
def toy(build):
    return build("toy")


def test_only_an_axi_lite_folder_has_the_files_and_each_has_its_header(build, toy):
    def system_files(folder):
        return [*folder.glob("*_litex.py"), *folder.glob("linux/*")]

    assert not system_files(build("toy", bus="stream"))
    assert len(system_files(toy)) == 7
    for path in system_files(toy):
        comment = "#" if path.suffix == ".py" else "//"
        assert (
            path.read_text().splitlines()[2] == f"{comment} Command: {pairsmith.read_manifest(toy).command}"
        )
        assert str(toy) not in path.read_text()


def test_the_litex_module_is_python(toy):
    assert "add_toy" in compile((toy / "toy_litex.py").read_text(), "toy_litex.py", "exec").co_names


@pytest.mark.parametrize("as_overlay", [False, True])
@pytest.mark.parametrize(
    ("stem", "cells", "controller", "node", "region", "interrupt"),
    [
        ("toy", 1, "intc", "/toy@43c00000", "43c00000 1000", 29),
        ("toy_zynqmp", 2, "gic", "/toy@a0000000", "0 a0000000 0 1000", 89),
    ],
)
def test_device_tree(toy, tmp_path, as_overlay, stem, cells, controller, node, region, interrupt):
    def compile_tree(source, output):
        done = run("dtc", "-@", "-I", "dts", "-O", "dtb", "-i", toy / "linux", "-o", output, source)
        assert done.stderr == ""
        return output

    def read(kind, *place):
        return run("fdtget", "-t", kind, tree, *place).stdout.strip()

    board = BOARD.format(cells=cells, controller=controller)
    (tmp_path / "board.dts").write_text(board if as_overlay else f'{board}/include/ "{stem}.dtsi"\n')
    tree = compile_tree(tmp_path / "board.dts", tmp_path / "board.dtb")
    if as_overlay:
        overlay = compile_tree(toy / f"linux/{stem}.dtso", tmp_path / "core.dtbo")
        run("fdtoverlay", "-i", tree, "-o", tree, overlay)
    assert read("s", node, "compatible") == "generic-uio"
    assert read("x", node, "reg") == region
    assert read("u", node, "interrupts") == f"0 {interrupt} 4"
    assert read("u", node, "interrupt-parent") == read("u", "/controller", "phandle")


@pytest.fixture(scope="module")
def uio_calls(toy, tmp_path_factory):
    program = tmp_path_factory.mktemp("uio") / "calls"
    sources = [HERE / "uio_calls.c", toy / "linux/toy_uio.c", toy / "driver/toy_driver.c"]
    run("cc", *STRICT, f"-I{toy}/driver", f"-I{toy}/linux", *sources, "-o", program)
    return program


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="UIO is Linux's")
@pytest.mark.parametrize(
    "scenario", ["refusals", "ownership", "polling", "interrupts", "signals", "patience", "removal"]
)
def test_uio_against_a_stand_in(uio_calls, scenario, tmp_path):
    done = subprocess.run([uio_calls, tmp_path / "registers", scenario], capture_output=True, timeout=20)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.fixture(scope="module")
def litex(tmp_path_factory):
    """Runs a script of this folder under the example's LiteX, with some cores' folders on its path."""
    folder = tmp_path_factory.mktemp("litex")
    run("make", "-f", "rules.mk", f"BUILD={folder}", folder / "venv/installed", cwd=EXAMPLE)

    def litex(script, cores, *arguments):
        path = os.pathsep.join(map(str, [EXAMPLE, *cores]))
        words = [folder / "venv/bin/python", "-B", HERE / script, *arguments]
        return subprocess.run(words, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True)

    return litex


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bus", "width"), [("wishbone", 32), ("wishbone", 64), ("axi-lite", 32), ("axi", 32)]
)
def test_three_cores_in_one_litex_soc(litex, build, toy, known_answers, bus, width, tmp_path):
    cores = {"toy": toy, "other": build("other")}
    written = litex("litex_cores.py", cores.values(), tmp_path, bus, str(width))
    assert written.returncode == 0, written.stderr
    assert "#define TWIN_BASE 0x90000000L" in (tmp_path / "generated/mem.h").read_text()

    flags, replies = [], {}
    for name, folder in cores.items():
        size, case = pairsmith.read_manifest(folder).data_bits // 8, known_answers(CURVES[name])["cases"][0]
        request, replies[name] = (
            [str(byte) for each in case[key] for byte in int(each, 16).to_bytes(size)]
            for key in ("input", "eta")
        )
        flags += [f"-D{name.upper()}_REQUEST={','.join(request)}", f"-I{folder}/driver"]
        flags.append(folder / f"driver/{name}_driver.c")
    firmware = EXAMPLE / "firmware"
    flags += ["-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32", "-Os", "-ffreestanding", "-nostdlib"]
    flags += ["-I.", "-L.", f"-I{firmware}", "-T", firmware / "link.ld", HERE / "litex_cores.c"]
    flags += [firmware / name for name in ("start.S", "board.c", "memory.c")]
    run("riscv64-unknown-elf-gcc", *flags, "-o", "firmware", cwd=tmp_path)
    run("riscv64-unknown-elf-objcopy", "-O", "binary", "firmware", cwd=tmp_path)
    (tmp_path / "soc_rom.init").write_text(
        run("od", "-An", "-v", f"-tx{width // 8}", tmp_path / "firmware").stdout
    )

    options = [
        "--cc",
        "--exe",
        "--build",
        "-Wno-fatal",
        "-MAKEFLAGS",
        "OPT_FAST=-O0 OPT_GLOBAL=-O0 OBJCACHE=",
    ]
    run("verilator", *options, "--top-module", "soc", "-f", "soc.f", EXAMPLE / "simulator.cpp", cwd=tmp_path)
    lines = [line.split() for line in run("obj_dir/Vsoc", cwd=tmp_path).stdout.splitlines()]
    assert lines == [["toy", *replies["toy"]], ["twin", *replies["toy"]], ["other", *replies["other"]]]


@pytest.mark.slow
def test_a_wide_axi_bus_is_refused(litex, build, toy, tmp_path):
    done = litex("litex_cores.py", [toy, build("other")], tmp_path, "axi-lite", "64")
    assert done.stderr.endswith("ValueError: toy needs a main bus that is Wishbone, or is 32 bits wide\n")


@pytest.mark.slow
def test_a_core_on_its_own_clock_brings_its_constraints_to_litex(litex, build, tmp_path):
    folder = build("toy", bus_mhz=100)
    done = litex("litex_two_clocks.py", [folder], tmp_path)
    assert done.returncode == 0, done.stderr
    assert (folder / "vivado/toy_crossing.xdc").read_text() in (tmp_path / "soc.xdc").read_text()
    assert re.search(
        r"\.core_clk *\(fast_clk\),\s*\.core_rst *\(fast_rst\)", (tmp_path / "soc.v").read_text()
    )


@pytest.mark.slow
def test_a_vhdl_core_in_a_litex_soc_without_a_processor(litex, build):
    folder = build("toy", hdl="vhdl")
    done = litex("litex_without_processor.py", [folder])
    assert done.returncode == 0, done.stderr
    sources = [[str(folder / name), "vhdl", "work"] for name in pairsmith.read_manifest(folder).files]
    assert json.loads(done.stdout) == {"origin": 0x10000, "sources": sources}

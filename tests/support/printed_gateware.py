"""Run gateware in Amaranth's simulator, and what the printers make of it in Icarus and GHDL."""

import random
import re
import subprocess

from amaranth import Cat, Module, Signal
from amaranth.hdl import ClockDomain
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator
from tool_output import without_statistics

from pairsmith.export import verilog, vhdl

INPUT_BITS = 80


class Probe(wiring.Component):
    """Gateware that `describe(m, stimulus)` makes; the values that it returns are the output."""

    def __init__(self, describe):
        self.module = Module()
        stimulus = Signal(INPUT_BITS)
        self.values = Cat(describe(self.module, stimulus))
        super().__init__({"stimulus": In(INPUT_BITS), "response": Out(len(self.values))})
        self.module.d.comb += [stimulus.eq(self.stimulus), self.response.eq(self.values)]

    def elaborate(self, platform):
        return self.module


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def write(files, folder):
    for name, text in files.items():
        (folder / name).write_text(text)
    return list(files)


def in_amaranth(probe, steps):
    m, seen = Module(), []
    m.domains.sync = domain = ClockDomain()
    m.submodules.probe = probe

    async def bench(context):
        for reset, stimulus in steps:
            context.set(domain.rst, reset)
            context.set(probe.stimulus, stimulus)
            seen.append(context.get(probe.response))
            await context.tick()

    simulator = Simulator(m)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    return seen


def in_icarus(probe, steps, folder):
    files = write(verilog.emit(probe, "dut"), folder)
    # Random gateware does compare with wires that are constant.
    lint = ["verilator", "--lint-only", "-Wall", "-Wno-UNSIGNED", "-Wno-CMPCONST", *files]
    assert without_statistics(run(lint, folder)) == ""
    body = "".join(
        f'rst = {r}; s = {INPUT_BITS}\'h{s:x}; #1 $display("%b", r); clk = 1; #1 clk = 0;\n' for r, s in steps
    )
    (folder / "bench.v").write_text(
        f"module bench; reg clk = 0, rst = 0; reg [{INPUT_BITS - 1}:0] s = 0;"
        f"wire [{len(probe.response) - 1}:0] r;"
        f"dut dut(clk, rst, s, r); initial begin {body} end endmodule"
    )
    run(["iverilog", "-g2005", "bench.v", *files], folder)
    return [int(line, 2) for line in run(["vvp", "a.out"], folder).split()]


def in_ghdl(probe, steps, folder, as_synthesised=False):
    texts = vhdl.emit(probe, "dut")
    if as_synthesised:
        texts["dut_support.vhd"] = re.sub("(?s)translate_off.*?translate_on", "", texts["dut_support.vhd"])
    files = write(texts, folder)
    tick = "wait for 1 ns; write(output, to_string(r) & LF); clk <= '1'; wait for 1 ns; clk <= '0';\n"
    body = "".join(f"rst <= '{r}'; s <= {INPUT_BITS}x\"{s:x}\"; {tick}" for r, s in steps)
    (folder / "bench.vhd").write_text(
        "library ieee; use ieee.std_logic_1164.all; use std.textio.all; entity bench is end;"
        "architecture a of bench is signal clk, rst : std_logic := '0';"
        f"signal s : std_logic_vector({INPUT_BITS - 1} downto 0) := (others => '0');"
        f"signal r : std_logic_vector({len(probe.response) - 1} downto 0);"
        f"begin u : entity work.dut port map (clk, rst, s, r); process begin {body} wait; end process; end;"
    )
    (folder / "work-obj08.cf").unlink(missing_ok=True)
    assert run(["ghdl", "-a", "--std=08", *files, "bench.vhd"], folder) == ""
    return [int(line, 2) for line in run(["ghdl", "--elab-run", "--std=08", "bench"], folder).split()]


def agree(describe, folder, cycles=60, resets=True):
    dice = random.Random(1)
    steps = [(0, 0), (0, 2**INPUT_BITS - 1)]
    steps += [(int(resets and dice.random() < 0.08), dice.getrandbits(INPUT_BITS)) for _ in range(cycles)]
    expected = in_amaranth(Probe(describe), steps)
    assert len(set(expected)) > 10
    assert in_icarus(Probe(describe), steps, folder) == expected
    assert in_ghdl(Probe(describe), steps, folder) == expected

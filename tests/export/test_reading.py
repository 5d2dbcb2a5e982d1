"""What the printers do for a reader: headings, and names for fields, states and modules."""

import random
import re

import pytest
from amaranth import Array, Cat, Const, Module, Mux, Signal
from amaranth.hdl import Fragment
from amaranth.lib import data, enum, memory, stream, wiring
from amaranth.lib.wiring import In, Out
from printed_gateware import Probe, agree, write

from pairsmith.export import verilog, vhdl
from pairsmith.flow.tools import run_tool
from pairsmith.gateware.description import describe, description_of

BOTH = pytest.mark.parametrize("printer", [verilog, vhdl])


class Colour(enum.Enum, shape=2):
    RED = 0
    AMBER = 1
    GREEN = 3


ORDER = data.StructLayout(
    {
        "colour": Colour,
        "rows": data.ArrayLayout(3, 2),
        "nothing": 0,
        "flags": data.ArrayLayout(1, 2),
        "either": data.UnionLayout({"wide": 4, "narrow": 2}),
    }
)


class Hold(wiring.Component):
    """Holds an `order`
    for a while.

    This is for the Python alone.

    Members
    -------
    input : In(stream)
        The orders,
        one a beat.
    held, spare : Out(ORDER)
        The last order.
    """

    latency = 1

    def __init__(self):
        super().__init__({"input": In(stream.Signature(ORDER)), "held": Out(ORDER), "spare": Out(1)})

    def elaborate(self, platform):
        m = Module()
        m.d.comb += [self.input.ready.eq(1), self.spare.eq(0)]
        with m.If(self.input.valid):
            m.d.sync += self.held.eq(self.input.payload)
        return m


def texts(printer, gateware):
    """Each module's text, by its name after the top's."""
    files = printer.emit(Probe(gateware), "top")
    return {name.partition(".")[0].removeprefix("top_"): text for name, text in files.items()}


def heading(text):
    return re.findall(r"^(?://|--) \| ?(.*)", text, re.MULTILINE)


def orders(m, stimulus):
    m.submodules.hold = hold = Hold()
    m.submodules.rom = rom = memory.Memory(
        shape=ORDER, depth=4, init=[ORDER.from_bits(bits) for bits in (0x1235, 0x3FF0, 0x777, 0x2A41)]
    )
    port, mixed = rom.read_port(), Signal(ORDER)
    m.d.comb += [
        port.addr.eq(stimulus[20:]),
        mixed.eq(Mux(stimulus[22], port.data, ~stimulus[:14])),
        hold.input.payload.eq(mixed),
        hold.input.valid.eq(stimulus[23]),
    ]
    light = Signal(Colour, init=Colour.AMBER)
    count = Signal(4)
    with m.Switch(hold.held.colour):
        with m.Case(Colour.RED):
            m.d.sync += [light.eq(Colour.GREEN), count.eq(hold.held.rows[1])]
        with m.Case(Colour.GREEN):
            m.d.sync += [light.eq(Colour.RED), count.eq(count + 1)]
    with m.FSM(name="gate") as gate:
        with m.State("Shut"), m.If(light == Colour.GREEN):
            m.next = "Open"
        with m.State("Open"), m.If(stimulus[24]):
            m.next = "Shut"
    return [hold.held, hold.input.ready, hold.spare, light, count, gate.ongoing("Open")]


def decoders(m, stimulus):
    looked_up = Signal(9)
    registered = Signal(9)
    chosen = Signal(5)
    squares = [Const(number * number + 3, 9) for number in range(16)]
    m.d.comb += [looked_up.eq(Array(squares)[stimulus[:4]]), chosen.eq(7)]
    with m.If(stimulus[4]):
        m.d.sync += registered.eq(Array(squares[::-1])[Cat(stimulus[5:7], stimulus[9:11])])
    with m.Switch(stimulus[12:15] + 1):
        with m.Case(1, 8):
            m.d.comb += chosen.eq(stimulus[20:])
        with m.Case(2):
            m.d.comb += chosen.eq(registered)
    read_back = Signal(8)
    for address, word in [(1, 20), (2, stimulus[30:38]), (5, 50), (1, 10)]:
        with m.If(stimulus[40:43] == address):
            m.d.comb += read_back.eq(word)
    return [looked_up, registered, chosen, read_back]


def test_fields_states_and_tables_compute_what_amaranth_does(tmp_path):
    # Amaranth's simulator resets a read port's register, which block RAM does not.
    agree(lambda m, stimulus: [*orders(m, stimulus), *decoders(m, stimulus)], tmp_path, resets=False)


@BOTH
def test_a_heading_has_the_job_the_latency_and_each_port(printer):
    lines = [" ".join(line.split()) for line in heading(texts(printer, orders)["hold"])]
    fields = {"colour": 2, "rows_0": 3, "rows_1": 3, "flags": 2, "either": 4}
    assert lines == [
        *["Holds an order for a while.", "", "Latency: 1 cycle.", "", "Ports, with their widths in bits:"],
        *["in 1 clk", "The clock.", "in 1 rst", "Synchronous reset, active high."],
        *(f"in {bits} input_payload_{name}" for name, bits in fields.items()),
        *["in 1 input_valid", "out 1 input_ready", "The orders, one a beat."],
        *(f"out {bits} held_{name}" for name, bits in fields.items()),
        *["out 1 spare", "The last order."],
    ]


def test_an_instance_overrides_its_class_and_a_subclass_inherits():
    class Longer(Hold):
        """Holds it longer."""

    longer = Longer()
    Fragment.get(longer, None)
    found = description_of(describe(longer, latency="It varies.", ports={"spare, other": "Zero."}))
    assert (found.job, found.latency) == ("Holds it longer.", "It varies.")
    meanings = [found.meaning(port) for port in ("held", "spare", "other", "inputs")]
    assert meanings == ["The last order.", "Zero.", "Zero.", ""]


def chain(*parts):
    """Bare modules in a row, each with its name, its job and what it adds."""

    def gateware(m, stimulus):
        value = Signal(8, name="total")
        m.d.comb += value.eq(stimulus)
        for name, job, step in parts:
            m.submodules[name] = part = describe(Module(), job=job, latency=1)
            total = Signal(8)
            part.d.sync += total.eq(value + step)
            value = total
        return value

    return gateware


@BOTH
def test_modules_of_equal_logic_are_one_and_the_others_are_named_for_their_instances(printer):
    found = texts(printer, chain(("add_3", "Counts.", 1), ("add_4", "Steps.", 1), ("add_5", "Leaps.", 2)))
    assert found.keys() - {"support"} == {"add", "add_5", "top"}
    lines = [line.strip() for line in heading(found["add"])]
    assert lines[1:3] == ["- Counts.", "- Steps."]
    assert lines[-4:] == [
        *["in  8 total", "From the module around it or u_add_3."],
        *["out 8 total_2", "A register, for u_add_4 and u_add_5."],
    ]


def test_no_description_becomes_a_directive(tmp_path):
    directives = (
        "verilator nonsense\nsynthesis translate_off */ /* synopsys translate_off */ `ifdef X -- η·2 \\"
    )
    # Some length puts each word at the start of a line.
    gateware = chain(("add", " ".join(f"{'x' * length} {directives}" for length in range(40)), 1))
    agree(gateware, tmp_path, cycles=20)
    for printer in (verilog, vhdl):
        text = texts(printer, gateware)["add"]
        assert text.isascii()
        assert "eta*2" in text
        assert not re.search(r"(//|--|/\*)\s*(verilator|synthesis|synopsys)|translate_off|\*/", text)


def test_fields_and_states_have_names():
    in_verilog, in_vhdl = (texts(printer, orders)["top"] for printer in (verilog, vhdl))
    for line in [
        "assign rom_read0_data_rows_1 = rom_read0_data[7:5];",
        "assign mixed_rows_1 = stimulus_2[22] ? rom_read0_data_rows_1 : ~stimulus_2[7:5];",
        "localparam [1:0] COLOUR_GREEN = 2'd3;",
        "case (hold_held_colour)\n        COLOUR_RED: begin\n          light <= COLOUR_GREEN;",
        "count <= {1'b0, hold_held_rows_1};",
        "initial light = COLOUR_AMBER;",
        "if (light == COLOUR_GREEN) gate_state <= GATE_OPEN;",
        "assign in_gate_open = gate_state == GATE_OPEN;",
    ]:
        assert line in in_verilog
    for line in [
        'constant COLOUR_GREEN : std_logic_vector(1 downto 0) := "11";',
        "when COLOUR_RED =>\n            light <= COLOUR_GREEN;",
        "gate_state <= GATE_OPEN;",
    ]:
        assert line in in_vhdl


def test_a_wire_is_not_named_for_the_part_that_reads_it():
    def gateware(m, stimulus):
        operand, total = Signal(8, name="operand"), Signal(8, name="total")
        m.d.comb += operand.eq(~stimulus)
        m.submodules.reader = part = Module()
        part.d.sync += total.eq(operand + 1)
        return total + operand

    assert ".operand(operand)" in texts(verilog, gateware)["top"]


def test_a_state_keeps_its_name_beside_a_wider_constant():
    def gateware(m, stimulus):
        light = Signal(Colour, name="light")
        m.d.comb += light.eq(stimulus)
        return Cat(light.as_value() == Const(value, 4) for value in (3, 7))

    text = texts(verilog, gateware)["top"]
    assert "light == COLOUR_GREEN" in text
    assert "{1'b0, light} == 3'd7" in text


def test_registers_are_assigned_as_they_were_written(tmp_path):
    def gateware(m, stimulus):
        word = Signal(8)
        with m.If(stimulus[0]), m.If(stimulus[1]):
            m.d.sync += word.eq(word + 1)
        with m.If(stimulus[2]), m.If(stimulus[3]):
            m.d.sync += word.eq(stimulus[8:])
        halves = Signal(8)
        for half in range(2):
            with m.If(stimulus[4 + half]):
                m.d.sync += halves.word_select(half, 4).eq(stimulus[20:])
        return [word, halves]

    agree(gateware, tmp_path)
    assert """
    else begin
      if (stimulus_2[0]) begin
        if (stimulus_2[1]) word <= word + 8'd1;
      end
      if (stimulus_2[4]) halves[3:0] <= stimulus_2[23:20];
      if (stimulus_2[5]) halves[7:4] <= stimulus_2[23:20];
      if (stimulus_2[2]) begin
        if (stimulus_2[3]) word <= stimulus_2[15:8];
      end
    end
""" in texts(verilog, gateware)["top"]


def test_the_top_keeps_its_ports_whole():
    assert "  input wire [13:0] input_payload,\n" in verilog.emit(Hold(), "top")["top.v"]


def test_decoders_are_tables():
    in_verilog, in_vhdl = (texts(printer, decoders)["top"] for printer in (verilog, vhdl))
    assert "?" not in in_verilog
    for row in [
        "4'd5: looked_up = 9'd28;",
        "4'd14: registered <= 9'd4;",
        "4'd1, 4'd8: chosen = ",
        "3'd1: read_back = 8'd10;",
    ]:
        assert row in in_verilog
    for row in ['9x"1c" when "0101",', 'when "1110" => registered <= 9x"4";', 'when "0001" | "1000",']:
        assert row in in_vhdl


@pytest.mark.slow
def test_yosys_keeps_a_large_table_out_of_block_ram(tmp_path):
    def gateware(m, stimulus):
        word, dice = Signal(18, name="word", reset_less=True), random.Random(0)
        m.d.sync += word.eq(Array(dice.getrandbits(18) for _ in range(1024))[stimulus[:10]])
        return word

    write(verilog.emit(Probe(gateware), "top"), tmp_path)
    checks = "select -assert-none t:RAMB* t:$dlatch; select -assert-count 1 t:$mem_v2"
    run_tool(["yosys", "-q", "-p", f"read_verilog top.v; synth_xilinx -run :map_ffram; {checks}"], tmp_path)

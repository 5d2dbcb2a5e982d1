"""What a processor takes of an FPGA besides its units, estimated without making any gateware."""

from collections.abc import Set
from itertools import pairwise
from math import ceil

from amaranth.utils import ceil_log2

from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import Program
from pairsmith.devices import Area
from pairsmith.devices.families import block_kbits
from pairsmith.gateware.arithmetic.graph import SHIFT_REGISTER_CYCLES
from pairsmith.gateware.processor.encoding import Encoding
from pairsmith.gateware.processor.registers import sources
from pairsmith.gateware.processor.writeback import padding
from pairsmith.gateware.rom import rom_kbits

_CONTROL = Area(luts=300, ffs=200)
_A_CONTEXT = Area(luts=10, ffs=180)
DISPATCH_LOGIC = Area(luts=400, ffs=250)
"""The sequencer's counters and return address, and the tables by code."""
_AN_ADDRESS = Area(luts=40, ffs=40)
"""For its window's base and adder."""


def processor_logic(machine: Machine, lut_inputs: int) -> Area:
    """Nearly all of it is in the multiplexers and the registers of whole words."""
    banks, latencies = len(machine.lanes), machine.latencies
    ports, ways = sum(lane.read_ports for lane in machine.lanes), sources(banks, latencies.forwarding)
    reads = [ways, *[banks] * (latencies.forwarding > 0)] * ports
    luts = sum(ceil((choices - 1) / 3) if lut_inputs > 4 else choices - 1 for choices in reads)
    for number, lane in enumerate(machine.lanes):
        writers = len(lane.units) + 2 * (number == 0)  # lane 0 also has the input, and its flag
        luts += ceil((writers - 1) / (lut_inputs - 1))
    # Each read and each write has a register, and so have the beats on their way in and out.
    ffs = (
        ports * (1 + (latencies.read - 2) * ways)
        + banks
        + 2
        + (latencies.forwarding > 0) * (ports if banks > 1 else 1)
    )
    for unit in (unit for lane in machine.lanes for unit in lane.units):
        waits = padding(machine, unit.least_latency)
        in_luts = waits >= SHIFT_REGISTER_CYCLES + 2
        luts, ffs = luts + in_luts, ffs + (2 if in_luts else waits)
    words = Area(luts * machine.format.word_bits, ffs * machine.format.word_bits)
    return sum([_A_CONTEXT] * machine.contexts + [_AN_ADDRESS] * (ports + banks), _CONTROL + words)


def processor_memory(program: Program) -> Area:
    machine, encoding = program.machine, Encoding(program)
    roms = sum(
        (block_kbits if image.in_one_part else rom_kbits)(len(image.entries), image.layout.size)
        for image in encoding.roms
    )
    constants = rom_kbits(len(program.data), machine.format.modulus.bit_length())
    return Area(bram_kbits=register_kbits(program.machine, program.rows) + roms + constants)


def register_kbits(machine: Machine, rows: int) -> int:
    copies = len(machine.lanes) * sum(lane.read_ports for lane in machine.lanes)
    return copies * block_kbits(machine.contexts << ceil_log2(rows), machine.format.word_bits)


def own_kbits(program: Program, calls: Set[int], others: Set[int]) -> int:
    """The ROM of some calls, with that of their code and data unless the `others` use it too."""
    encoding = Encoding(program)
    bits: int = len(calls) * encoding.call.size
    for field, size, width in (
        ("address", len(program.words), encoding.instruction.size),
        ("data", len(program.data), program.machine.format.modulus.bit_length()),
    ):
        starts = [getattr(call, field) for call in program.calls]
        own = {starts[call] for call in calls} - {starts[call] for call in others}
        bits += sum(
            (end - start) * width for start, end in pairwise([*sorted({*starts}), size]) if start in own
        )
    return ceil(bits / 1024)

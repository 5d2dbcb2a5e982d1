"""A register file with many ports, from RAMs with one read port and one write port."""

from collections.abc import Sequence
from functools import partial

from amaranth import Cat, Module, Mux, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from pairsmith.compiler.machine import Latencies
from pairsmith.compiler.program import Program
from pairsmith.devices import Clock
from pairsmith.gateware.delay import cut, delayed, wire
from pairsmith.gateware.multiplexer import chosen
from pairsmith.gateware.processor.lane import write_layout
from pairsmith.gateware.ram import block_ram
from pairsmith.gateware.shared import shared
from pairsmith.gateware.sliced import slices

MOST_FORWARDING = 2
_RAM_AND_CHOICE = 2
"""The least cycles of a read."""
_COMPARED_BITS = 3


def sources(banks: int, forwarding: int) -> int:
    """A read port chooses among each bank, a word as it is written, and each word that is about to be."""
    return banks + (forwarding > 0) + banks * (forwarding > 1)


def latencies_for(clock: Clock, banks: int, forwarding: int = 0) -> Latencies:
    """A read takes a cycle more where the choice of its source is too deep to follow a RAM."""
    delays, ways = clock.family.delays, sources(banks, forwarding)
    levels = clock.family.levels(ways + ceil_log2(ways))
    path = delays.ram_out + delays.block_wire + levels * (delays.wire(1) + delays.lut) + delays.setup
    return Latencies(read=_RAM_AND_CHOICE + (path > clock.period), forwarding=forwarding)


class RegisterFile(wiring.Component):
    """The register file. Each lane writes a bank of its own, and each read port has a copy of every bank.

    All that reaches a RAM passes a register first, from which the machine's latencies count.

    Members
    -------
    context : In(range(contexts))
        The context whose addresses come on this cycle. The writes of this cycle are the next context's.
    addresses : In(address_bits).array(ports)
        What each port reads: a bank in the low bits, and a row above them.
    words : Out(word_bits).array(ports)
        What each port has read.
    writes : In(write_layout).array(banks)
        Whether each bank is written, and which row.
    lane_writes : In(write_layout).array(banks)
        The same without loads and wipes, which need no shortest path. Only two cycles of forwarding have it.
    results : In(word_bits).array(banks)
        What each bank is given.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        machine = program.machine
        self.latency = 1 + machine.latencies.read
        ports = sum(lane.read_ports for lane in machine.lanes)
        assert machine.contexts == 1 or not machine.latencies.forwarding, (
            "a tick is longer than the path around"
        )
        super().__init__(
            {
                "context": In(range(machine.contexts)),
                "addresses": In(program.address_bits).array(ports),
                "words": Out(machine.format.word_bits).array(ports),
                "writes": In(write_layout(program)).array(len(machine.lanes)),
                "lane_writes": In(write_layout(program)).array(
                    len(machine.lanes) * (machine.latencies.forwarding > 1)
                ),
                "results": In(machine.format.word_bits).array(len(machine.lanes)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        machine = self._program.machine
        forwarding, bank_bits = machine.latencies.forwarding, machine.bank_bits
        context = delayed(m, self.context, 1, "context")
        writes = [delayed(m, write, 1, f"write_{n}", control=True) for n, write in enumerate(self.writes)]
        results = [delayed(m, result, 1, f"result_{n}") for n, result in enumerate(self.results)]
        # Those reach every RAM of a bank, and are too slow to be compared too.
        present_writes = [
            delayed(m, write, 1, f"compared_write_{n}", kept=True)
            for n, write in enumerate(self.writes if forwarding else ())
        ]
        next_writes = [cut(m, f"next_write_{n}", write) for n, write in enumerate(self.lane_writes)]
        for number, (address, word) in enumerate(zip(self.addresses, self.words, strict=True)):
            port = f"port_{number}"
            bank = delayed(m, address[:bank_bits], 1, f"{port}_bank", kept=True)
            row = delayed(m, address[bank_bits:], 1, f"{port}_row")
            candidates = []
            for n, write in enumerate(writes):
                ram = shared(f"register_bank_{n}", partial(RegisterBank, len(word), self._contents(n)))
                m.submodules[f"{port}_bank_{n}"] = ram
                m.d.comb += [
                    ram.read_address.eq(Cat(row, context)),
                    ram.write_enable.eq(write.enable),
                    ram.write_address.eq(Cat(write.row, self.context)),
                    ram.write_word.eq(results[n]),
                ]
                candidates.append(ram.read_word)
            # `source` numbers the candidates: each bank, the word being written, each word about to be.
            source = bank
            if forwarding:
                is_written = _is_written(m, f"{port}_meets_write", present_writes, bank, row)
                source = Mux(is_written, len(candidates), source)
                # The choice of a forwarded word has a great fan-out, so it has its own copy of the bank.
                bank_copy = delayed(m, address[:bank_bits], 1, f"{port}_forwarded_bank", kept=True)
                candidates.append(delayed(m, chosen(results, bank_copy), 1, f"{port}_forwarded"))
            if forwarding > 1:
                is_written = _is_written(m, f"{port}_meets_next_write", next_writes, bank, row)
                source = Mux(is_written, len(candidates) + bank, source)
                candidates += results
            extra = machine.latencies.read - _RAM_AND_CHOICE
            source = delayed(m, source[: ceil_log2(len(candidates))], 1 + extra, f"{port}_source")
            candidates = [
                delayed(m, each, extra, f"{port}_candidate_{n}") for n, each in enumerate(candidates)
            ]
            m.d.comb += word.eq(delayed(m, chosen(candidates, source), 1, f"{port}_word", kept=True))
        return m

    def _contents(self, bank: int) -> list[int]:
        machine, constants = self._program.machine, self._program.constants
        rows = [
            constants.get(row << machine.bank_bits | bank, 0) for row in range(1 << self._program.row_bits)
        ]
        return rows * machine.contexts


def _is_written(m: Module, name: str, writes: Sequence[data.View], bank: Value, row: Value) -> Value:
    """Whether the write of `bank` is to `row`, in a LUT for each part of the row and one to join them."""
    matches = []
    for number, write in enumerate(writes):
        parts = zip(slices(write.row, _COMPARED_BITS), slices(row, _COMPARED_BITS), strict=True)
        equal = cut(m, f"{name}_{number}_parts", Cat(written == read for written, read in parts))
        matches.append(cut(m, f"{name}_{number}", write.enable & equal.all()))
    return wire(m, name, chosen(matches, bank))


class RegisterBank(wiring.Component):
    """One copy of a bank of the register file, in block RAM. A word that is read as it is written is not
    defined, and never used.

    Members
    -------
    read_address : In(range(depth))
        A row in the low bits, and its context above them.
    read_word : Out(word_bits)
        The word there.
    write_enable : In(1)
        A word is written.
    write_address : In(range(depth))
        Where, in the same form.
    write_word : In(word_bits)
        That word.
    """

    latency = 1

    def __init__(self, word_bits: int, contents: list[int]) -> None:
        self._contents = contents
        address = range(len(contents))
        super().__init__(
            {
                "read_address": In(address),
                "read_word": Out(word_bits),
                "write_enable": In(1),
                "write_address": In(address),
                "write_word": In(word_bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.rows = rows = block_ram(len(self.read_word), len(self._contents), self._contents)
        read, write = rows.read_port(), rows.write_port()
        m.d.comb += [
            read.addr.eq(self.read_address),
            self.read_word.eq(read.data),
            write.en.eq(self.write_enable),
            write.addr.eq(self.write_address),
            write.data.eq(self.write_word),
        ]
        return m

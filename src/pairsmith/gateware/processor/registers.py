"""A register file with many ports, from RAMs with one read port and one write port."""

from collections.abc import Sequence
from functools import partial

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import Latencies
from pairsmith.compiler.program import Program
from pairsmith.devices import Clock
from pairsmith.gateware.delay import cut, delayed
from pairsmith.gateware.processor.lane import write_layout
from pairsmith.gateware.ram import block_ram
from pairsmith.gateware.shared import shared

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
    levels = clock.family.levels(ways + (ways - 1).bit_length())
    path = delays.ram_out + delays.block_wire + levels * (delays.wire(1) + delays.lut) + delays.setup
    return Latencies(read=_RAM_AND_CHOICE + (path > clock.period), forwarding=forwarding)


class RegisterFile(wiring.Component):
    """Each lane writes a bank of its own, and each read port has a copy of every bank.

    All that reaches a RAM passes a register first, from which the machine's latencies count. `words[i]` is
    the register at `addresses[i]` of `context`. `writes[i]` and `results[i]` are for bank i of the next
    cycle's context. `arrivals` are the writes of the lanes alone, as no load or wipe needs the shortest path.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        machine = program.machine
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
                "arrivals": In(write_layout(program)).array(
                    len(machine.lanes) * (machine.latencies.forwarding > 1)
                ),
                "results": In(machine.format.word_bits).array(len(machine.lanes)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        machine = self._program.machine
        bank_bits, context = machine.bank_bits, delayed(m, self.context, 1, "context")
        writes = [Signal.like(write, name=f"write_{bank}") for bank, write in enumerate(self.writes)]
        written = [delayed(m, result, 1, f"written_{bank}") for bank, result in enumerate(self.results)]
        m.d.sync += [register.eq(write) for register, write in zip(writes, self.writes, strict=True)]
        # Those reach every RAM of a bank, and are too slow to be compared too.
        landing = [
            data.View(write.shape(), delayed(m, write.as_value(), 1, f"landing_{bank}", kept=True))
            for bank, write in enumerate(self.writes if machine.latencies.forwarding else ())
        ]
        arriving = [
            data.View(write.shape(), cut(m, f"arriving_{bank}", write.as_value()))
            for bank, write in enumerate(self.arrivals)
        ]
        for port, (address, word) in enumerate(zip(self.addresses, self.words, strict=True)):
            # The choice of a forwarded word has a great fan-out, so it has its own copy of the bank.
            bank, steering = (delayed(m, address[:bank_bits], 1, f"bank_{port}", kept=True) for _ in range(2))
            row = delayed(m, address[bank_bits:], 1, f"row_{port}")
            candidates = []
            for number, write in enumerate(writes):
                ram = shared(f"bank_{number}", partial(_Ram, len(word), self._contents(number)))
                m.submodules[f"port_{port}_bank_{number}"] = ram
                m.d.comb += [
                    ram.read_address.eq(Cat(row, context)),
                    ram.write_enable.eq(write.enable),
                    ram.write_address.eq(Cat(write.row, self.context)),
                    ram.write_word.eq(written[number]),
                ]
                candidates.append(ram.read_word)
            source = bank
            if machine.latencies.forwarding:
                source = Mux(_is_written(m, landing, bank, row), len(candidates), source)
                candidates.append(delayed(m, _chosen(written, steering), 1, f"forwarded_{port}"))
            if machine.latencies.forwarding > 1:
                source = Mux(_is_written(m, arriving, bank, row), len(candidates) + bank, source)
                candidates += written
            extra = machine.latencies.read - _RAM_AND_CHOICE
            source = delayed(m, source[: (len(candidates) - 1).bit_length()], 1 + extra, f"source_{port}")
            candidates = [delayed(m, candidate, extra, f"candidate_{port}") for candidate in candidates]
            m.d.comb += word.eq(delayed(m, _chosen(candidates, source), 1, f"word_{port}", kept=True))
        return m

    def _contents(self, bank: int) -> list[int]:
        machine, constants = self._program.machine, self._program.constants
        rows = [
            constants.get(row << machine.bank_bits | bank, 0) for row in range(1 << self._program.row_bits)
        ]
        return rows * machine.contexts


def _is_written(m: Module, writes: Sequence[data.View], bank: Value, row: Value) -> Value:
    parts = [slice(start, start + _COMPARED_BITS) for start in range(0, len(row), _COMPARED_BITS)]
    agreeing = (cut(m, "agrees", Cat(write.row[part] == row[part] for part in parts)) for write in writes)
    matches = [
        cut(m, "matches", write.enable & each.all()) for write, each in zip(writes, agreeing, strict=True)
    ]
    return _chosen(matches, bank)


def _chosen(candidates: Sequence[Value], index: Value) -> Value:
    unused = [candidates[-1]] * ((1 << len(index)) - len(candidates))
    return Value.cast(Array([*candidates, *unused])[index]) if len(index) else candidates[0]


class _Ram(wiring.Component):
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

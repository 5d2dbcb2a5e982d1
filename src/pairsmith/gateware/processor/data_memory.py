"""A ROM of constants, as a unit: lines and multiples of fixed points, and the coefficients of maps."""

from collections.abc import Sequence

from amaranth import Module, Mux

from pairsmith.compiler.machine import Kind, Unit, UnitOperation
from pairsmith.gateware.delay import delayed, wire
from pairsmith.gateware.rom import rom
from pairsmith.gateware.unit import ArithmeticUnit

_LATENCY = 3
"""The RAM, the choice among its blocks, and a register that rests at zero."""
DATA_MEMORY = Unit("memory", (UnitOperation(Kind.LOAD, (), 0, _LATENCY, 1, compute=lambda word: word),))
"""The interpreter gives its operation the word itself, and the gateware its address."""


class DataMemory(ArithmeticUnit):
    """The data memory: a ROM of constants. Its address comes from the program, never from a register.

    Members
    -------
    operands : In(word_bits).array(1)
        The address, on the cycle of a start.
    result : Out(word_bits)
        The constant at that address. Zero without a result.
    """

    rests_at_zero = True
    flush_cycles = _LATENCY

    def __init__(self, word_bits: int, words: Sequence[int]) -> None:
        self._words = words
        super().__init__(DATA_MEMORY.name, word_bits, DATA_MEMORY.operations)

    def elaborate(self, platform: object) -> Module:
        m, words = Module(), self._words
        # An idle lane's address may lie past the end, where a simulator would read nothing defined.
        address = wire(m, "address", Mux(self.start, self.operands[0], 0)[: len(words).bit_length()])
        word = rom(m, "constants", words, max(words).bit_length(), address)
        is_read = delayed(m, self.start, _LATENCY - 1, "is_read", control=True)
        m.d.comb += [
            self.result.eq(delayed(m, Mux(is_read, delayed(m, word, 1, "word"), 0), 1, "result")),
            self.done.eq(delayed(m, is_read, 1, "done", control=True)),
        ]
        return m

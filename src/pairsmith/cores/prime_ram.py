"""Guess a machine's block RAM from the compiled program of one like it, which saves compiling its own.

With the same lanes and the same terms, programs have nearly the same ROMs and rows. It is the copies of the
registers that differ, and those follow from the machine.
"""

from typing import NamedTuple, Self

from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import Program
from pairsmith.gateware.processor.cost import processor_memory, register_kbits


class Margin(NamedTuple):
    """The shares of a sample's ROMs and rows that a guess counts. Less strikes out fewer machines."""

    rom: float
    rows: float


EXACT = Margin(rom=1, rows=1)
"""For a program with operations. Each takes long to compile, and the sample's own machine must be out."""
CLOSE = Margin(rom=0.98, rows=0.98)
"""For a bound from the smallest of several samples."""
LOOSE = Margin(rom=0.9, rows=0)
"""For a bound from one sample of the pairing alone."""


class RamSample(NamedTuple):
    rom_kbits: int
    rows: int

    @classmethod
    def of(cls, program: Program) -> Self:
        kbits = processor_memory(program).bram_kbits - register_kbits(program.machine, program.rows)
        return cls(kbits, program.rows)

    def guess_kbits(self, machine: Machine, margin: Margin) -> float:
        return margin.rom * self.rom_kbits + register_kbits(machine, max(int(margin.rows * self.rows), 1))

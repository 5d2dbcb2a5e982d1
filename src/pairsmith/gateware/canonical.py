"""The canonical forms of field elements on a core's ports, and the logic that tests a beat for each."""

from dataclasses import dataclass
from math import ceil
from typing import Protocol

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import data

from pairsmith.gateware.delay import wire
from pairsmith.gateware.sliced import slices

# What one partial check covers.
_COMPARED_BITS = 96
_ORED_BITS = 18


class CanonicalForm(Protocol):
    """The test that a beat is canonical, in two steps with a register between them."""

    @property
    def data_bits(self) -> int:
        """The width of a beat, in whole bytes."""

    def partial_checks(self, m: Module, beat: Value) -> data.View:
        """A few bits about parts of the beat."""

    def is_noncanonical(self, checks: data.View) -> Value:
        """Whether the beat of these partial checks is not canonical."""


def _whole_bytes(bits: int) -> int:
    return ceil(bits / 8) * 8


def _named(m: Module, checks: dict[str, Value]) -> data.View:
    offered = Signal(data.StructLayout({name: len(check) for name, check in checks.items()}), name="offered")
    m.d.comb += [offered[name].eq(check) for name, check in checks.items()]
    return offered


@dataclass(frozen=True)
class PolynomialForm:
    """An element of F(2^m) or F(3^m): no trit of 3 and no stray high bit."""

    characteristic: int
    degree: int

    @property
    def word_bits(self) -> int:
        return self.degree * (self.characteristic - 1)

    @property
    def data_bits(self) -> int:
        return _whole_bytes(self.word_bits)

    def partial_checks(self, m: Module, beat: Value) -> data.View:
        trits = slices(beat[: self.word_bits], 2) if self.characteristic == 3 else []
        threes = wire(m, "trit_is_3", Cat(trit.all() for trit in trits))
        wrong = Cat(threes, wire(m, "stray_bits", beat[self.word_bits :]))
        return _named(m, {"has_wrong_bits": Cat(part.any() for part in slices(wrong, _ORED_BITS))})

    def is_noncanonical(self, checks: data.View) -> Value:
        return checks.has_wrong_bits.any()


@dataclass(frozen=True)
class IntegerForm:
    """An integer below `modulus`."""

    modulus: int

    @property
    def data_bits(self) -> int:
        return _whole_bytes(self.modulus.bit_length())

    def partial_checks(self, m: Module, beat: Value) -> data.View:
        """For each part: whether it is above the modulus's, and whether it is not below."""
        # These map to carry chains. Written as trees of gates, synthesis would stretch them to save LUTs.
        checks: dict[str, Value] = {}
        for index, part in enumerate(slices(beat, _COMPARED_BITS)):
            limit = Const((self.modulus >> index * _COMPARED_BITS) % (1 << _COMPARED_BITS), len(part))
            name = f"p_part_{index}" if len(beat) > _COMPARED_BITS else "p"
            # The exporter must see a limit that decides a comparison alone, or linters would warn.
            named = wire(m, f"modulus_{name}", limit) if 0 < limit.value < (1 << len(part)) - 1 else limit
            checks |= {f"is_above_{name}": part > named, f"is_at_least_{name}": part >= named}
        return _named(m, checks)

    def is_noncanonical(self, checks: data.View) -> Value:
        (_, reaches), *higher = slices(checks.as_value(), 2)
        for above, not_below in higher:
            reaches = above | not_below & reaches
        return reaches

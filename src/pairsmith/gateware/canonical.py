"""The canonical forms of field elements on a core's ports, and the logic that tests a beat for each."""

from dataclasses import dataclass
from math import ceil
from typing import Protocol

from amaranth import Cat, Value

from pairsmith.gateware.sliced import slices

# What one partial check covers.
_COMPARED_BITS = 96
_ORED_BITS = 18


class CanonicalForm(Protocol):
    """The test that a beat is canonical, in two steps with a register between them."""

    @property
    def data_bits(self) -> int:
        """The width of a beat, in whole bytes."""

    def partial_checks(self, beat: Value) -> Value:
        """A few bits about parts of the beat."""

    def is_noncanonical(self, checks: Value) -> Value:
        """Whether the beat of these partial checks is not canonical."""


def _whole_bytes(bits: int) -> int:
    return ceil(bits / 8) * 8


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

    def partial_checks(self, beat: Value) -> Value:
        trits = slices(beat[: self.word_bits], 2) if self.characteristic == 3 else []
        wrong = Cat(*(trit.all() for trit in trits), beat[self.word_bits :])
        return Cat(part.any() for part in slices(wrong, _ORED_BITS))

    def is_noncanonical(self, checks: Value) -> Value:
        return checks.any()


@dataclass(frozen=True)
class IntegerForm:
    """An integer below `modulus`."""

    modulus: int

    @property
    def data_bits(self) -> int:
        return _whole_bytes(self.modulus.bit_length())

    def partial_checks(self, beat: Value) -> Value:
        """For each part: whether it is above the modulus's, and whether it is not below."""
        # These map to carry chains. Written as trees of gates, synthesis would stretch them to save LUTs.
        parts = enumerate(slices(beat, _COMPARED_BITS))
        limits = (
            (part, (self.modulus >> index * _COMPARED_BITS) % (1 << _COMPARED_BITS)) for index, part in parts
        )
        return Cat(Cat(part > limit, part >= limit) for part, limit in limits)

    def is_noncanonical(self, checks: Value) -> Value:
        reaches = checks[1]
        for above, not_below in slices(checks[2:], 2):
            reaches = above | not_below & reaches
        return reaches

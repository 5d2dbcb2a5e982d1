"""Conversion between canonical integers and digits, as a unit."""

from enum import IntEnum

from pairsmith.compiler.machine import Kind, UnitOperation
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.bits import ones
from pairsmith.gateware.arithmetic.circuit import UnitPlan
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.hybrid.digit_format import DigitFormat, as_bound
from pairsmith.gateware.hybrid.horner import Horner, LoopCycles, chunk_widths
from pairsmith.gateware.hybrid.radix import Radix


class _Conversion(IntEnum):
    IS_ZERO = 0
    IMPORT = 1
    EXPORT = 2


def imported_spans(radix: Radix) -> list[Span]:
    """The bound of the digits of any beat, canonical or not."""
    return radix.from_binary([Span(0, ones(width)) for width in chunk_widths(radix)])


def converter(form: DigitFormat, clock: Clock) -> UnitPlan:
    """IMPORT, EXPORT and IS_ZERO, one at a time, all in the same number of cycles."""
    radix = form.radix
    p, widths = radix.modulus, chunk_widths(radix)
    one = form.encode(pow(radix.base, radix.digits, p))
    horner = Horner(form, clock, one, LoopCycles(1, radix.digits, 1, 2))
    while horner.needed != horner.timing:
        horner = Horner(form, clock, one, LoopCycles(*map(max, horner.needed, horner.timing)))

    def imported(beat: int) -> int:
        chunks = [(beat >> index * radix.bits) & ones(width) for index, width in enumerate(widths)]
        return form.pack(radix.from_binary(chunks))

    def is_zero(word: int) -> int:
        return 0 if form.decode(word) % p else one

    def exported(word: int) -> int:
        return form.decode(word) % p

    flag, beat = tuple((0, digit) for digit in form.unpack(one)), as_bound(imported_spans(radix))
    timing = horner.timing.latency, horner.timing.latency
    operations = [
        UnitOperation(Kind.IMPORT, (), _Conversion.IMPORT, *timing, imported, lambda _: beat),
        UnitOperation(Kind.EXPORT, (), _Conversion.EXPORT, *timing, exported, form.bounding(beat)),
        UnitOperation(Kind.IS_ZERO, (), _Conversion.IS_ZERO, *timing, is_zero, form.bounding(flag)),
    ]
    return horner.circuit.plan(operations, horner.result)

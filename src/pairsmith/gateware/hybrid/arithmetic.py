"""What architectures call: a BN processor's arithmetic, or a multiplier's words for any modulus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from pairsmith.compiler.machine import NumberFormat
from pairsmith.devices import Clock
from pairsmith.errors import InputError
from pairsmith.gateware.arithmetic.circuit import UnitPlan
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.hybrid.adder import SUMS, TopDigitReduction, adder
from pairsmith.gateware.hybrid.converter import converter, imported_spans
from pairsmith.gateware.hybrid.digit_format import DigitFormat, as_bound, closed_format
from pairsmith.gateware.hybrid.multiplier import ALGORITHMS, multiplier
from pairsmith.gateware.hybrid.radix import BN_MODULUS, Radix


@dataclass(frozen=True)
class HybridArithmetic:
    """Units whose results all lie within `format.stored`, which is a valid operand of each of them."""

    format: NumberFormat
    multiplier: UnitPlan
    adder: UnitPlan
    converter: UnitPlan


def objection(z: int, kind: str, polynomial: Sequence[int] = BN_MODULUS) -> str | None:
    """Why this kind of multiplier cannot work modulo polynomial(z), or None if it can."""
    if kind.startswith("mipmm") and len(polynomial) != len(BN_MODULUS):
        return f"its Karatsuba has five terms, but this modulus takes {len(polynomial)} digits in base z"
    radix = Radix.of(z, polynomial)
    if _closed_format(radix, kind) is not None:
        return None
    if _closed_format(replace(radix, offset=1), kind) is None:
        return (
            f"z has only {radix.base.bit_length()} bits, so the digits of products would grow without bound"
        )
    return (
        f"z must be ±2^n + s with s of at most about n/2 bits, "
        f"but here n is {radix.bits} and s has {radix.offset.bit_length()} bits"
    )


def digit_format(z: int, kind: str, polynomial: Sequence[int] = BN_MODULUS) -> DigitFormat:
    """The words of this kind of multiplier. A BN multiplier has the same ones alone as in a processor."""
    reason, form = objection(z, kind, polynomial), _closed_format(Radix.of(z, polynomial), kind)
    if reason is not None or form is None:
        raise InputError(f"{kind} cannot serve this field: {reason}")
    return form


def hybrid_arithmetic(z: int, kind: str, clock: Clock) -> HybridArithmetic:
    """The arithmetic of a processor for the BN curve of this z, around one of `multiplier.ALGORITHMS`."""
    form = digit_format(z, kind)
    radix = form.radix
    number_format = NumberFormat(
        word_bits=form.word_bits,
        modulus=radix.modulus,
        encode=form.encode,
        factor=pow(radix.base, -radix.digits, radix.modulus),
        beat=as_bound(imported_spans(radix)),
        stored=form.bound,
    )
    return HybridArithmetic(
        number_format,
        multiplier(form, ALGORITHMS[kind], clock),
        adder(form, clock),
        converter(form, clock),
    )


@cache
def _closed_format(radix: Radix, kind: str) -> DigitFormat | None:
    is_bn = radix.polynomial in (Radix.of(z, BN_MODULUS).polynomial for z in (radix.base, -radix.base))
    in_processor = is_bn and not ALGORITHMS[kind].interleaved
    reduction = TopDigitReduction.of(radix) if in_processor else None

    def results(spans: Sequence[Span]) -> Iterator[Sequence[Span]]:
        yield ALGORITHMS[kind].product(radix, spans, spans)
        if reduction is not None:
            yield imported_spans(radix)
            yield from (reduction.sum(ks, *[spans] * len(ks)) for ks in SUMS)

    return closed_format(radix, results)

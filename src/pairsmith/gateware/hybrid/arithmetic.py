"""What architectures call: a BN processor's arithmetic, or a multiplier's words for any modulus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from pairsmith.compiler.machine import NumberFormat
from pairsmith.devices import Clock
from pairsmith.errors import InputError
from pairsmith.gateware.arithmetic.circuit import UnitPlan
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.hybrid.adder import SUMS, Contraction, adder
from pairsmith.gateware.hybrid.converter import converter, imported_spans
from pairsmith.gateware.hybrid.layout import Layout, as_bound, closed_layout
from pairsmith.gateware.hybrid.multiplier import DESIGNS, multiplier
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
    if _closed_layout(radix, kind) is not None:
        return None
    if _closed_layout(replace(radix, offset=1), kind) is None:
        return (
            f"z has only {radix.base.bit_length()} bits, so the digits of products would grow without bound"
        )
    return (
        f"z must be ±2^n + s with s of at most about n/2 bits, "
        f"but here n is {radix.bits} and s has {radix.offset.bit_length()} bits"
    )


def hybrid_layout(z: int, kind: str, polynomial: Sequence[int] = BN_MODULUS) -> Layout:
    """The words of this kind of multiplier. A BN multiplier has the same ones alone as in a processor."""
    reason, layout = objection(z, kind, polynomial), _closed_layout(Radix.of(z, polynomial), kind)
    if reason is not None or layout is None:
        raise InputError(f"{kind} cannot serve this field: {reason}")
    return layout


def hybrid_arithmetic(z: int, kind: str, clock: Clock) -> HybridArithmetic:
    """The arithmetic of a processor for the BN curve of this z, around one of `multiplier.DESIGNS`."""
    layout = hybrid_layout(z, kind)
    radix = layout.radix
    number_format = NumberFormat(
        word_bits=layout.word_bits,
        modulus=radix.modulus,
        encode=layout.encode,
        factor=pow(radix.base, -radix.digits, radix.modulus),
        beat=as_bound(imported_spans(radix)),
        stored=layout.bound,
    )
    return HybridArithmetic(
        number_format,
        multiplier(layout, DESIGNS[kind], clock),
        adder(layout, clock),
        converter(layout, clock),
    )


@cache
def _closed_layout(radix: Radix, kind: str) -> Layout | None:
    is_bn = radix.polynomial in (Radix.of(z, BN_MODULUS).polynomial for z in (radix.base, -radix.base))
    in_processor = is_bn and not DESIGNS[kind].interleaved
    contraction = Contraction.of(radix) if in_processor else None

    def results(spans: Sequence[Span]) -> Iterator[Sequence[Span]]:
        yield DESIGNS[kind].product(radix, spans, spans)
        if contraction is not None:
            yield imported_spans(radix)
            yield from (contraction.sum(ks, *[spans] * len(ks)) for ks in SUMS)

    return closed_layout(radix, results)

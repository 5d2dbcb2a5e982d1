"""The hybrid multipliers on their own, for a prime that is a polynomial in z = ±2^n + s."""

from functools import partial

from pairsmith.cores.core import Multiplier, MultiplierArchitecture
from pairsmith.cores.multipliers.integer import alone, fastest
from pairsmith.cores.target import DEPTH_SETTING, Target
from pairsmith.curves import Field, PrimeField
from pairsmith.gateware.hybrid import arithmetic
from pairsmith.gateware.hybrid.multiplier import ALGORITHMS, multiplier


def _objection(kind: str, field: Field) -> str | None:
    if not isinstance(field, PrimeField) or field.z is None or field.modulus is None:
        return "it needs a prime field whose modulus is a polynomial in z"
    return arithmetic.objection(field.z, kind, field.modulus)


def _design(kind: str, field: Field, target: Target) -> Multiplier:
    assert isinstance(field, PrimeField) and field.z is not None and field.modulus is not None
    form = arithmetic.digit_format(field.z, kind, field.modulus)
    keys = {
        "p": hex(field.p),
        "factor": hex(pow(form.radix.base, -form.radix.digits, field.p)),
        "radix": str(form.radix.base),
        "digits": form.widths,
        "signed": True,
        "digit_ranges": [[str(low), str(high)] for low, high in form.bound],
    }
    return alone(fastest(target, partial(multiplier, form, ALGORITHMS[kind])), target, {}, keys)


_SUMMARIES = {
    "hmm": "Fan's hybrid multiplier: a row of digit multipliers, one product every n cycles for n digits",
    "hmm-serial": "Fan's digit-serial hybrid multiplier, on one digit multiplier",
    "mipmm": "a five-term Karatsuba on one pipelined digit multiplier, for BN primes",
    "mipmm-serial": "the same Karatsuba on fewer DSPs, which take each factor a limb at a time",
}

ARCHITECTURES = tuple(
    MultiplierArchitecture(
        kind, summary, DEPTH_SETTING, partial(_objection, kind), partial(_design, kind), folds=True
    )
    for kind, summary in _SUMMARIES.items()
)

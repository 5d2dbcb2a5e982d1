"""The hybrid multipliers as units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pairsmith.compiler.machine import Kind, UnitOperation
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose, UnitPlan
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Number
from pairsmith.gateware.hybrid.digit_format import DigitFormat, as_bound
from pairsmith.gateware.hybrid.hmm import hmm
from pairsmith.gateware.hybrid.hmm_serial import hmm_serial
from pairsmith.gateware.hybrid.mipmm import mipmm
from pairsmith.gateware.hybrid.mipmm_cores import PIPELINED, SHARED
from pairsmith.gateware.hybrid.radix import Radix


@dataclass(frozen=True)
class Algorithm:
    """One way to multiply: its gateware, and which of Fan's two algorithms that follows."""

    build: Callable[[Pipeliner, DigitFormat, Sequence[Net], Sequence[Net]], tuple[list[Net], int]]
    interleaved: bool = False

    def product(self, radix: Radix, a: Sequence[Number], b: Sequence[Number]) -> list[Number]:
        return radix.serial_product(a, b) if self.interleaved else radix.parallel_product(a, b)


ALGORITHMS = {
    "hmm": Algorithm(hmm),
    "hmm-serial": Algorithm(hmm_serial, interleaved=True),
    "mipmm": Algorithm(partial(mipmm, core=PIPELINED)),
    "mipmm-serial": Algorithm(partial(mipmm, core=SHARED)),
}


def multiplier(form: DigitFormat, algorithm: Algorithm, clock: Clock) -> UnitPlan:
    """PRODUCT: a·b/base^n, for operands of n digits.

    The interval is n for `hmm`, n² or more for `hmm-serial`, 14 for `mipmm` and 24 for `mipmm-serial`.
    """
    radix = form.radix
    purpose = Purpose("multiplier", f"a*b/z^{radix.digits} modulo p", form.explanation)
    circuit = Circuit(purpose, clock, form.word_span, 2, word_fields=form.fields)
    digits, interval = algorithm.build(circuit.pipe, form, *map(form.digits, circuit.operands))
    result = circuit.result(form.word(digits))

    def compute(a: int, b: int) -> int:
        return form.pack(algorithm.product(radix, form.unpack(a), form.unpack(b)))

    bound = form.bounding(as_bound(algorithm.product(radix, form.spans, form.spans)))
    return circuit.plan(
        [UnitOperation(Kind.PRODUCT, (1,), 0, result.cycle, interval, compute, bound)], result
    )

"""The hybrid multipliers as units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pairsmith.compiler.machine import Kind, Operation
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.circuit import Circuit, UnitPlan
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.span import Number
from pairsmith.gateware.arithmetic.stage import Stage
from pairsmith.gateware.hybrid.hmm import hmm
from pairsmith.gateware.hybrid.hmm_serial import hmm_serial
from pairsmith.gateware.hybrid.layout import Layout, as_bound
from pairsmith.gateware.hybrid.mipmm import mipmm
from pairsmith.gateware.hybrid.mipmm_cores import PIPELINED, SHARED
from pairsmith.gateware.hybrid.radix import Radix


@dataclass(frozen=True)
class Design:
    """One way to multiply: its gateware, and which of Fan's two algorithms that follows."""

    build: Callable[[Stage, Layout, Sequence[Net], Sequence[Net]], tuple[list[Net], int]]
    interleaved: bool = False

    def product(self, radix: Radix, a: Sequence[Number], b: Sequence[Number]) -> list[Number]:
        return radix.serial_product(a, b) if self.interleaved else radix.parallel_product(a, b)


DESIGNS = {
    "hmm": Design(hmm),
    "hmm-serial": Design(hmm_serial, interleaved=True),
    "mipmm": Design(partial(mipmm, core=PIPELINED)),
    "mipmm-serial": Design(partial(mipmm, core=SHARED)),
}


def multiplier(layout: Layout, design: Design, clock: Clock) -> UnitPlan:
    """PRODUCT: a·b/base^n, for operands of n digits.

    The interval is n for `hmm`, n² or more for `hmm-serial`, 14 for `mipmm` and 24 for `mipmm-serial`.
    """
    circuit, radix = Circuit("multiplier", clock, layout.word_span, operands=2), layout.radix
    digits, interval = design.build(circuit.stage, layout, *map(layout.digits, circuit.operands))
    result = circuit.result(layout.word(digits))

    def compute(a: int, b: int) -> int:
        return layout.pack(design.product(radix, layout.unpack(a), layout.unpack(b)))

    bound = layout.bounding(as_bound(design.product(radix, layout.spans, layout.spans)))
    return circuit.plan([Operation(Kind.PRODUCT, (1,), 0, result.cycle, interval, compute, bound)], result)

"""The unit for sums and Frobenius maps, which are the linear operations of a field."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data

from pairsmith.compiler.machine import UnitOperation
from pairsmith.curves import PolynomialField
from pairsmith.gateware.description import describe
from pairsmith.gateware.eta.polynomial.gates import LUT_INPUTS
from pairsmith.gateware.eta.polynomial.linear import FrobeniusMap
from pairsmith.gateware.eta.polynomial.operations import frobenius_operation, sum_operation
from pairsmith.gateware.eta.polynomial.words import add, negate
from pairsmith.gateware.unit import ArithmeticUnit


class LinearUnit(ArithmeticUnit):
    """Adds, subtracts, and raises to powers of the characteristic.

    It gives ±a and ±a + b in one cycle, and Frobenius powers up to m by repeating a few maps on its result.

    `steps` are the powers that it can apply in a cycle, such as (1, 2) or (−1,); each direction must have
    its single step. A power takes one cycle to load and one for each step, longest first, and holds the unit
    meanwhile. With no steps it is an adder, and without `sums` it has only the powers.
    """

    def __init__(self, field: PolynomialField, steps: Sequence[int] = (1,), sums: bool = True) -> None:
        self._field, self._sums = field, sums
        self._maps = {step: FrobeniusMap(field, step) for step in sorted(set(steps), key=abs)}
        self._sizes = {
            sign: sizes
            for sign in (1, -1)
            if (sizes := [abs(step) for step in self._maps if step * sign > 0])
        }
        if any(sizes[0] != 1 for sizes in self._sizes.values()):
            raise ValueError(f"the steps {tuple(steps)} cannot make every power")
        longest = [sizes[-1] for sizes in self._sizes.values()]
        self._layout = data.StructLayout(
            {
                "with_b": int(sums),
                "negated": int(sums and field.characteristic == 3),
                "roots": int(len(longest) == 2),
                "rest": range(max(longest, default=1)),
                "strides": range(field.degree // min(longest) + 1 if longest else 1),
            }
        )
        name = "frobenius" if not sums else "adder" if not steps else "linear"
        fields = [(key, part.width) for key, part in self._layout]
        super().__init__(name, field.element_bits, self._operations(), fields)
        adding = "Adds or subtracts two field elements."
        raising = f"Repeats Frobenius maps, for a power or a root of index {field.characteristic}^k."
        describe(
            self,
            job=" ".join([adding] * sums + [raising] * bool(steps)),
            latency="One cycle, and one more for each map that it applies." if steps else 1,
        )

    @property
    def luts(self) -> int:
        """The cost model's four-input LUTs: the maps, the adder, the OR after them, and the counters."""
        ternary_sums = self._sums and self._field.characteristic == 3
        sources = 1 + len(self._maps) + (self._sums and not ternary_sums)
        a_bit = -(-(sources - 1) // (LUT_INPUTS - 1)) + 2 * ternary_sums
        maps = sum(frobenius.luts for frobenius in self._maps.values())
        return maps + a_bit * len(self.result) + 2 * self.control_bits

    @property
    def flip_flops(self) -> int:
        return (1 + self._sums + len(self._maps)) * len(self.result) + self.control_bits

    def _operations(self) -> list[UnitOperation]:
        def control(**fields: int) -> int:
            return sum(value << self._layout[name].offset for name, value in fields.items())

        operations = []
        for sign in (1, -1)[: self._field.characteristic - 1] if self._sums else ():
            for signs in (sign,), (sign, 1):
                code = control(with_b=len(signs) - 1, negated=sign < 0)
                operations.append(sum_operation(self._field, signs, code))
        for index, (sign, sizes) in enumerate(self._sizes.items()):
            for power in range(1, self._field.degree + 1):
                strides, rest = divmod(power, sizes[-1])
                code, cycles = control(roots=index, rest=rest, strides=strides), 1 + strides
                while rest:
                    rest, cycles = rest - _longest(sizes, rest), cycles + 1
                operations.append(frobenius_operation(self._field, sign * power, code, cycles))
        return operations

    def elaborate(self, platform: object) -> Module:
        m = Module()
        field, bits = self._field, len(self.result)
        command = Signal(self._layout)
        m.d.comb += command.eq(Value.cast(self.control))

        def zeroed_if(name: str, skipped: Value, word: Value) -> Signal:
            # The flip-flops' own reset zeroes every source but one, so an OR does a multiplexer's work.
            register = Signal(bits, name=name, reset_less=True)
            m.d.sync += register.eq(Mux(skipped, 0, word))
            return register

        a, *others = self.operands
        signed = Mux(command.negated, negate(field, a), a) if len(command.negated) else a
        # An adder alone has no other source to make way for.
        loads = self.start if self._maps else Const(1)
        loaded: Value = zeroed_if("loaded_a", ~loads, signed)
        if self._sums:
            loaded = add(m, field, loaded, zeroed_if("loaded_b", ~(loads & command.with_b), others[0]))
        sources = [loaded]
        current = Signal(bits, attrs={"keep": 1} if self._maps else {})
        for step, skipped in self._sequence(m, command).items():
            name = _map_name(step)
            m.submodules[name] = frobenius = self._maps[step]
            m.d.comb += frobenius.operand.eq(current)
            sources.append(zeroed_if(f"after_{name}", skipped, frobenius.result))
        m.d.comb += [current.eq(reduce(or_, sources)), self.result.eq(current)]
        return m

    def _sequence(self, m: Module, command: data.View) -> dict[int, Signal]:
        """Count a power down. Returns, for each step, a register that is low if it applies on this cycle."""
        strides = Signal(len(command.strides))
        striding = Signal()
        rest = Signal(len(command.rest))
        roots = Signal(len(command.roots))
        skips = {step: Signal(name=f"skips_{_map_name(step)}", init=1) for step in self._maps}

        def take_a_step(strides_left: Value, is_long: Value, rest_left: Value, direction: Value) -> None:
            is_above_one = strides_left[1:].any()
            m.d.sync += [strides.eq(strides_left), rest.eq(rest_left), roots.eq(direction)]
            m.d.sync += striding.eq(is_above_one)
            for index, (sign, sizes) in enumerate(self._sizes.items()):
                with m.If((direction == index) & is_long):
                    m.d.sync += [skips[sign * sizes[-1]].eq(0), strides.eq(strides_left - 1)]
                with m.Elif(direction == index), m.Switch(rest_left):
                    for left in range(1, sizes[-1]):
                        with m.Case(left):
                            size = _longest(sizes, left)
                            m.d.sync += [skips[sign * size].eq(0), rest.eq(left - size)]

        m.d.sync += [flag.eq(1) for flag in skips.values()]
        with m.If(self.start):
            take_a_step(command.strides, command.strides.any(), command.rest, command.roots)
            m.d.sync += self.done.eq(~Cat(command.strides, command.rest).any())
        with m.Else():
            take_a_step(strides, striding, rest, roots)
            m.d.sync += self.done.eq(~Cat(skips.values()).all() & ~Cat(striding, rest).any())
        return skips


def _map_name(step: int) -> str:
    return f"{'power' if step > 0 else 'root'}{abs(step)}"


def _longest(sizes: Sequence[int], most: int) -> int:
    return max(size for size in sizes if size <= most)

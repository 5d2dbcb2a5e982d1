"""The cost of a binding, in LUTs for each bit of a word, kept up to date as its operations change."""

from collections.abc import Iterable

from pairsmith.gateware.eta.modulo.binding import Binding, Wire, tree_luts
from pairsmith.gateware.eta.modulo.body import Role, When
from pairsmith.gateware.eta.polynomial.gates import LUT_INPUTS

REGISTER_COST = 0.07
"""It is low, as each LUT has a flip-flop beside it whether that is used or not."""
MOST_PORT_INPUTS = 16
"""More would take a third level of LUTs."""
SPARE_INPUT_CREDIT = 0.5
"""How much of a LUT's unused inputs counts as saved, which gives the search a slope to follow."""
_SOMETIMES = 1000
"""The weight of a read that only some iterations make: a wire's weights add up to the number of its unit's
operations exactly if it is always open."""

Placement = tuple[int, Wire]


class BindingCost:
    """The wires of every unit, and what each unit costs."""

    def __init__(self, binding: Binding) -> None:
        self._binding = binding
        self._weights = [1 if use.read.when is When.ALWAYS else _SOMETIMES for use in binding.uses]
        self._placements = [(binding.units[use.op], binding.wire(use)) for use in binding.uses]
        self._wires: list[dict[Wire, int]] = [{} for _ in binding.members]
        for (unit, wire), weight in zip(self._placements, self._weights, strict=True):
            self._wires[unit][wire] = self._wires[unit].get(wire, 0) + weight
        self._port_costs = [0.0] + [_port_cost(inputs) for inputs in range(1, 2 * len(binding.uses) + 1)]
        self._costs = [self._cost(unit) for unit in range(len(binding.members))]

    @property
    def total(self) -> float:
        return sum(self._costs)

    def accept(self, uses: Iterable[int], tolerance: float) -> bool:
        """Follow a change that touches these uses, unless it raises the cost by `tolerance` or more."""
        binding, units, before = self._binding, set(), []
        for number in uses:
            use, old = binding.uses[number], self._placements[number]
            new = binding.units[use.op], binding.wire(use)
            if new != old:
                self._move(number, new)
                before.append((number, old))
                units |= {old[0], new[0]}
        costs = [(unit, self._cost(unit)) for unit in sorted(units)]
        if sum(cost - self._costs[unit] for unit, cost in costs) >= tolerance:
            for number, old in before:
                self._move(number, old)
            return False
        for unit, cost in costs:
            self._costs[unit] = cost
        return True

    def _move(self, number: int, to: Placement) -> None:
        (unit, wire), weight = self._placements[number], self._weights[number]
        wires = self._wires[unit]
        if left := wires.pop(wire) - weight:
            wires[wire] = left
        unit, wire = self._placements[number] = to
        self._wires[unit][wire] = self._wires[unit].get(wire, 0) + weight

    def _cost(self, unit: int) -> float:
        binding = self._binding
        if not (members := binding.members[unit]):
            return 0
        inputs, ops, spares, ages = [0, 0], len(members), set(), 0
        for (port, sign, (_, age, _), sooner), weight in self._wires[unit].items():
            ages += age
            if weight == ops:
                inputs[port] += 1
            elif not sooner:
                inputs[port] += 2
            elif (port, sign, sooner) not in spares:
                inputs[port] += 1
                spares.add((port, sign, sooner))
        role = binding.roles[members[0]]
        operator = all(inputs) if role is Role.SUM else role in (Role.POWER, Role.ROOT)
        ports = self._port_costs[inputs[0]] + self._port_costs[inputs[1]]
        return operator + ports + REGISTER_COST * (1 + len(spares) + ages / 4)


def _port_cost(inputs: int) -> float:
    spare = tree_luts(inputs) - (inputs - 1) / (LUT_INPUTS - 1)
    return tree_luts(inputs) - SPARE_INPUT_CREDIT * spare + max(0, inputs - MOST_PORT_INPUTS)

"""Simulated annealing of a binding. It is seeded and counted in moves, so it always gives the same one."""

import math
import random

from pairsmith.gateware.eta.modulo.binding import Binding
from pairsmith.gateware.eta.modulo.body import Role
from pairsmith.gateware.eta.modulo.cost import BindingCost

HOT, COLD = 0.17, 0.06
"""The first and the last temperature, in LUTs for each bit of a word."""


def anneal(binding: Binding, moves: int, seed: int = 0) -> float:
    """Improve the binding in place, and return its cost."""
    search = _Annealer(binding, random.Random(seed))
    for move in range(moves):
        search.try_move(HOT * (COLD / HOT) ** (move / moves))
    return search.cost.total


class _Annealer:
    def __init__(self, binding: Binding, rng: random.Random) -> None:
        self.binding, self.rng, self.cost = binding, rng, BindingCost(binding)
        roles, uses, ops = binding.roles, list(enumerate(binding.uses)), range(len(binding.body))
        self.movable = [op for op in ops if roles[op] is not Role.INPUT]
        self.peers = [[other for other in ops if roles[other] is role] for role in roles]
        self.reads = [[number for number, use in uses if use.op == op] for op in ops]
        self.readers = [[number for number, use in uses if use.value == op] for op in ops]
        self.flags = [self._flags(role) for role in roles]

    def _flags(self, role: Role) -> list[list[bool]]:
        """The choices that an operation has, besides its time and its unit."""
        binding = self.binding
        if binding.characteristic == 2 or role is Role.OUTPUT:
            return [binding.held, binding.swapped] if role is Role.PRODUCT else [binding.held]
        return [
            binding.held,
            binding.swapped,
            binding.negated,
            *[binding.negates_operands] * (role is Role.PRODUCT),
        ]

    def try_move(self, temperature: float) -> None:
        binding, rng = self.binding, self.rng
        op = rng.choice(self.movable)
        time, unit = binding.times[op], binding.units[op]
        touched = {*self.reads[op], *self.readers[op]}
        toggled = []
        if binding.roles[op] is not Role.PRODUCT and rng.random() < 0.8:
            peer = rng.choice(self.peers[op])
            if not self._relocate(op, peer):
                return
            if rng.random() < 0.6:
                toggled = self._imitate(op, peer)
            # A held value stays in its unit until the next one comes, so its readers are touched too.
            for other in binding.members[unit] + binding.members[binding.units[op]]:
                if binding.held[other]:
                    touched.update(self.readers[other])
        else:
            toggled = [flags for flags in self.flags[op] if rng.random() < 0.3] or [binding.held]
            _toggle(toggled, op)
        if not self.cost.accept(touched, -temperature * math.log(1 - rng.random())):
            _toggle(toggled, op)
            self._place(op, time, unit)

    def _relocate(self, op: int, peer: int) -> bool:
        """Move an operation to a free time on its peer's unit, or now and then on a new one."""
        binding, rng, period = self.binding, self.rng, self.binding.period
        time, unit, uses = binding.times[op], binding.units[peer], binding.uses
        if binding.roles[op] is not Role.OUTPUT and rng.random() < 0.1:
            unit = binding.members.index([]) if [] in binding.members else unit
        computed = [uses[n] for n in self.reads[op] if binding.roles[uses[n].value] is not Role.INPUT]
        earliest = time - min(map(binding.age, computed), default=period)
        latest = time + min((binding.age(uses[n]) for n in self.readers[op]), default=period // 2)
        taken = {binding.times[other] % period for other in binding.members[unit] if other != op}
        free = [when for when in range(earliest, latest + 1) if when % period not in taken]
        # At these times the operation would read a register that its peer reads already.
        matching = [
            when
            for own in computed
            for n in self.reads[peer]
            if binding.units[own.value] == binding.units[uses[n].value]
            and (when := time + binding.age(uses[n]) - binding.age(own)) in free
        ]
        if free:
            self._place(op, rng.choice(matching if matching and rng.random() < 0.6 else free), unit)
        return bool(free)

    def _imitate(self, op: int, peer: int) -> list[list[bool]]:
        """Copy the port and sign of one of the peer's reads, and maybe its storage. Returns the changes."""
        binding, rng = self.binding, self.rng
        toggled = [binding.held] if binding.held[op] != binding.held[peer] and rng.random() < 0.5 else []
        if binding.characteristic == 3 and binding.roles[op] is not Role.OUTPUT:
            own = binding.wire(binding.uses[rng.choice(self.reads[op])])
            others = [binding.wire(binding.uses[number]) for number in self.reads[peer]]
            port, sign, *_ = next((wire for wire in others if wire[2] == own[2]), rng.choice(others))
            toggled += [binding.swapped] * (port != own[0]) + [binding.negated] * (sign != own[1])
        _toggle(toggled, op)
        return toggled

    def _place(self, op: int, time: int, unit: int) -> None:
        binding = self.binding
        binding.members[binding.units[op]].remove(op)
        binding.members[unit].append(op)
        binding.times[op], binding.units[op] = time, unit


def _toggle(choices: list[list[bool]], op: int) -> None:
    for flags in choices:
        flags[op] = not flags[op]

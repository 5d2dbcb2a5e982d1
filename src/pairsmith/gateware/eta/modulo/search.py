"""Simulated annealing of a binding. It is seeded and counted in moves, so it always gives the same one."""

import math
import random

from pairsmith.gateware.eta.modulo.binding import Binding
from pairsmith.gateware.eta.modulo.body import Role
from pairsmith.gateware.eta.modulo.cost import Ledger

HOT, COLD = 0.17, 0.06
"""The first and the last temperature, in LUTs for each bit of a word."""


def anneal(binding: Binding, moves: int, seed: int = 0) -> float:
    """Improve the binding in place, and return its cost."""
    search = _Search(binding, random.Random(seed))
    for move in range(moves):
        search.try_move(HOT * (COLD / HOT) ** (move / moves))
    return search.ledger.total


class _Search:
    def __init__(self, binding: Binding, dice: random.Random) -> None:
        self.binding, self.dice, self.ledger = binding, dice, Ledger(binding)
        roles, uses, steps = binding.roles, list(enumerate(binding.uses)), range(len(binding.body))
        self.movable = [step for step in steps if roles[step] is not Role.INPUT]
        self.peers = [[other for other in steps if roles[other] is role] for role in roles]
        self.reads = [[number for number, use in uses if use.step == step] for step in steps]
        self.readers = [[number for number, use in uses if use.value == step] for step in steps]
        self.flags = [self._flags(role) for role in roles]

    def _flags(self, role: Role) -> list[list[bool]]:
        """The choices that a step has, besides its time and its unit."""
        binding = self.binding
        if binding.characteristic == 2 or role is Role.OUTPUT:
            return [binding.held, binding.swapped] if role is Role.PRODUCT else [binding.held]
        return [binding.held, binding.swapped, binding.negated, *[binding.twisted] * (role is Role.PRODUCT)]

    def try_move(self, temperature: float) -> None:
        binding, dice = self.binding, self.dice
        step = dice.choice(self.movable)
        time, unit = binding.times[step], binding.units[step]
        touched = {*self.reads[step], *self.readers[step]}
        toggled = []
        if binding.roles[step] is not Role.PRODUCT and dice.random() < 0.8:
            peer = dice.choice(self.peers[step])
            if not self._relocate(step, peer):
                return
            if dice.random() < 0.6:
                toggled = self._imitate(step, peer)
            # A held value stays in its unit until the next one comes, so its readers are touched too.
            for other in binding.members[unit] + binding.members[binding.units[step]]:
                if binding.held[other]:
                    touched.update(self.readers[other])
        else:
            toggled = [flags for flags in self.flags[step] if dice.random() < 0.3] or [binding.held]
            _toggle(toggled, step)
        if not self.ledger.accept(touched, -temperature * math.log(1 - dice.random())):
            _toggle(toggled, step)
            self._place(step, time, unit)

    def _relocate(self, step: int, peer: int) -> bool:
        """Move a step to a free time on its peer's unit, or now and then on a new one."""
        binding, dice, period = self.binding, self.dice, self.binding.period
        time, unit, uses = binding.times[step], binding.units[peer], binding.uses
        if binding.roles[step] is not Role.OUTPUT and dice.random() < 0.1:
            unit = binding.members.index([]) if [] in binding.members else unit
        computed = [uses[n] for n in self.reads[step] if binding.roles[uses[n].value] is not Role.INPUT]
        earliest = time - min(map(binding.age, computed), default=period)
        latest = time + min((binding.age(uses[n]) for n in self.readers[step]), default=period // 2)
        taken = {binding.times[other] % period for other in binding.members[unit] if other != step}
        free = [when for when in range(earliest, latest + 1) if when % period not in taken]
        # At these times the step would read a register that its peer reads already.
        matching = [
            when
            for own in computed
            for n in self.reads[peer]
            if binding.units[own.value] == binding.units[uses[n].value]
            and (when := time + binding.age(uses[n]) - binding.age(own)) in free
        ]
        if free:
            self._place(step, dice.choice(matching if matching and dice.random() < 0.6 else free), unit)
        return bool(free)

    def _imitate(self, step: int, peer: int) -> list[list[bool]]:
        """Copy the port and sign of one of the peer's reads, and maybe its storage. Returns the changes."""
        binding, dice = self.binding, self.dice
        toggled = [binding.held] if binding.held[step] != binding.held[peer] and dice.random() < 0.5 else []
        if binding.characteristic == 3 and binding.roles[step] is not Role.OUTPUT:
            own = binding.wire(binding.uses[dice.choice(self.reads[step])])
            others = [binding.wire(binding.uses[number]) for number in self.reads[peer]]
            port, sign, *_ = next((wire for wire in others if wire[2] == own[2]), dice.choice(others))
            toggled += [binding.swapped] * (port != own[0]) + [binding.negated] * (sign != own[1])
        _toggle(toggled, step)
        return toggled

    def _place(self, step: int, time: int, unit: int) -> None:
        binding = self.binding
        binding.members[binding.units[step]].remove(step)
        binding.members[unit].append(step)
        binding.times[step], binding.units[step] = time, unit


def _toggle(choices: list[list[bool]], step: int) -> None:
    for flags in choices:
        flags[step] = not flags[step]

"""The schedule of the ηT Miller datapath, read from the cycles on which its control signals are high."""

from collections.abc import Iterator

from pairsmith.cores.core import MillerDatapath
from pairsmith.export.listing.assembly import linear_combination
from pairsmith.export.listing.prose import comment, formula, heading, table
from pairsmith.formulas.origin import Origin
from pairsmith.gateware.eta.modulo.body import Role, When
from pairsmith.gateware.eta.modulo.plan import ActiveCycles, FunctionalUnit, OperandPort

_FORMS = {Role.PRODUCT: "({})*({})", Role.POWER: "frobenius({}, 1)", Role.ROOT: "frobenius({}, -1)"}


def miller_lines(datapath: MillerDatapath) -> Iterator[str]:
    plan, period = datapath.plan, datapath.plan.period
    yield from heading("The Miller datapath")
    yield from comment(
        f"It has no ROM: each unit follows a fixed schedule. One of a request's {plan.iterations} "
        f"iterations starts every {period} cycles, so they overlap. The request, xP, yP, xQ and yQ, is in "
        f"{', '.join(plan.inputs)}."
    )
    yield from formula(Origin.of(datapath.loop.step))
    yield "#"
    yield from comment(
        "Cycles count from the start of an iteration. A unit's result appears in the register of the unit's "
        "name, `latency` cycles later. A name with ' is that register as it was a cycle earlier. What "
        "follows `first:` holds in a request's first iteration. The values that `output` takes in the last "
        "iteration are the request of the final exponentiation."
    )
    yield "#"
    yield from comment(
        "A result that is needed later waits in a register such as `adder0_age3`, where it arrives three "
        "cycles after it appeared in `adder0`. One such as `adder0_op5_age3` serves a single result of the "
        "iteration, numbered 5, and keeps it for a whole period. The last table has every such move."
    )
    starts = sorted((cycle, place) for place, unit in enumerate(plan.units) for cycle in unit.times)
    rows = []
    for cycle, place in starts:
        unit = plan.units[place]
        later, first = (_value(unit, cycle, period, is_first) for is_first in (False, True))
        text = f"{unit.name} = {later}" + (f"; first: {first}" if first != later else "")
        rows.append((cycle, datapath.latencies.get(unit.role, 1), text))
    yield from table(("cycle", "latency", "operation"), rows)
    yield ""
    yield from comment(f"Results wait in these registers. Each move repeats every {period} cycles.")
    moves = sorted((cycle, f"{name} = {source}") for name, source, loads in plan.delays for cycle, _ in loads)
    yield from table(("cycle", "latency", "move"), [(cycle, 1, text) for cycle, text in moves])


def _value(unit: FunctionalUnit, cycle: int, period: int, is_first: bool) -> str:
    operands = [_terms(port, cycle, period, is_first) for port in unit.ports]
    if unit.role in _FORMS:
        return _FORMS[unit.role].format(*map(linear_combination, operands))
    return linear_combination(term for terms in operands for term in terms)


def _terms(port: OperandPort, cycle: int, period: int, is_first: bool) -> list[tuple[int, str]]:
    def is_high(cycles: ActiveCycles, at: int) -> bool:
        """As in the datapath: the parity of a phase of every iteration and of a cycle of the first."""
        phases = sum(when is not When.FIRST and (time - at) % period == 0 for time, when in cycles)
        firsts = sum(when is not When.ALWAYS and time == at for time, when in cycles) if is_first else 0
        return (phases + firsts) % 2 == 1

    terms = [
        (feed.sign, f"{feed.register}'" if feed.early else feed.register)
        for feed in port.feeds
        if feed.cycles is None or is_high(feed.cycles, cycle - 1 if feed.early else cycle)
    ]
    return terms + [(1, str(value)) for value, cycles in port.constants.items() if is_high(cycles, cycle)]

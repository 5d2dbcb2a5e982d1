"""Linear maps that follow from a field's polynomial, with shared subexpressions and no added depth."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from math import log
from typing import Any

from pairsmith.curves import PolynomialField
from pairsmith.gateware.description import describe
from pairsmith.gateware.eta.polynomial.circuit import LutCircuit
from pairsmith.gateware.eta.polynomial.gates import LUT_INPUTS
from pairsmith.gateware.eta.polynomial.mapping import map_to_luts
from pairsmith.gateware.eta.polynomial.network import Coefficient, Polynomial, Sum, Summand, port, summed
from pairsmith.gateware.eta.polynomial.pipeline import Pipeline

Matrix = Sequence[bytes]
"""A row for each result, with an entry in 0..p−1 for each operand. No row is all zeros."""

DENSE_ROW = 24
"""Above this many terms in a typical row, tables share more than pairs do, and are found far sooner."""


class FrobeniusMap(LutCircuit):
    """Raises a field element to a power of the characteristic, which is a linear map.

    The exponent is p^`power`, and a negative `power` takes roots. The map is combinational, unless that would
    take more than `max_depth` LUT levels.

    Members
    -------
    operand : In(element_bits)
        The element, lowest coefficient first.
    result : Out(element_bits)
        Its power or its root.
    """

    def __init__(self, field: PolynomialField, power: int, max_depth: int | None = None) -> None:
        p, m = field.characteristic, field.degree
        netlist = map_to_luts(p, frobenius(field, power, port("operand", m)))
        cuts = tuple(range(max_depth, netlist.levels, max_depth)) if max_depth else ()
        super().__init__(p, Pipeline(netlist, cuts), {"operand": m}, "result")
        exponent = p ** abs(power)
        action = f"Raises to the power {exponent}" if power > 0 else f"Takes the root of index {exponent}"
        describe(
            self,
            job=f"{action} in F({p}^{m}), which takes only sums of coefficients.",
            kind=f"frobenius_{'power' if power > 0 else 'root'}{abs(power)}",
        )


def frobenius(field: PolynomialField, power: int, a: Polynomial) -> Polynomial:
    return transform(field.characteristic, frobenius_matrix(field, power), a)


def frobenius_matrix(field: PolynomialField, power: int) -> Matrix:
    return powers(field, field.context.gen().frobenius(power % field.degree), field.degree)


def reduced(field: PolynomialField, a: Polynomial) -> Polynomial:
    """A polynomial of the field's degree or more, modulo the field's polynomial."""
    return transform(field.characteristic, _reduction(field, len(a)), a)


@lru_cache(maxsize=4)
def _reduction(field: PolynomialField, length: int) -> Matrix:
    return powers(field, field.context.gen(), length)


def powers(field: PolynomialField, base: Any, count: int) -> Matrix:
    """The matrix whose columns are 1, base, base², …"""
    columns, power = [], field.context.one()
    for _ in range(count):
        columns.append(bytes(map(int, power.to_list())))
        power *= base
    return [bytes(row) for row in zip(*columns, strict=True)]


def transform(p: int, matrix: Matrix, operands: Polynomial) -> Polynomial:
    """The product of a matrix and a column of nodes."""
    if sum((len(row) - row.count(0)) ** 2 for row in matrix) > DENSE_ROW**2 * len(matrix):
        return _by_tables(p, matrix, operands)
    return _by_pairs(p, matrix, operands)


def _by_pairs(p: int, matrix: Matrix, operands: Polynomial) -> Polynomial:
    """Paar's greedy sharing of the commonest pairs of terms, but never at the cost of another LUT level."""
    # A LUT adds four bits or two trits, so in F2 a pair must serve more rows to pay for itself.
    fan_in, least_rows = (LUT_INPUTS, 3) if p == 2 else (2, 2)
    rows = [{index: 1 if entry == 1 else -1 for index, entry in enumerate(row) if entry} for row in matrix]
    nodes = list(operands)
    # A term d levels deep takes the room of fan_in^d operands in a row's tree (Kraft's inequality).
    sizes, room = [1] * len(nodes), 1
    while room < max(map(len, rows)):
        room *= fan_in

    while True:
        users = defaultdict(list)
        for row in rows:
            if p == 3 or len(row) > fan_in:
                for i, j in combinations(row, 2):
                    users[i, j, row[i] * row[j]].append(row)
        known = len(nodes)
        for (i, j, sign), candidates in sorted(users.items(), key=lambda entry: -len(entry[1])):
            if len(candidates) < least_rows:
                break
            size = fan_in * max(sizes[i], sizes[j])
            growth = size - sizes[i] - sizes[j]
            takers = [
                row
                for row in candidates
                if i in row and j in row and sum(sizes[k] for k in row) + growth <= room
            ]
            if len(takers) >= least_rows:
                for row in takers:
                    row[len(nodes)] = row.pop(i)
                    del row[j]
                nodes.append(Sum([(1, nodes[i]), (sign, nodes[j])]))
                sizes.append(size)
        if len(nodes) == known:
            return [summed([(sign, nodes[index]) for index, sign in row.items()]) for row in rows]


def _by_tables(p: int, matrix: Matrix, operands: Polynomial) -> Polynomial:
    """The method of Four Russians: each combination of a few adjacent operands is formed once."""
    width = max(2, int(log(len(matrix), p)) - (2 if p == 2 else 0))
    table: dict[tuple[int, bytes], Coefficient] = {}

    def combination(start: int, entries: bytes) -> list[Summand]:
        significant = entries.lstrip(b"\0")
        if not significant:
            return []
        sign = 1 if significant[0] == 1 else -1
        if len(entries) == 1:
            return [(sign, operands[start])]
        if sign < 0:
            entries = bytes(-entry % p for entry in entries)
        if (start, entries) not in table:
            half = len(entries) // 2
            halves = combination(start, entries[:half]) + combination(start + half, entries[half:])
            table[start, entries] = summed(halves)
        return [(sign, table[start, entries])]

    starts = range(0, len(operands), width)
    return [
        summed([term for at in starts for term in combination(at, row[at : at + width])]) for row in matrix
    ]

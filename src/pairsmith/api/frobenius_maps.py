"""What a field's Frobenius map and its inverse cost."""

from pathlib import Path

from pydantic import BaseModel

from pairsmith import curves
from pairsmith.errors import InputError
from pairsmith.gateware.eta.polynomial.linear import frobenius_matrix, transform
from pairsmith.gateware.eta.polynomial.mapping import map_to_luts
from pairsmith.gateware.eta.polynomial.network import port, sum_sizes

_NAMES = {(2, 1): "square", (2, -1): "square root", (3, 1): "cube", (3, -1): "cube root"}


class MapCost(BaseModel):
    """Additions are of single coefficients, and subtractions count too. Operands are those of one sum."""

    name: str
    additions: int
    most_operands: int
    shared_additions: int
    """In the circuit, where sums with common terms share them."""
    shared_most_operands: int
    luts: int
    """Of four inputs, by the cost model."""


def frobenius(field: str | Path | curves.Curve | curves.Field) -> list[MapCost]:
    """The map x ↦ x^p and then its inverse, in F(2^m) or F(3^m), or in the base field of a curve over one."""
    field = curves.load_field(field)
    if not isinstance(field, curves.PolynomialField):
        raise InputError(f"{field.name} has a prime field, in which the Frobenius map changes nothing")
    return [_cost(field, power) for power in (1, -1)]


def _cost(field: curves.PolynomialField, power: int) -> MapCost:
    matrix = frobenius_matrix(field, power)
    rows = [len(row) - row.count(0) for row in matrix]
    results = transform(field.characteristic, matrix, port("operand", field.degree))
    shared = sum_sizes(results)
    return MapCost(
        name=_NAMES[field.characteristic, power],
        additions=sum(rows) - len(rows),
        most_operands=max(rows),
        shared_additions=sum(shared) - len(shared),
        shared_most_operands=max(shared),
        luts=map_to_luts(field.characteristic, results).luts,
    )

"""Which bits adders have already added to each other.

If two adders add the same two bits, synthesis shares the gate that joins them, and each adder becomes a
level deeper. So a tree prefers operands whose bits no other adder has joined.
"""

from collections import ChainMap
from collections.abc import Iterator, MutableMapping, Sequence
from itertools import combinations, product

from pairsmith.gateware.arithmetic.bits import ones
from pairsmith.gateware.arithmetic.net import Cell, Net

_Alignment = tuple[Cell, Cell, int]
"""Two cells, and how far one is shifted against the other."""


class JoinedBits:
    def __init__(self) -> None:
        self._joined: dict[_Alignment, int] = {}
        """A mask of the first cell's bits."""

    def note(self, operands: Sequence[Net]) -> None:
        _join(self._joined, operands)

    def are_new(self, operands: Sequence[Net]) -> bool:
        """Whether an adder of these would share no gate, with another adder or within itself."""
        return _join(ChainMap({}, self._joined), operands)


def _join(joined: MutableMapping[_Alignment, int], operands: Sequence[Net]) -> bool:
    is_new = True
    for one, other in combinations(operands, 2):
        for alignment, bits in _overlaps(one, other):
            is_new &= not joined.get(alignment, 0) & bits
            joined[alignment] = joined.get(alignment, 0) | bits
    return is_new


def _overlaps(one: Net, other: Net) -> Iterator[tuple[_Alignment, int]]:
    """The slices that lie in the same places, in both orders. A cell with one reader can share nothing."""
    for x, y in product(*([wires for wires in net.slices if wires.cell.fanout > 2] for net in (one, other))):
        low, high = max(x.place, y.place), min(x.place + x.length, y.place + y.length)
        for first, second in ((x, y), (y, x)) if low < high else ():
            offset = first.start - first.place
            yield (
                (first.cell, second.cell, offset - second.start + second.place),
                ones(high - low, offset + low),
            )

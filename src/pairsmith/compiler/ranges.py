"""Range analysis: prove that no digit overflows, and reduce a value wherever one might."""

from collections.abc import Iterator, Sequence

from pairsmith.compiler.graph import Block, DataflowGraph, Node, Source, prune
from pairsmith.compiler.machine import Bound, Kind, Machine, within


def keep_in_range(block: Block, machine: Machine) -> Block:
    """A lowered block with reductions added, whose inputs and outputs are all within the stored bound.

    Each output becomes an operation of its own. Raises OverflowError if reductions cannot save the block.
    """
    analysis = _RangeAnalysis(machine)
    moved: list[int] = []
    for node in block.nodes:
        moved.append(analysis.add(node._replace(operands=tuple(moved[index] for index in node.operands))))
    nodes, outputs = prune(analysis.graph.nodes, [analysis.storable(moved[index]) for index in block.outputs])
    grown = list(nodes)
    distinct: list[int] = []
    for index in outputs:
        if index in distinct or not nodes[index].operands:
            grown.append(Node(Kind.SUM, (1,), (index,)))
            index = len(grown) - 1
        distinct.append(index)
    return Block(tuple(grown), tuple(distinct))


class _RangeAnalysis:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._format = machine.format
        self.graph = DataflowGraph()
        self._bounds: dict[int, Bound] = {}
        self._narrowed: dict[int, int] = {}

    def add(self, node: Node) -> int:
        """Add a node, with as few of its operands narrowed as will do."""
        for operands in self._ever_narrower(node.operands):
            if (index := self._try(node._replace(operands=operands))) is not None:
                return index
        raise OverflowError(f"a {node.kind} {node.parameters} overflows even on reduced operands")

    def storable(self, index: int) -> int:
        if self.graph.nodes[index].kind is Kind.EXPORT:
            return index
        for (candidate,) in self._ever_narrower([index]):
            if within(self._bounds[candidate], self._format.stored):
                return candidate
        raise OverflowError("a result cannot be reduced to the stored bound")

    def _try(self, node: Node) -> int | None:
        bound: Bound | None = self._format.stored
        if isinstance(node.kind, Kind) and node.kind not in (Kind.WHOLE_SUM, Kind.LOAD):
            is_beat = node.kind is Kind.IMPORT
            operands = [self._format.beat if is_beat else self._bounds[index] for index in node.operands]
            results = [
                slot.operation.bound(*operands) for slot in self._machine.slots(node.kind, node.parameters)
            ]
            bound = _hull(results)
        if bound is None:
            return None
        index = self.graph.add(*node)
        self._bounds[index] = bound
        return index

    def _ever_narrower(self, operands: Sequence[int]) -> Iterator[tuple[int, ...]]:
        """The operands as they are, then with more and more of them reduced, then multiplied by one."""
        current = tuple(operands)
        yield current
        # A reduction that exists already is free; otherwise the widest operand gains most.
        for index in sorted(
            set(current), key=lambda i: (i not in self._narrowed, -_size(self._bounds[i]), i)
        ):
            reduced = (
                self._try(Node(Kind.REDUCE, (), (index,))) if self._machine.offers(Kind.REDUCE) else None
            )
            if reduced is not None and not within(self._bounds[index], self._bounds[reduced]):
                self._narrowed[index] = reduced
                current = tuple(reduced if operand == index else operand for operand in current)
                yield current
        one = self.add(Node(Source.CONSTANT, (self._format.held_as(1),)))
        for index in dict.fromkeys(current):
            if (product := self._try(Node(Kind.PRODUCT, (1,), (index, one)))) is not None:
                current = tuple(product if operand == index else operand for operand in current)
                yield current


def _hull(bounds: Sequence[Bound | None]) -> Bound | None:
    known = [bound for bound in bounds if bound is not None]
    if len(known) < len(bounds):
        return None
    return tuple(
        (min(low for low, _ in digit), max(high for _, high in digit)) for digit in zip(*known, strict=True)
    )


def _size(bound: Bound) -> int:
    """The reach of the top digit, which is where sums grow."""
    return max(map(abs, bound[-1]))

"""Rewrite a traced block in the operations that a machine offers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from pairsmith.compiler.graph import Block, DataflowGraph, Node, Source, prune
from pairsmith.compiler.machine import Kind, Machine
from pairsmith.compiler.sums import ScaledNode, SumSplitter
from pairsmith.compiler.trace import centred


class Lowering:
    """Lowers blocks for one machine. In a lowered block, a constant is the plain value of its word.

    Every value is a node with a sign, so negations cost nothing until an output needs one.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._modulus = machine.format.modulus
        self._splitter = SumSplitter(machine.offers(Kind.SUM))
        self._products = set(machine.offers(Kind.PRODUCT))
        self._rotated_sums = set(machine.offers(Kind.ROTATED_SUM))
        self._graph = DataflowGraph()
        self._arrivals: list[int] = []
        self._rotations: dict[int, int] = {}
        """The node of x, by that of u·x."""

    def lower(self, block: Block) -> Block:
        self._graph, self._arrivals, self._rotations = DataflowGraph(), [], {}
        uses = Counter([*block.outputs, *(operand for node in block.nodes for operand in node.operands)])
        # A sum with one use stays open, as its terms, for that use to merge into a larger sum.
        terms: list[list[ScaledNode]] = []
        fusable: set[int] = set()

        def closed(index: int) -> ScaledNode:
            (term,) = terms[index] = [self._sum(self._fuse(terms[index], fusable))]
            return term

        for index, node in enumerate(block.nodes):
            if node.kind is Kind.SUM:
                merged: list[ScaledNode] = []
                for scale, operand in zip(node.parameters, node.operands, strict=True):
                    parts = (
                        terms[operand] if abs(scale) == 1 or len(terms[operand]) == 1 else [closed(operand)]
                    )
                    merged += [ScaledNode(scale * part.coefficient, part.node) for part in parts]
                terms.append(merged)
            else:
                terms.append([self._operation(node, [closed(operand) for operand in node.operands])])
                if node.kind is Kind.PRODUCT:
                    fusable.add(terms[index][0].node)
            if uses[index] > 1:
                fusable.discard(closed(index).node)
        outputs = [self._positive(closed(output)) for output in block.outputs]
        return prune(self._graph.nodes, outputs)

    def _emit(self, kind: Kind | Source, parameters: Iterable[int] = (), operands: Sequence[int] = ()) -> int:
        index = self._graph.add(kind, parameters, operands)
        if index == len(self._arrivals):
            node = self._graph.nodes[index]
            delay = self._machine.slots(kind, node.parameters)[0].ready if isinstance(kind, Kind) else 0
            self._arrivals.append(delay + max((self._arrivals[operand] for operand in operands), default=0))
        return index

    def _constant(self, value: int) -> int:
        return self._emit(Source.CONSTANT, [value % self._modulus])

    def _scaled(self, node: int, scale: int) -> int:
        """The node whose plain value is `scale` times this one's."""
        if scale % self._modulus == 1:
            return node
        constant = self._constant(self._machine.format.held_as(scale))
        return self._emit(Kind.PRODUCT, [1], [node, constant])

    def _converted(self, kind: Kind, node: int) -> int:
        return self._emit(kind, [], [node]) if self._machine.offers(kind) else node

    def _operation(self, node: Node, operands: list[ScaledNode]) -> ScaledNode:
        factor = self._machine.format.factor
        sign, first = operands[0] if operands else (1, 0)
        match node.kind:
            case Source.CONSTANT:
                return ScaledNode(1, self._constant(self._machine.format.held_as(node.parameters[0])))
            case Source.WHOLE:
                return ScaledNode(1, self._emit(Source.CONSTANT, node.parameters))
            case Kind.SELECT | Kind.WHOLE_SUM | Kind.LOAD:
                return ScaledNode(
                    1, self._emit(node.kind, node.parameters, list(map(self._positive, operands)))
                )
            case Kind.PRODUCT:
                product = self._emit(Kind.PRODUCT, [1], sorted(term.node for term in operands))
                return ScaledNode(sign * operands[1].coefficient, product)
            case Kind.FROBENIUS:
                return ScaledNode(sign, self._frobenius(first, node.parameters[0]))
            case Kind.ROTATED_SUM:
                return ScaledNode(sign, self._rotation(first))
            case Kind.IS_ZERO:
                return ScaledNode(1, self._emit(Kind.IS_ZERO, [], [first]))
            case Kind.INVERSE:
                (numerator,) = self._machine.offers(Kind.INVERSE)[0]
                inverse = self._emit(Kind.INVERSE, [numerator], [self._converted(Kind.EXPORT, first)])
                return ScaledNode(sign, self._scaled(inverse, pow(numerator * factor**2, -1, self._modulus)))
            case Kind.IMPORT:
                return ScaledNode(
                    1, self._scaled(self._converted(Kind.IMPORT, first), pow(factor, -1, self._modulus))
                )
            case Kind.EXPORT:
                return ScaledNode(1, self._converted(Kind.EXPORT, self._scaled(first, sign * factor)))
            case _:
                return ScaledNode(1, self._emit(node.kind, node.parameters))

    def _frobenius(self, node: int, power: int) -> int:
        while power:
            steps = [step for (step,) in self._machine.offers(Kind.FROBENIUS) if 0 < step / power <= 1]
            step = max(steps, key=abs, default=power)
            node, power = self._emit(Kind.FROBENIUS, [step], [node]), power - step
        return node

    def _sum(self, terms: Sequence[ScaledNode]) -> ScaledNode:
        totals: Counter[int] = Counter()
        for coefficient, node in terms:
            totals[node] += coefficient
        kept = [ScaledNode(centred(total, self._modulus), node) for node, total in totals.items()]
        kept = [term for term in kept if term.coefficient] or [ScaledNode(1, self._constant(0))]
        return self._splitter.split(kept, self._emit_sum, self._arrivals.__getitem__)

    def _rotation(self, node: int) -> int:
        """The node of u·x. Most sums that use it will take x in its place, so it arrives with x."""
        zero = self._constant(0)
        rotation = self._emit(Kind.ROTATED_SUM, [1, 0, 1], [zero, zero, node])
        self._rotations[rotation], self._arrivals[rotation] = node, self._arrivals[node]
        return rotation

    def _emit_sum(self, parameters: tuple[int, ...], nodes: list[int]) -> int:
        if len(nodes) > 1 and not self._rotations.keys().isdisjoint(nodes):
            for *plain, last in permutations(map(ScaledNode, parameters, nodes)):
                first, second = (*plain, ScaledNode(0, plain[0].node))[:2]
                row = (first.coefficient, second.coefficient, last.coefficient)
                if last.node in self._rotations and row in self._rotated_sums:
                    operands = [first.node, second.node, self._rotations[last.node]]
                    return self._emit(Kind.ROTATED_SUM, row, operands)
        return self._emit(Kind.SUM, parameters, nodes)

    def _fuse(self, terms: Sequence[ScaledNode], fusable: set[int]) -> list[ScaledNode]:
        """Join products that nothing else uses two by two, where the multiplier can reduce their sum once."""
        rest = list(terms)
        products = sorted(
            (term for term in terms if term.node in fusable), key=lambda t: self._arrivals[t.node]
        )
        for pair in combinations(products, 2):
            for one, other in (pair, pair[::-1]):
                ratio, remainder = divmod(other.coefficient, one.coefficient)
                if not remainder and (1, ratio) in self._products and one in rest and other in rest:
                    operands = self._graph.nodes[one.node].operands + self._graph.nodes[other.node].operands
                    rest = [term for term in rest if term is not one and term is not other]
                    rest.append(ScaledNode(one.coefficient, self._emit(Kind.PRODUCT, [1, ratio], operands)))
        return rest

    def _positive(self, term: ScaledNode) -> int:
        if term.coefficient == 1:
            return term.node
        kind, parameters, operands = self._graph.nodes[term.node]
        negated = tuple(-parameter for parameter in parameters)
        if kind in (Kind.SUM, Kind.ROTATED_SUM, Kind.PRODUCT):
            if negated in self._machine.offers(Kind(kind)):
                return self._emit(kind, negated, operands)
            if kind is Kind.SUM and negated[::-1] in self._machine.offers(Kind.SUM):
                return self._emit(kind, negated[::-1], operands[::-1])
        return self._emit(Kind.SUM, [-1], [term.node])

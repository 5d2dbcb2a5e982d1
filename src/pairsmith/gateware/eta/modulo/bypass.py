"""Take the adder out of each loop from a product to a product, in characteristic 2.

A port is an exclusive or, so the multiplier's own port can finish a sum. That makes room for one more stage.
"""

from dataclasses import replace

from pairsmith.gateware.eta.modulo.body import Body, LoopOperation, Role, ValueRead, When, compact, needed_by


def bypass_sums(body: Body) -> Body:
    """The same loop, in which a product reads the terms of any sum that its own result feeds."""
    ops = list(body)
    for index, op in enumerate(body):
        if op.role is Role.PRODUCT:
            operands = (
                tuple(term for read in operand for term in _terms(ops, read, index))
                for operand in op.operands
            )
            ops[index] = replace(op, operands=tuple(operands))
    return compact(ops)


def _terms(ops: list[LoopOperation], read: ValueRead, product: int) -> list[ValueRead]:
    """Reads that add up to `read`. A sum of products gives the last of them, and a new sum of the rest."""
    if read.value is None or ops[read.value].role is not Role.SUM:
        return [read]
    if product not in needed_by(ops, [read.value]):
        return [read]
    total = ops[read.value]
    products = [
        (term.value, term)
        for term in total.reads
        if term.value is not None and term.when is When.ALWAYS and ops[term.value].role is Role.PRODUCT
    ]
    if products:
        _, last = max(products)
        ops.append(
            LoopOperation(Role.SUM, tuple(operand for operand in total.operands if operand != (last,)))
        )
        ops[read.value] = LoopOperation(Role.SUM, ((last,), (ValueRead(len(ops) - 1),)))
        return [
            read._replace(value=last.value, offset=read.offset + last.offset),
            read._replace(value=len(ops) - 1, offset=0),
        ]
    if read.when is When.ALWAYS:
        return [*total.reads, ValueRead(None, offset=read.offset)]
    return [read]

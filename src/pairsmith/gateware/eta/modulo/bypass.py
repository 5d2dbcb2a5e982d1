"""Take the adder out of each loop from a product to a product, in characteristic 2.

A port is an exclusive or, so the multiplier's own port can finish a sum. That makes room for one more stage.
"""

from dataclasses import replace

from pairsmith.gateware.eta.modulo.body import Body, Read, Role, Step, When, compact, needed_by


def bypass_sums(body: Body) -> Body:
    """The same loop, in which a product reads the terms of any sum that its own result feeds."""
    steps = list(body)
    for index, step in enumerate(body):
        if step.role is Role.PRODUCT:
            operands = (
                tuple(term for read in operand for term in _terms(steps, read, index))
                for operand in step.operands
            )
            steps[index] = replace(step, operands=tuple(operands))
    return compact(steps)


def _terms(steps: list[Step], read: Read, product: int) -> list[Read]:
    """Reads that add up to `read`. A sum of products gives the last of them, and a new step for the rest."""
    if read.value is None or steps[read.value].role is not Role.SUM:
        return [read]
    if product not in needed_by(steps, [read.value]):
        return [read]
    total = steps[read.value]
    products = [
        (term.value, term)
        for term in total.reads
        if term.value is not None and term.when is When.ALWAYS and steps[term.value].role is Role.PRODUCT
    ]
    if products:
        _, last = max(products)
        steps.append(Step(Role.SUM, tuple(operand for operand in total.operands if operand != (last,))))
        steps[read.value] = Step(Role.SUM, ((last,), (Read(len(steps) - 1),)))
        return [
            read._replace(value=last.value, offset=read.offset + last.offset),
            read._replace(value=len(steps) - 1, offset=0),
        ]
    if read.when is When.ALWAYS:
        return [*total.reads, Read(None, offset=read.offset)]
    return [read]

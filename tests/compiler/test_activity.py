import pytest
from toy_machines import random_task, toy_machine

from pairsmith.compiler import compile_task
from pairsmith.compiler.activity import BUSY, STREAM, activity
from pairsmith.formulas.control import routine
from pairsmith.formulas.task import Reply, Task


@pytest.mark.parametrize("shape", [{}, {"adders": 2, "fused": True, "interval": 1, "contexts": 2}], ids=str)
def test_every_cycle_is_accounted_for(shape):
    for seed in range(6):
        program = compile_task(random_task(seed), toy_machine(**shape))
        for unit in activity(program, start=7).units:
            assert sum(unit.totals().values()) == 7 + program.cycles()
            assert unit.totals()[BUSY] == program.work[unit.name] * program.machine.contexts


def test_a_chain_of_products_waits_for_the_multiplier():
    cube = routine("cube")(lambda x: x * x * x)
    program = compile_task(Task.of_elements(1, lambda group: Reply((cube(*group),))), toy_machine())
    routines, (multiplier, _), _ = activity(program)
    call = next(span for span in routines.spans if span.state == "cube")
    inside = [
        (stop - start, state) for start, stop, state in multiplier.spans if call.start <= start < call.stop
    ]
    assert inside[:3] == [(3, BUSY), (10, "multiplier"), (3, BUSY)]
    assert multiplier.spans[0].state == STREAM

import dataclasses
import random
from itertools import pairwise, product

import pytest
from toy_machines import P, evaluate, random_loops, random_task, toy_machine

from pairsmith.compiler import compile_task, compile_tasks, interpret
from pairsmith.compiler.interpreter import Hazard
from pairsmith.compiler.machine import Kind, Lane, Unit
from pairsmith.compiler.program import Condition
from pairsmith.formulas.control import repeat, routine, side_by_side
from pairsmith.formulas.task import Reply, Task

SHAPES = [
    {},
    {"read_ports": 1},
    {"adders": 2, "fused": True},
    {"adders": 3, "terms": 3, "read_ports": 3, "interval": 1, "fused": True, "contexts": 3},
    {"adders": 3, "read_ports": 3, "interval": 1, "contexts": 8},
]


def operations(program):
    """The kind and parameters of every instruction in the ROM."""
    slots = [
        program.opcodes[lane][issue.opcode - 1]
        for word in program.words
        for lane, issue in enumerate(word.issues)
        if issue.opcode
    ]
    return [(slot.operation.kind, slot.operation.parameters) for slot in slots]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_random_programs_compute_what_their_formulas_do(shape):
    machine = toy_machine(**shape)
    for seed in range(40):
        task, rng = random_task(seed), random.Random(seed)
        program = compile_task(task, machine, effort=300 * (seed % 3))
        assert min(run.edge.gap for run in program.path()) >= 0, seed
        for count in (1, 3) if task.group else (1,):
            beats = [rng.choice((0, P - 1, rng.randrange(P))) for _ in range(3 * count)]
            assert interpret(program, beats) == evaluate(task, beats), seed


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_loops_procedures_and_batches_compute_what_their_formulas_do(shape):
    machine = toy_machine(**shape)
    for seed in range(0, 40, 2):
        tasks, rng = {0: random_loops(seed), 9: random_loops(seed + 1, has_batch=False)}, random.Random(seed)
        for chosen in (tasks, {0: tasks[0]}):
            program = compile_tasks(chosen, machine)
            for code, groups in product(chosen, (1, 2, 5)):
                beats = [rng.randrange(P) for _ in range(3 + 3 * groups)]
                assert interpret(program, beats, code) == evaluate(tasks[code], beats), (seed, code, groups)


def test_a_counted_loop_is_one_call_however_long():
    def program(count):
        task = Task.of_elements(2, lambda group: Reply(repeat(count, lambda state: twist(*state), group)))
        return compile_task(task, toy_machine())

    few, many = program(4), program(400)
    assert (len(many.calls), len(many.words)) == (len(few.calls), len(few.words))
    assert many.ticks() > 50 * few.ticks() / 4


def test_independent_calls_of_a_procedure_run_as_one():
    cubes = side_by_side("cubes", 2)(lambda xs: tuple(x * x * x for x in xs))

    def visits(function):
        task = Task.of_elements(3, lambda group: Reply(function(*group)))
        runs = compile_tasks({0: task, 1: chain(1)}, toy_machine()).path()
        return sum(bool(run.call.branch and run.call.branch.condition is Condition.CALL) for run in runs)

    assert visits(lambda a, b, c: (twist(cubes(a), c)[0], cubes(twist(b, c)[0]))) == 1
    assert visits(lambda a, b, c: (cubes(a), cubes(b), cubes(c))) == 2
    assert visits(lambda a, b, c: (cubes(cubes(a) + b), c)) == 2


def test_python_cannot_branch_on_an_element():
    with pytest.raises(TypeError, match="secret"):
        compile_task(Task.of_elements(2, lambda g: Reply(g if g[0].is_zero() else g[::-1])), toy_machine())


@routine("formula")
def twist(a, b):
    return a * b + a, a * a - b


def chain(count):
    def finish(group):
        for _ in range(count):
            group = twist(*group)
        return Reply(group)

    return Task.of_elements(2, finish)


def test_a_routine_is_held_once_however_often_it_is_called():
    few, many = (compile_task(chain(count), toy_machine()) for count in (4, 40))
    assert len(many.words) == len(few.words)
    assert many.rows == few.rows
    assert len(many.calls) == len(few.calls) + 36


def test_a_call_starts_while_an_independent_one_is_in_flight():
    product = routine("formula")(lambda a, b: a * b)

    def ticks(finish):
        return list(compile_task(Task.of_elements(2, finish), toy_machine()).path())[1].ticks

    assert ticks(lambda g: Reply((product(g[0], g[1]), product(g[0], g[0])))) == 3
    assert ticks(lambda g: Reply((product(product(g[0], g[1]), g[0]),))) == 13


def test_the_multiplier_never_idles_when_there_is_enough_to_do():
    squares = routine("formula")(lambda *xs: tuple((x + y) * (x - y) for x, y in pairwise(xs)))
    program = compile_task(
        Task.of_elements(21, lambda group: Reply(squares(*group))), toy_machine(interval=4)
    )
    (call,) = [call for call in program.calls if call.label.routine == "formula"]
    assert call.length <= 20 * 4 + 5


def test_two_products_are_fused_only_if_nothing_else_uses_them():
    machine = toy_machine(adders=1, fused=True)
    alone = Task.of_elements(4, lambda g: Reply((g[0] * g[1] - g[2] * g[3],)))
    shared = Task.of_elements(4, lambda g: Reply((g[0] * g[1] - g[2] * g[3], g[0] * g[1])))
    assert (Kind.PRODUCT, (1, -1)) in operations(compile_task(alone, machine))
    assert (Kind.PRODUCT, (1, -1)) not in operations(compile_task(shared, machine))


def test_a_sum_is_reduced_only_where_it_might_overflow():
    def reductions(multiple):
        scale = routine("formula")(lambda a, b: (a * multiple + b) * b)
        program = compile_task(Task.of_elements(2, lambda group: Reply((scale(*group),))), toy_machine())
        return operations(program).count((Kind.REDUCE, ()))

    assert reductions(2) == reductions(1) + 1


def test_an_overflow_that_nothing_can_mend_fails_the_build():
    machine = toy_machine()
    adder, *others = machine.lanes[0].units
    sums = Unit("adder", [operation for operation in adder.operations if operation.kind is Kind.SUM])
    narrow = dataclasses.replace(
        machine,
        lanes=(Lane((sums, *others)),),
        format=dataclasses.replace(machine.format, stored=((-40 * P, 40 * P),)),
    )
    with pytest.raises(OverflowError):
        compile_task(chain(1), narrow)


def test_the_interpreter_notices_a_program_that_hurries():
    program = compile_task(chain(3), toy_machine())
    hurried = dataclasses.replace(program, words=tuple(word._replace(wait=0) for word in program.words))
    with pytest.raises(Hazard):
        interpret(hurried, [2, 3])


def test_a_routine_may_not_capture_an_element():
    task = Task.of_elements(2, lambda group: Reply((routine("formula")(lambda a: a * group[1])(group[0]),)))
    with pytest.raises(ValueError, match="not among its arguments"):
        compile_task(task, toy_machine())

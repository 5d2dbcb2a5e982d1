"""Machines over a small prime, and seeded random formulas for them."""

import itertools
import random

import flint

from pairsmith.compiler.machine import Kind, Lane, Latencies, Machine, NumberFormat, Unit, UnitOperation
from pairsmith.formulas.control import procedure, repeat, routine, side_by_side
from pairsmith.formulas.evaluate import Evaluated
from pairsmith.formulas.flags import select
from pairsmith.formulas.task import Reply, Task, imported

P = 1_000_003
FACTOR = 12_345
WORD_LIMIT = 64 * P
FIELD = flint.fq_default_ctx(P, 1)


def checked(word, limit):
    assert abs(word) <= limit, "a word overflowed"
    return word


def sum_operation(coefficients):
    def bound(*bounds):
        reach = sum(abs(k) * max(-low, high) for k, ((low, high),) in zip(coefficients, bounds, strict=True))
        return ((-reach, reach),) if reach <= WORD_LIMIT else None

    def compute(*words):
        return checked(sum(k * word for k, word in zip(coefficients, words, strict=True)), WORD_LIMIT)

    return UnitOperation(Kind.SUM, coefficients, 0, 1, 1, compute, bound)


def reducing_operation(kind, parameters, latency, interval, limit, function):
    def bound(*bounds):
        return ((0, P - 1),) if all(max(-low, high) <= limit for ((low, high),) in bounds) else None

    def compute(*words):
        return function(*(checked(word, limit) for word in words)) % P

    return UnitOperation(kind, parameters, 0, latency, interval, compute, bound)


def toy_machine(adders=0, terms=2, interval=3, fused=False, read_ports=2, contexts=1, latencies=None):
    """With no `adders` of their own, every unit shares one lane."""
    latencies = latencies or Latencies()
    sums = [k for count in range(1, terms + 1) for k in itertools.product((1, -1), repeat=count)]
    reduce = reducing_operation(Kind.REDUCE, (), 1, 1, WORD_LIMIT, lambda a: a)
    adder = Unit("adder", [*map(sum_operation, sums), reduce])
    products = {(1,): lambda a, b: a * b * FACTOR}
    if fused:
        products[1, 1] = lambda a, b, c, d: (a * b + c * d) * FACTOR
        products[1, -1] = lambda a, b, c, d: (a * b - c * d) * FACTOR
    multiplier = Unit(
        "multiplier",
        [reducing_operation(Kind.PRODUCT, k, 9, interval, 16 * P, f) for k, f in products.items()],
    )
    one = pow(FACTOR, -1, P)
    converter = Unit(
        "converter",
        [
            reducing_operation(Kind.EXPORT, (), 10, 10, P, lambda a: a),
            reducing_operation(Kind.IS_ZERO, (), 4, 4, 2 * P, lambda a: 0 if a % P else one),
            reducing_operation(Kind.INVERSE, (5,), 22, 22, P, lambda a: 5 * pow(a, P - 2, P)),
        ],
    )
    number_format = NumberFormat(32, P, lambda value: value, FACTOR, ((0, P - 1),), ((-8 * P, 8 * P),))
    if not adders:
        return Machine(
            number_format, (Lane((adder, multiplier, converter), read_ports),), contexts, latencies
        )
    lanes = (*[Lane((adder,), read_ports)] * adders, Lane((multiplier, converter), read_ports))
    return Machine(number_format, lanes, contexts, latencies)


def random_code(rng, length, outputs):
    """A function of any number of elements, fixed by the seed that it draws now."""
    seed = rng.random()

    def code(*elements):
        choose = random.Random(seed)
        values = list(elements)
        for _ in range(length):
            a, b, c = (choose.choice(values[-8:]) for _ in range(3))
            forms = [
                lambda a, b, c: a + b,
                lambda a, b, c: a - b - c,
                lambda a, b, c: -a,
                lambda a, b, c: a * b,
                lambda a, b, c: a * b - c * values[0],
                lambda a, b, c: a * choose.choice((2, 3, -5, 9, 12, 27, 777_777)) + b,
                lambda a, b, c: a + a.constant(choose.choice((0, 1, 99))),
                lambda a, b, c: select((a - b).is_zero(), b, c),
                lambda a, b, c: a.inverse(),
            ]
            values.append(choose.choices(forms, (5, 5, 2, 5, 3, 3, 1, 0.5, 0.3))[0](a, b, c))
        return tuple(choose.choice(values[-outputs - 2 :]) for _ in range(outputs))

    return code


def random_task(seed, size=12):
    """Routines called in a random order on a shuffled pool, with loose code between the calls."""
    rng = random.Random(seed)
    routines = [routine("random code")(random_code(rng, rng.randint(1, 3 * size), 3)) for _ in range(3)]
    loose = random_code(rng, 3, 2)

    def calls(elements, count):
        choose = random.Random(seed + count)
        pool = list(elements)
        for _ in range(count):
            pool += choose.choice([*routines, loose])(*(choose.choice(pool[-7:]) for _ in range(4)))
        return tuple(pool[-3:])

    def finish(state):
        return Reply(calls(state, size), status=state[0].is_zero() * 3)

    def folded(request):
        start = tuple(map(request.element.constant, (1, 0, 0, 7)))
        state = request.fold(
            lambda state, group: (*calls(state + imported(group), size + 1), state[0]), start
        )
        return finish(state).exported()

    return Task(0, 3, folded) if seed % 2 else Task.of_elements(3, finish)


def random_loops(seed, has_batch=True):
    """A head and groups of 3 beats, through nested loops, procedures and a batch, whose states swap about."""
    rng = random.Random(seed)
    routines = [routine("random code")(random_code(rng, rng.randint(1, 12), 3)) for _ in range(2)]
    codes = [*routines, *routines, random_code(rng, 2, 3)]

    def mixed(elements, salt, depth=0):
        choose = random.Random(seed * 1000 + salt)
        pool = list(elements)
        for turn in range(choose.randint(0, 3)):
            three = tuple(choose.choice(pool) for _ in range(3))
            kind, outer = choose.choice((0, 0, 1, 2, 3) if depth < 2 else (0,)), choose.choice(pool)
            if kind == 1:
                inner = salt * 7 + turn + 1
                pool += repeat(
                    choose.randint(2, 3), lambda s, o=outer, n=inner: mixed((*s, o), n, depth + 1), three
                )
            else:
                pool += choose.choice(codes)(*three) if kind == 0 else (alone, together)[kind - 2](three)
        return tuple(choose.choice(pool[-5:]) for _ in range(3))

    alone = procedure("alone")(lambda three: repeat(2, lambda state: mixed(state, 1, 2), three))
    together = side_by_side("together", 2, is_padded=seed % 2)(
        lambda rows: tuple(mixed(row, 2, 2) for row in rows)
    )

    def item_step(salt):
        return lambda state, item: (mixed(state + item, salt, 1), mixed(item + state, salt + 1, 1))

    def body(request):
        def step(state, group):
            state = mixed(state + imported(group), 3)
            if has_batch:
                state, batch = request.gather(lambda s, beats: item_step(4)(s, imported(beats)), state, 2)
                for salt in (6, 8, 10):
                    state, batch = batch.scan(item_step(salt), mixed(state, salt + 20, 2))
            return mixed(imported(group) + state, 12)

        state = request.fold(step, mixed(imported(request.head), 13))
        return Reply(mixed(imported(request.head) + state, 14), status=state[0].is_zero() * 3).exported()

    return Task(3, 3, body)


def evaluate(task, beats):
    reply = task.run([Evaluated(FIELD(beat)) for beat in beats])
    status = 0 if reply.status is None else int(reply.status.value)
    return status, [int(element.value) for element in reply.elements]

"""A mistake in a program is one line, with its place."""

import pytest
from operation_cores import design

from pairsmith import InputError
from pairsmith.curves import curve_from_keys
from pairsmith.curves.verifier_keys import VerifierKeys
from pairsmith.language.programs import load_program
from pairsmith.operations.catalog import choose
from pairsmith.operations.groups import g1_decompress

TOY = curve_from_keys({"family": "bls12", "z": -56})
OPENING = "from pairsmith.language import *\n@operation\n"


def refusal(text, build):
    with pytest.raises(InputError) as caught:
        chosen = choose(TOY, [], VerifierKeys(), load_program(OPENING + text, "mine.py"))
        if build:
            design(
                TOY, chosen, checks="none", terms=1, lanes=1, operands=2, forwarding=0, depth=4, interval=1
            )
        for each in chosen.values():
            each.evaluate(TOY, [0] * each.packets.least_beats)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("if x.is_zero(): x = -x", "`if`"),
        ("x = x if x == 0 else -x", "use .equals()"),
        ("x.is_zero() and p.is_infinite()", "use select()"),
        ("k < 5", ".is_below()"),
        ("x = select(x, x, x)", "expected Flag, not Fp"),
        ("select(x.is_zero(), x, p)", "of the same type"),
        ("p + G2.generator()", "unsupported operand"),
        ("x * k", "unsupported operand"),
        ("x * 1.5", "unsupported operand"),
        ("CurvePoint.infinity() * k", "unsupported operand"),
        ("G1.of((1, 1))", "not a point of G1"),
        ("repeat(3, lambda y: y.is_zero(), x)", "the same types"),
        ("repeat(k, lambda y: y, x)", "expected int, not Scalar"),
        ("repeat(3, lambda y: (require(y.is_zero(), Status.SUBGROUP), y)[1], x)", "cannot stand in"),
        ("require(x.is_zero(), Status.LENGTH)", "refuses with Status.NONCANONICAL"),
        ("pairing_product([(G2.generator(), p)])", "expected G2, not G1"),
        ("x / current_curve().p", "ZeroDivisionError"),
        ("x / 2.5", "unsupported operand"),
        ("select(x.is_zero(), {1: x}, {1: -x})", "a dict cannot hold"),
        ("select(x.is_zero(), k, x.integer())", ".widened()"),
        ("repeat(200, lambda y: repeat(200, lambda z: z * z, y), x)", "from 0 to 10,000"),
        ("nowhere(x)", "NameError"),
        ("raise SystemExit(0)", "SystemExit"),
    ],
)
def test_a_mistake_in_the_body_names_its_line(statement, cause):
    text = f"def f(x: Fp, p: G1, k: Scalar) -> Fp:\n    x += 1\n    {statement}\n    return x\n"
    message = refusal(text, build=False)
    assert message.startswith("mine.py:5: ")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (
            "def f(x: Fp) -> Fp:\n c = iter(range(9))\n return repeat(4, lambda y: y * y + next(c), x)",
            "mine.py:5: a loop's step",
        ),
        (
            "def f(x: Repeated[Fp]) -> Fp:\n c = [2, 3, 4]\n"
            " return x.fold(lambda y, z: z * c.pop(), Fp.of(0), inline=True)",
            "mine.py:5: a loop's step",
        ),
        ("def f(x: Fp) -> Fp:\n    if x.is_zero():\n        return x\n    return -x", "mine.py:4: `if`"),
        (
            "def f(x: Fp) -> Fp:\n    return routine(lambda y: y * x)(x + 1)",
            "mine.py:4: a value is used outside",
        ),
        (
            "def f(x: Fp) -> Fp:\n s = []\n repeat(2, lambda y: (s.append(y * y), y)[1], x)\n return s[0]",
            "mine.py:2: a value",
        ),
    ],
)
def test_a_mistake_that_tracing_finds_names_its_line(text, start):
    assert refusal(text, build=True).startswith(start)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("def f(x: Fp) -> Fp\n    return x", "mine.py:3: expected ':'"),
        ("def f(x) -> Fp:\n    return x", "mine.py:2: x needs one of the language's types"),
        ("def f(x: Fp):\n    return x", "mine.py:2: result needs"),
        ("def f() -> Fp:\n    return Fp.of(1)", "mine.py:2: f needs at least one value"),
        ("def f(x: Fp) -> G1:\n    return x", "mine.py:2: expected G1, not Fp"),
        ("def f(x: Fp) -> tuple[Fp, Fp]:\n    return x", "mine.py:2: expected a tuple of 2"),
        ("def f(x: tuple[Fp, ...]) -> Fp:\n    return x[0]", "mine.py:2: x needs a length"),
        ("def f(x: Repeated[Fp], y: Fp) -> Fp:\n    return y", "mine.py:2: the parameters of f"),
        ("def f(y: Fp, x: Repeated[Fp]) -> Fp:\n    return y", "mine.py:2: f must fold"),
        ("def f(x: Repeated[Fp]) -> Fp:\n    return sum(x)", "mine.py:4: only the core knows"),
        ("def F(x: Fp) -> Fp:\n    return x", "mine.py:2: an operation's name"),
        ("def g1_sum(x: Fp) -> Fp:\n    return x", "mine.py:2: the name g1-sum is taken"),
    ],
)
def test_a_mistake_in_the_definition_names_its_line(text, start):
    assert refusal(text, build=False).startswith(start)


def test_loops_that_would_run_for_too_long_are_refused():
    text = "def f(x: Fp) -> Fp:\n    return repeat(9999, lambda y: y.sqrt()[1], x)"
    assert refusal(text, build=True).endswith("the most is 50,000")


@pytest.mark.parametrize(
    ("curve", "beat", "cause"),
    [("bn254", 1, "three spare bits"), ("eta3-97", 1, "only BN"), (TOY, -1, "from 0 to")],
)
def test_evaluation_refuses_what_no_core_could_be_asked(curve, beat, cause):
    with pytest.raises(InputError, match=cause):
        g1_decompress.evaluate(curve, [beat])


def test_a_file_without_operations_is_refused():
    with pytest.raises(InputError, match=r"mine\.py defines no operation"):
        load_program("from pairsmith.operations.groups import g1_sum\n", "mine.py")
